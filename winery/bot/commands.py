"""The slash commands: their names and options. What they do is in `handlers`."""

from collections.abc import Awaitable, Callable
from functools import partial

from discord import Interaction, User, app_commands
from discord.app_commands import Choice, Range

from winery.bot.call import Answer, Call, Handler
from winery.bot.handlers import (
    advice,
    daily,
    games,
    moves,
    mydata,
    recap_setup,
    rules,
    settings,
    together,
    transfer,
)
from winery.bot.handlers.suggestions import suggest_moves
from winery.bot.screens.leaderboard import SCOPES
from winery.engine.deals import LAST_DEAL
from winery.engine.move_text import LONGEST_LINE
from winery.engine.rules import GAMES, WINERY
from winery.play.club import Club
from winery.play.daily.deals import DAILY_GAMES
from winery.play.daily.standings import Period
from winery.play.dealing import ANY, DIFFICULTIES
from winery.play.people import greet

_GAMES = [Choice(name=game.name, value=game.id) for game in GAMES.values()]
_DAILY_GAMES = [Choice(name=game.name, value=game.id) for game in DAILY_GAMES]
_PERIODS = [Choice(name=str(period), value=str(period)) for period in Period]
_SCOPES = [Choice(name=scope, value=scope) for scope in SCOPES]
_DIFFICULTIES = [
    Choice(name="any (may be impossible)" if grade == ANY else str(grade), value=str(grade))
    for grade in DIFFICULTIES
]
_HOW_HARD = "How hard a winnable deal to pick"
_WHICH_GAME = "Which game (Winery unless you say)"


