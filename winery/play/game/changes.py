"""The one place where a game is created, and the one path that every change to it takes."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from winery.data.playing.games import Game, Status, count_open, insert_game, save_game
from winery.data.playing.players import update_player
from winery.data.records import Deal
from winery.data.server.servers import load_server
from winery.data.storage.database import Connection, CutOff
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import Move, Zone
from winery.play.game.actions import Action, Tap
from winery.play.game.dealing import rate_later
from winery.play.game.seats import find_seat, observed, take_seat, touch
from winery.play.modes import mode_named
from winery.play.modes.base import Seat
from winery.play.runtime.club import Caller, Club

_MOST_BEHIND = 2
MOST_OPEN = 200
"""Counted over a day, so that years of games left unfinished never lock anyone out."""


class Stale(Refusal):
    """The game has changed since the player saw it. `seat` has it as it now is."""

    def __init__(self, seat: Seat) -> None:
        super().__init__("The board had moved on; nothing changed.")
        self.seat = seat


class GameOver(Refusal):
    """A finished game is final."""

    game: Game | None = None


class TooManyGames(Refusal):
    def __init__(self) -> None:
        super().__init__(
            f"You have left {MOST_OPEN} games unfinished since yesterday; "
            "finish or give up one before dealing more."
        )


def blank_game(club: Club, owner_id: int, deal: Deal, **details: Any) -> Game:
    """A game of these cards, not yet stored. `details` are any other fields of `Game`."""
    now = club.now()
    game = Game(club.new_id(), owner_id, History(deal.cards), deal.number, None, now, now)
    return replace(game, rating=deal.rating, **details)


async def create(
    club: Club, connection: Connection, owner_id: int, deal: Deal, **details: Any
) -> Game:
    """Store a game, and make it the one that its owner's typed commands act on."""
    game = blank_game(club, owner_id, deal, **details)
    await insert_game(connection, game)
    await update_player(connection, owner_id, game_id=game.id)
    await mode_named(game.mode).create(connection, game)
    rate_later(club, game)
    return game


async def start_game(club: Club, caller: Caller, deal: Deal, **details: Any) -> Seat:
    """`create` in a transaction of its own. Every other game of the player's stays as it is."""
    async with club.database.write() as connection:
        if await count_open(connection, caller.id, club.now() - timedelta(days=1)) >= MOST_OPEN:
            raise TooManyGames
        undecided = details.get("private") is None and caller.server_id
        if undecided and (await load_server(connection, caller.server_id or 0)).private:
            details["private"] = True
        game = await create(club, connection, caller.id, deal, **details)
    return await find_seat(club, caller, game.id)


async def seat_in_play(club: Club, caller: Caller, game_id: int | None, seen: int | None) -> Seat:
    """The caller at a game that is not over. `seen` is the revision they were looking at."""
    seat = await find_seat(club, caller, game_id)
    game = seat.game
    if seen not in (None, game.revision):
        raise Stale(await take_seat(club, caller, game.id))
    if game.is_over:
        over = GameOver(
            "You have won that game." if game.status is Status.WON else "That game is over."
        )
        over.game = game
        raise over
    return seat


async def act(
    club: Club, caller: Caller, action: Action, game_id: int | None = None, seen: int | None = None
) -> Seat:
    """Apply an action and commit it."""
    try:
        return await _act(club, caller, action, game_id, seen)
    except CutOff:
        if seen is None:  # Only the revision can tell whether the first try was saved.
            raise
        return await _act(club, caller, action, game_id, seen)


async def _act(
    club: Club, caller: Caller, action: Action, game_id: int | None, seen: int | None
) -> Seat:
    try:
        return await _commit(club, await seat_in_play(club, caller, game_id, seen), action)
    except Stale as stale:
        if seen is not None and (tap := _quick_tap(stale.seat, action, seen)):
            with suppress(Stale):
                return await _commit(club, stale.seat, tap)
            return await _act(club, caller, action, game_id, seen)  # A third got in between.
        raise


async def _commit(club: Club, seat: Seat, action: Action) -> Seat:
    before, mode = seat.game, mode_named(seat.game.mode)
    mode.allowed(seat).require(action.needs)
    if held := await mode.hold(club, seat, action):
        return held
    unhinted = replace(before, hint=None) if before.hint else before
    after = mode.amend(seat, action, action(unhinted, seat.player.autoplay))
    after = replace(
        after,
        revision=before.revision + 1,
        status=Status.WON if after.position.is_won and not after.is_over else after.status,
        seconds=mode.seconds_after(seat),
        touched_at=seat.now,
        recent=_recent(before, after),
    )
    rate_later(club, before)
    async with club.database.write() as connection:
        if saved := await save_game(connection, after, expected=before.revision):
            if action.is_the_callers_own:
                await touch(connection, seat)
            seat = replace(seat, game=after, context=await mode.record(connection, seat, after))
    if not saved:
        raise Stale(await take_seat(club, seat.caller, before.id))
    if after.is_over:
        async with club.database.read() as connection:
            return await observed(connection, seat)
    return seat


def _recent(before: Game, after: Game) -> str:
    old, new = before.history.turns, after.history.turns
    kept = min(len(old), len(new))
    if kept and old[kept - 1] != new[kept - 1]:
        kept -= 1  # The last turn was redirected.
    moved = {move.card.code for turn in old[kept:] + new[kept:] for move in turn}
    earlier = before.recent.split(",")[:-1][: _MOST_BEHIND - 1]
    return "".join(f"{cards}," for cards in (" ".join(sorted(moved)), *earlier))


def _quick_tap(seat: Seat, action: Action, seen: int) -> Tap | None:
    """A tap from a board just behind, if it can still do what that board showed."""
    game, position = seat.game, seat.game.position
    behind, changes = game.revision - seen, game.recent.split(",")[:-1]
    if not (isinstance(action, Tap) and mode_named(game.mode).forgives_quick_taps):
        return None
    (card, to), moved = action.move, " ".join(changes[:behind])
    if game.is_over or not 0 < behind <= len(changes) or card.code in moved:
        return None
    places = position.destinations(card)
    if to in places:
        return action
    # Two grey buttons name the same free cell or empty pile, and any other will do as well.
    parked = position.tops.get(to)
    if (
        parked
        and parked.code in moved
        and (to.zone is Zone.CELL or len(position.piles[to.slot]) == 1)
    ):
        alike = (other for other in places if other.zone is to.zone and not position.tops[other])
        return next((Tap(Move(card, other)) for other in alike), None)
    return None
