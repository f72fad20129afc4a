"""`/winery new`, and the buttons that deal a game of one's own."""

from dataclasses import replace

from discord import ButtonStyle, SelectOption, app_commands

from winery.bot.board.message import board_screen
from winery.bot.board.view import Board, Finish, ModeView, MoreMenu
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.options import (
    DIFFICULTY_CHOICES,
    GAME_CHOICES,
    HOW_HARD,
    WHICH_DEAL,
    WHICH_GAME,
    DealNumber,
)
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game, Status
from winery.data.records import GENTLE
from winery.engine.lessons import lessons_for
from winery.engine.notation.board_readings import board_readings
from winery.engine.notation.board_text import write_board
from winery.engine.rules import WINERY, find_rules
from winery.play.game.seats import find_seat
from winery.play.modes import solo
from winery.play.modes.base import Seat
from winery.play.players.settings import set_preference


class SoloView(ModeView[str | None]):
    def title(self, game: Game) -> str:
        if game.day:
            return f"{game.rules.name} practice, {game.day.day} {game.day:%b %Y}"
        if game.is_imported:
            return f"{game.rules.name} (imported)"
        return f"{game.rules.name} #{game.number}" if game.number else game.rules.name

    def board(self, seat: Seat[str | None], note: str) -> Board:
        board, game = super().board(seat, note), seat.game
        if not _is_gentle(game):
            return replace(board, opening="Unranked. Tap a card's button.") if game.day else board
        if not (game.hint or (board.last_row and game.history.turns)):
            board = replace(board, last_row=[*_for_beginners(seat), *board.last_row])
        marked = seat.player.marks and not seat.player.text_only
        rules = (
            f"Send all 52 cards home, ace to king. A card goes on one that is "
            f"{game.rules.building.value}. "
            "A green button sends its card home, blue builds, grey puts it in a free space."
        )
        return replace(board, opening=f"{rules} Dig for the marked cards." if marked else rules)

    def more(self, seat: Seat[str | None]) -> MoreMenu:
        extra = [*other_rules(seat.game), *rows(*_for_beginners(seat))]
        return replace(super().more(seat), rows=extra)

    def finish(self, seat: Seat[str | None]) -> Finish:
        usual = super().finish(seat)
        if seat.context is None:
            return usual
        harder = Control.on(seat.game, Act.NEW, f"{seat.game.rules.id} {seat.context}")
        step_up = Row(harder.button(f"Ready for {seat.context}?", ButtonStyle.primary))
        return replace(usual, rows=[*usual.rows, step_up])

    def stats_lines(self, stats: list[Status]) -> list[str]:
        return [f"**Imported** · won {stats.count(Status.WON)} of {len(stats)}"]


VIEW = SoloView()


@command("new", "Deal a new game")
@app_commands.describe(
    game=WHICH_GAME, difficulty=HOW_HARD, deal=WHICH_DEAL, private="Only you see it"
)
@app_commands.choices(game=GAME_CHOICES, difficulty=DIFFICULTY_CHOICES)
async def new(
    request: Request,
    game: str = WINERY.id,
    deal: DealNumber | None = None,
    difficulty: str | None = None,
    private: bool | None = None,
) -> Screen:
    rules = find_rules(game)
    return board_screen(
        await solo.new_game(request.club, request.caller, rules, deal, difficulty, private)
    )


@control(Act.NEW, enrols=True)
async def new_deal(request: Request) -> Screen:
    private = None
    if request.game_id:
        last = await find_seat(request.club, request.caller, request.game_id)
        private = solo.privacy_after(last.game, request.caller)
    game, _, difficulty = request.chosen.partition(" ")
    return await new(request, game, None, difficulty or None, private)


@control(Act.SAME_DEAL, enrols=True)
async def same_deal(request: Request) -> Screen:
    if request.game_id is None:
        raise UnknownControl
    if not request.on_private_message:
        await find_seat(request.club, request.caller, request.game_id)
    return board_screen(await solo.same_deal(request.club, request.caller, request.game_id))


@control(Act.COACH)
async def turn_coach_on(request: Request) -> Screen:
    seat = await find_seat(request.club, request.caller, request.game_id)
    await set_preference(request.club, request.caller, "coach", True)
    seat = replace(seat, player=replace(seat.player, coach=True))
    note = "The coach will tell you if a move loses the game. Settings turns it off."
    return board_screen(seat, Where.HERE, note=note)


def other_rules(game: Game) -> list[Row]:
    """For an imported board, a menu of the other games that its cards could be laid out for."""
    if not game.is_imported:
        return []
    guess, _, others = board_readings(write_board(game.history.start))[0]
    options = [
        SelectOption(label=rules.name, value=rules.id)
        for rules in (guess.rules, *others)
        if rules != game.rules
    ]
    change = Control.on(game, Act.IMPORT_AS)
    return [change.menu(f"Not {game.rules.name}?", options)] if options else []


def _is_gentle(game: Game) -> bool:
    return game.rating is not None and game.rating.difficulty == GENTLE


def _for_beginners(seat: Seat[str | None]) -> list[Button]:
    game = seat.game
    learn = Control(Act.LEARN, detail=game.rules.id).button("Learn", ButtonStyle.primary)
    coach = Control.on(game, Act.COACH).button("Coach me")
    offers = [learn] * bool(lessons_for(game.rules)) + [coach] * (not seat.player.coach)
    return offers if _is_gentle(game) else []
