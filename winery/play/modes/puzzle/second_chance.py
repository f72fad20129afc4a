"""Second chances: the position in which a player lost a game, as a puzzle of one move.

Games are searched in the background, one at a time. Every move is judged then, so no tap waits.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from winery.data.game.games import Game, ModeName, Status, load_game
from winery.data.modes.puzzle import games_to_search, mark_dealt, save_search, waiting_chances
from winery.data.players.settings import lock_player
from winery.data.records import Deal, LosingChoice
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.notation.move_text import write_moves
from winery.play.calendar.days import last_closed_everywhere
from winery.play.game.actions import Ability, Action
from winery.play.game.creating import start_game
from winery.play.game.fair_play import InContest, contest_with, gate
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes import modes_with
from winery.play.modes.base import Seat
from winery.play.modes.puzzle import rules as puzzles
from winery.play.modes.puzzle.rules import AnyPuzzleState, PuzzleRules, Series, ShowAnswer
from winery.play.runtime.services import Caller, Services, first_id_at
from winery.words import tr

_OLDEST_GAME = timedelta(days=7)


@dataclass(frozen=True)
class SecondChanceState(AnyPuzzleState):
    mode = ModeName.SECOND_CHANCE
    source_id: int
    """The game that was lost."""
    played: str
    """The code of the move that lost it."""
    losing: tuple[str, ...]
    """The codes of the moves that are proved to lose."""


@dataclass(frozen=True)
class SecondChanceProgress(Series):
    mode = ModeName.SECOND_CHANCE
    solved: int = 0


class NoSecondChance(Refusal):
    sentence = tr(
        "No second chance is waiting. When one move loses a game of yours, "
        "it may come back here as a puzzle an hour or more later."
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


class SecondChanceMode(PuzzleRules[bool]):
    """A seat's context is whether another is waiting, which is read only once this one is over."""

    out_of_taps = tr("That move loses the game; undo it to try another.")

    async def observe(self, connection: Connection, seat: Seat) -> Seat[bool]:
        waiting = seat.game.is_over and await waiting_chances(connection, seat.game.owner_id)
        return replace(seat, context=bool(waiting))

    async def on_create(self, connection: Connection, game: Game) -> None:
        await mark_dealt(connection, game.owner_id, SecondChanceState.of(game).source_id)
        await SecondChanceProgress.update(connection, game.owner_id, game_id=game.id)

    async def intercept(self, services: Services, seat: Seat[bool], action: Action) -> None:
        """Refuse a move, which earns a verdict, if the cards have since become a contest's."""
        await _check_no_contest(services, seat.caller, seat.game, tr("This puzzle must wait."))

    def amend(self, seat: Seat[bool], action: Action, after: Game) -> Game:
        """Judge the move. Asking for the answer plays it, and ends the puzzle unsolved."""
        history = after.history
        if isinstance(action, ShowAnswer):
            history = history.play(puzzles.answer_to(after)[0], autoplay=seat.player.autoplay)
            return replace(after, history=history, status=Status.GIVEN_UP)
        if len(history.turns) > 1 or history.ends_in_shortcut:
            raise Refusal(tr("This puzzle takes one move."))
        move, losing = history.last_move, SecondChanceState.of(after).losing
        is_solved = move and move.code not in losing
        return replace(after, status=Status.SOLVED) if is_solved else after

    async def record(self, connection: Connection, seat: Seat[bool], after: Game) -> bool:
        if after.status is Status.SOLVED:
            progress = await SecondChanceProgress.load(connection, after.owner_id)
            await replace(progress, solved=progress.solved + 1).save(connection, after.owner_id)
        return seat.context

    async def stats(self, connection: Connection, player_id: int, today: date) -> int:
        return (await SecondChanceProgress.load(connection, player_id)).solved


async def open_second_chance(
    services: Services, caller: Caller, agreed_to: int | None = None
) -> Seat:
    """Open the unsolved one, or deal the next. `agreed_to` is a game that may become assisted."""
    async with services.database.read() as connection:
        unsolved = await _unsolved(connection, caller.id)
        waiting = await waiting_chances(connection, caller.id)
    if unsolved:
        await _check_no_contest(services, caller, unsolved, tr("Your second chance must wait."))
        return await take_seat(services, caller, unsolved.id)
    sources = [await find_seat(services, caller, game_id) for game_id in waiting]
    for source in sorted(sources, key=lambda one: _would_be_marked(one.game)):
        if await contest_with(services, caller, source.game.history.start):
            continue
        if _would_be_marked(source.game) and source.game.id != agreed_to:
            raise MarksGameAssisted(source.game)
        return await _deal(services, source, waiting[source.game.id])
    raise NoSecondChance


async def _check_no_contest(services: Services, caller: Caller, puzzle: Game, refused: str) -> None:
    """Refuse if a contest holds the cards of the game that the puzzle came from."""
    source = await find_seat(services, caller, SecondChanceState.of(puzzle).source_id)
    if contest := await contest_with(services, caller, source.game.history.start):
        raise InContest(contest, refused)


def _would_be_marked(game: Game) -> bool:
    return not (game.is_over or game.assisted)


async def _unsolved(connection: Connection, player_id: int) -> Game | None:
    return await (await SecondChanceProgress.load(connection, player_id)).unsolved(connection)


async def _deal(services: Services, source: Seat, choice: LosingChoice) -> Seat:
    caller = source.caller

    async def already_dealt(connection: Connection) -> Game | None:
        await lock_player(connection, caller.id)  # The button may be pressed twice.
        return await _unsolved(connection, caller.id)

    async with gate(services, source, Ability.REVIEW):
        deal = Deal(read_printed_board(choice.board, source.game.rules))
    losing = tuple(choice.losing.split())
    state = SecondChanceState(choice.answer, source.game.id, choice.played, losing)
    return await start_game(services, caller, deal, state, private=True, precheck=already_dealt)


async def look_for_second_chances(services: Services) -> None:
    now, modes = services.now(), modes_with(shared=False, whole_game=True)
    first_id, last_day = first_id_at(now - _OLDEST_GAME), last_closed_everywhere(now)
    async with services.database.read() as connection:
        _queue(services, await games_to_search(connection, modes, now, first_id, last_day))


def _queue(services: Services, game_ids: list[int]) -> None:
    """Queue a search of the first game, which queues the rest behind any other work."""

    async def search_first() -> None:
        try:
            await _search(services, game_ids[0])
        finally:
            _queue(services, game_ids[1:])

    if game_ids:
        services.background.add("second chances", search_first)


async def _search(services: Services, game_id: int) -> None:
    async with services.database.read() as connection:
        if (game := await load_game(connection, game_id)) is None:
            return
    finding = None
    if fork := await services.solver.find_fork(game.history):
        board, losing = write_board(fork.position), write_moves(fork.losing)
        finding = LosingChoice(board, fork.played.code, fork.answer.code, losing)
    async with services.database.write() as connection:
        if await load_game(connection, game_id):  # Its owner may have erased their data meanwhile.
            await save_search(connection, game, finding)