class Commands(app_commands.Group):
    def __init__(
        self, club: Club, answer: Callable[[Interaction, Handler], Awaitable[None]]
    ) -> None:
        super().__init__(name="winery", description="Play Winery and Fortress solitaire")
        self.club, self.answer = club, answer

    async def _answer(self, interaction: Interaction, handler: Handler) -> None:
        async def greeted(call: Call) -> Answer:
            await greet(self.club, call.caller)
            return await handler(call)

        await self.answer(interaction, greeted)

    @app_commands.command(description="Deal a new game")
    @app_commands.describe(
        game=_WHICH_GAME,
        difficulty=_HOW_HARD,
        deal="A deal number, to play those very cards",
        private="Only you see it",
    )
    @app_commands.choices(game=_GAMES, difficulty=_DIFFICULTIES)
    async def new(
        self,
        interaction: Interaction,
        game: str = WINERY.id,
        deal: Range[int, 1, LAST_DEAL] | None = None,
        difficulty: str | None = None,
        private: bool | None = None,
    ) -> None:
        await self._answer(
            interaction,
            partial(games.new, game=game, deal=deal, difficulty=difficulty, private=private),
        )

    @app_commands.command(description="Show your game again, or switch to another")
    async def show(self, interaction: Interaction) -> None:
        await self._answer(interaction, games.show)

    @app_commands.command(description="Play one move or a whole line")
    @app_commands.describe(line="For example: 8d 2h 8s>cell 3>10")
    @app_commands.rename(line="moves")
    async def move(self, interaction: Interaction, line: Range[str, 1, LONGEST_LINE]) -> None:
        await self._answer(interaction, partial(moves.type_line, line=line))

    @move.autocomplete("line")
    async def _suggest(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await suggest_moves(Call(interaction, self.club), typed)

    @app_commands.command(description="Take back your last move")
    async def undo(self, interaction: Interaction) -> None:
        await self._answer(interaction, moves.undo)

    @app_commands.command(description="Can this be won? Ask again for the card, then the move")
    async def hint(self, interaction: Interaction) -> None:
        await self._answer(interaction, advice.hint)

    @app_commands.command(description="Find the move that lost a game, or where a win was long")
    async def review(self, interaction: Interaction) -> None:
        await self._answer(interaction, advice.review)

    @app_commands.command(description="Your board and moves as text")
    async def export(self, interaction: Interaction) -> None:
        await self._answer(interaction, transfer.export)

    @app_commands.command(name="import", description="Play a board that you paste in")
    @app_commands.describe(game="Which game, if the board does not make it plain")
    @app_commands.choices(game=_GAMES)
    async def import_(self, interaction: Interaction, game: str | None = None) -> None:
        await self._answer(interaction, partial(transfer.open_import, game=game))

    @app_commands.command(description="How to play")
    @app_commands.describe(game=_WHICH_GAME)
    @app_commands.choices(game=_GAMES)
    async def rules(self, interaction: Interaction, game: str = WINERY.id) -> None:
        await self._answer(interaction, partial(rules.show, game=game))

    @app_commands.command(description="Autoplay, private boards, four colours, text only")
    async def settings(self, interaction: Interaction) -> None:
        await self._answer(interaction, settings.show)

    @app_commands.command(description="Today's deal: the same for everyone, and ranked")
    @app_commands.describe(game=_WHICH_GAME, date="A past day, unranked: yesterday, 2026-03-01…")
    @app_commands.choices(game=_DAILY_GAMES)
    async def daily(
        self, interaction: Interaction, game: str = WINERY.id, date: Range[str, 1, 60] | None = None
    ) -> None:
        await self._answer(interaction, partial(daily.daily, game=game, date=date))

    @app_commands.command(description="The standings of the dailies")
    @app_commands.describe(game=_WHICH_GAME, period="Over how long", scope="Among whom")
    @app_commands.choices(game=_DAILY_GAMES, period=_PERIODS, scope=_SCOPES)
    async def leaderboard(
        self,
        interaction: Interaction,
        game: str = WINERY.id,
        period: str = "today",
        scope: str | None = None,
    ) -> None:
        handler = partial(daily.leaderboard, game=game, period=period, scope=scope)
        await self._answer(interaction, handler)

    @app_commands.command(description="Open a lobby: 2 to 20 players race on the same deal")
    @app_commands.describe(game=_WHICH_GAME, difficulty=_HOW_HARD)
    @app_commands.choices(game=_GAMES, difficulty=_DIFFICULTIES[:-1])
    async def race(
        self, interaction: Interaction, game: str = WINERY.id, difficulty: str | None = None
    ) -> None:
        await self._answer(interaction, partial(together.race, game=game, difficulty=difficulty))

    @app_commands.command(description="Join a race whose lobby you cannot press")
    @app_commands.describe(code="The code shown in the lobby")
    async def join(self, interaction: Interaction, code: Range[str, 1, 60]) -> None:
        await self._answer(interaction, partial(together.join_by_code, code=code))

    @app_commands.command(description="One board that everyone here may play")
    @app_commands.describe(
        game=_WHICH_GAME,
        difficulty=_HOW_HARD,
        deal="A deal number, to play those very cards",
        take_turns="No two moves in a row by one person",
    )
    @app_commands.choices(game=_GAMES, difficulty=_DIFFICULTIES)
    async def coop(
        self,
        interaction: Interaction,
        game: str = WINERY.id,
        difficulty: str | None = None,
        deal: Range[int, 1, LAST_DEAL] | None = None,
        take_turns: bool = False,
    ) -> None:
        handler = partial(
            together.coop, game=game, difficulty=difficulty, deal=deal, take_turns=take_turns
        )
        await self._answer(interaction, handler)

    @app_commands.command(description="Wins, streaks and moves over par")
    @app_commands.describe(player="Whose (yours unless you say)")
    async def stats(self, interaction: Interaction, player: User | None = None) -> None:
        await self._answer(interaction, partial(daily.stats, player=player))

    @app_commands.command(description="Pick a channel for the daily recap (needs Manage Server)")
    async def setup(self, interaction: Interaction) -> None:
        await self._answer(interaction, recap_setup.show)

    @app_commands.command(description="Download or erase everything kept about you")
    async def mydata(self, interaction: Interaction) -> None:
        await self.answer(interaction, mydata.show)  # Asking stores nothing.
