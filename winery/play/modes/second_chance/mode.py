"""How a second chance is dealt and played. Every move was judged beforehand, so none waits."""

from dataclasses import dataclass, replace
from datetime import date

from winery.data.playing.games import Game, ModeName, Status, load_game
from winery.data.playing.players import lock_player
from winery.data.playing.second_chances import mark_dealt, waiting_chances
from winery.data.records import Deal, LosingChoice, Rating
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.board_text import read_printed_board
from winery.play.game.actions import Ability, Action
from winery.play.game.changes import act, seat_in_play
from winery.play.game.creating import start_game
from winery.play.game.fair_play import InContest, contest_with, gate
from winery.play.game.findings import par_of
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import NOT_IN_A_PUZZLE, Allowed, Contest, Mode, Seat, Traits
from winery.play.modes.state import GameState, Progress
from winery.play.runtime.club import Caller, Club
from winery.solver.answers import Verdict
from winery.words import tr


@dataclass(frozen=True)
class SecondChanceState(GameState):
    """One right move is stored as the rating's line."""

    mode = ModeName.SECOND_CHANCE
    source_id: int
    """The game that was lost."""
    played: str
    """The code of the move that lost it."""
    losing: tuple[str, ...]
    """The codes of the moves that are proved to lose."""


@dataclass(frozen=True)
class SecondChanceProgress(Progress):
    mode = ModeName.SECOND_CHANCE
    solved: int = 0
    game_id: int | None = None
    """The last one dealt."""


@dataclass(frozen=True)
class SecondChanceContext:
    has_another: bool = False
    """Read once this one is over."""


@dataclass(frozen=True)
class PlayAnswer(Action):
    """It ends the puzzle unsolved, with a right move on the board."""

    needs = Ability.ANSWER

    def __call__(self, game: Game, autoplay: bool) -> Game:
        history = History(game.history.start).play(par_of(game)[0], autoplay=autoplay)
        return replace(game, history=history, status=Status.GIVEN_UP, assisted=True)


class NoSecondChance(Refusal):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "No second chance is waiting. When one move loses a game of yours, "
                "it may come back here as a puzzle an hour or more later."
            )
        )


class MarksGameAssisted(Refusal):
    def __init__(self, source: Game) -> None:
        super().__init__(
            tr(
                "This puzzle comes from a game that you have not finished. "
                "Opening it marks that game as assisted."
            )
        )
        self.source = source


class SecondChanceMode(Mode[SecondChanceContext]):
    traits = Traits(whole_game=False)

    async def observe(self, connection: Connection, seat: Seat) -> Seat[SecondChanceContext]:
        waiting = seat.game.is_over and await waiting_chances(connection, seat.game.owner_id)
        return replace(seat, context=SecondChanceContext(bool(waiting)))

    def allowed(self, seat: Seat[SecondChanceContext]) -> Allowed:
        rights = super().allowed(seat).refusing(NOT_IN_A_PUZZLE)
        if not seat.game.history.turns:
            return rights
        return rights.without(tr("That move loses the game; undo it to try another."), Ability.MOVE)

    async def on_create(self, connection: Connection, game: Game) -> None:
        await mark_dealt(connection, game.owner_id, SecondChanceState.of(game).source_id)
        progress = await SecondChanceProgress.load(connection, game.owner_id)
        await replace(progress, game_id=game.id).save(connection, game.owner_id)

    async def intercept(self, club: Club, seat: Seat[SecondChanceContext], action: Action) -> None:
        """Each move earns a verdict, and the cards may have become a contest's since the deal."""
        if contest := await _contest_with_source(club, seat.caller, seat.game):
            raise InContest(contest, tr("This puzzle must wait."))

    def amend(self, seat: Seat[SecondChanceContext], action: Action, after: Game) -> Game:
        history = after.history
        if len(history.turns) > 1 or history.ends_in_shortcut:
            raise Refusal(tr("This puzzle takes one move."))
        move = history.last_move
        is_solved = (
            move and not after.is_over and move.code not in SecondChanceState.of(after).losing
        )
        return replace(after, status=Status.SOLVED) if is_solved else after

    async def record(
        self, connection: Connection, seat: Seat[SecondChanceContext], after: Game
    ) -> SecondChanceContext:
        if after.status is Status.SOLVED:
            progress = await SecondChanceProgress.load(connection, after.owner_id)
            await replace(progress, solved=progress.solved + 1).save(connection, after.owner_id)
        return seat.context

    async def stats(self, connection: Connection, player_id: int, today: date) -> int:
        return (await SecondChanceProgress.load(connection, player_id)).solved


MODE = SecondChanceMode()


async def open_second_chance(
    club: Club, caller: Caller, agreed_to: int | None = None
) -> Seat[SecondChanceContext]:
    """The unsolved one, or else the next. `agreed_to` is a game that may be marked assisted."""
    async with club.database.read() as connection:
        unsolved = await _unsolved(connection, caller.id)
        waiting = await waiting_chances(connection, caller.id)
    if unsolved:
        if contest := await _contest_with_source(club, caller, unsolved):
            raise InContest(contest, tr("Your second chance must wait."))
        return await take_seat(club, caller, unsolved.id)
    sources = [await find_seat(club, caller, game_id) for game_id in waiting]
    for source in sorted(sources, key=lambda one: _would_be_marked(one.game)):
        if await contest_with(club, caller, source.game.history.start):
            continue
        if _would_be_marked(source.game) and source.game.id != agreed_to:
            raise MarksGameAssisted(source.game)
        return await _deal(club, source, waiting[source.game.id])
    raise NoSecondChance


async def see_answer(
    club: Club, caller: Caller, game_id: int, seen: int
) -> Seat[SecondChanceContext]:
    seat = await seat_in_play(club, caller, game_id, seen)
    SecondChanceState.of(seat.game)  # Refuses any other kind of game.
    async with gate(club, seat, Ability.ANSWER):
        pass  # It is stored with the game.
    return await act(club, caller, PlayAnswer(), game_id, seen)


async def _contest_with_source(club: Club, caller: Caller, puzzle: Game) -> Contest | None:
    """It looks at the cards of the game that the puzzle came from."""
    source = await find_seat(club, caller, SecondChanceState.of(puzzle).source_id)
    return await contest_with(club, caller, source.game.history.start)


def _would_be_marked(game: Game) -> bool:
    return not (game.is_over or game.assisted)


async def _unsolved(connection: Connection, player_id: int) -> Game | None:
    game_id = (await SecondChanceProgress.load(connection, player_id)).game_id
    game = await load_game(connection, game_id) if game_id else None
    return game if game and not game.is_over else None


async def _deal(club: Club, source: Seat, choice: LosingChoice) -> Seat[SecondChanceContext]:
    caller = source.caller

    async def already_dealt(connection: Connection) -> Game | None:
        """The button may be pressed twice."""
        await lock_player(connection, caller.id)
        return await _unsolved(connection, caller.id)

    async with gate(club, source, Ability.REVIEW):
        position = read_printed_board(choice.board, source.game.rules)
    deal = Deal(position, None, Rating(Verdict.WINNABLE, choice.answer))
    state = SecondChanceState(source.game.id, choice.played, tuple(choice.losing.split()))
    return await start_game(club, caller, deal, state, private=True, precheck=already_dealt)
