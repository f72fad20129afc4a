"""The one path that every change to a game takes."""

from collections.abc import Callable
from dataclasses import replace

from winery.data.games import Game, Status, save_game
from winery.engine.errors import Refusal, UnreadableMove
from winery.engine.move_text import FORMS, read_steps
from winery.engine.moves import Move
from winery.engine.typed import play_line
from winery.play.club import Caller, Club
from winery.play.dealing import rate_later
from winery.play.policies import POLICIES
from winery.play.policy import Seat
from winery.play.seats import find_seat, observed, take_seat, touch

Action = Callable[[Game, bool], Game]
"""From a game and whether autoplay is on, the game afterwards."""


class Stale(Refusal):
    """The game has changed since the player saw it. `seat` has it as it now is."""

    def __init__(self, seat: Seat) -> None:
        super().__init__("The board had moved on; nothing changed.")
        self.seat = seat


class GameOver(Refusal):
    """A finished game is final."""


async def seat_in_play(club: Club, caller: Caller, game_id: int | None, seen: int | None) -> Seat:
    """The caller at a game that is not over. `seen` is the revision they were looking at."""
    seat = await find_seat(club, caller, game_id)
    game = seat.game
    if seen not in (None, game.revision):
        raise Stale(await take_seat(club, caller, game.id))
    if game.is_over:
        raise GameOver("You have won that game." if game.position.is_won else "That game is over.")
    return seat


async def act(
    club: Club, caller: Caller, action: Action, game_id: int | None = None, seen: int | None = None
) -> Seat:
    """Apply an action and commit it."""
    seat = await seat_in_play(club, caller, game_id, seen)
    before = seat.game
    policy = POLICIES[before.mode]
    after = policy.amend(seat, action(replace(before, hint=None), seat.player.autoplay))
    after = replace(
        after,
        revision=before.revision + 1,
        status=Status.WON if after.position.is_won else after.status,
        seconds=policy.seconds_after(seat),
        touched_at=seat.now,
    )
    rate_later(club, before)
    async with club.database.write() as connection:
        if await save_game(connection, after, expected=before.revision):
            await touch(connection, seat)
            await policy.record(connection, seat, after)
            return await observed(connection, replace(seat, game=after))
    raise Stale(await take_seat(club, caller, before.id))


def tap(move: Move) -> Action:
    return lambda game, auto: replace(game, history=game.history.play(move, autoplay=auto))


def redirect(move: Move) -> Action:
    return lambda game, auto: replace(game, history=game.history.redirect(move, autoplay=auto))


def type_line(line: str) -> Action:
    def action(game: Game, autoplay: bool) -> Game:
        if not read_steps(line):
            raise UnreadableMove(f"There is no move in that. {FORMS}.")
        return replace(game, history=play_line(game.history, line, autoplay=autoplay))

    return action


def undo(game: Game, _autoplay: bool) -> Game:
    return replace(game, history=game.history.undo(), undos=game.undos + 1)


def redo(game: Game, _autoplay: bool) -> Game:
    return replace(game, history=game.history.redo())


def rewind(turns: int) -> Action:
    return lambda game, _: replace(game, history=game.history.rewind(turns), undos=game.undos + 1)


def give_up(game: Game, _autoplay: bool) -> Game:
    return replace(game, status=Status.GIVEN_UP)
