"""A player's seat at a game: loading it, and the one path by which its game is changed.

A change raises the game's revision through a compare-and-set, so two taps never overwrite each
other. On PostgreSQL locks are taken in one order: the game, players by id, the race, challenge or
divisions' week, its post, the outbox, and the player's level.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace

from winery.data.game import games
from winery.data.game.games import Game, Status, load_game, load_player_and_game, save_game
from winery.data.players.settings import Player, update_player
from winery.data.storage.database import Connection, ConnectionLost
from winery.engine.errors import Refusal
from winery.engine.moves import HOME, WASTE, Move, Zone
from winery.play.game.actions import Action, Line, Tap
from winery.play.game.dealing import rate_later
from winery.play.game.fair_play import had_help_with_ending
from winery.play.modes import all_modes, mode_named, modes_with, traits_of
from winery.play.modes.base import Allowed, Seat
from winery.play.players import levels
from winery.play.runtime.services import Caller, Services
from winery.words import tr


class Elsewhere(Refusal):
    sentence = tr("That shared game is in another channel.")


class NoGame(Refusal):
    """The player has no game to act on."""


class NotYours(Refusal):
    def __init__(self, game: Game, player: Player) -> None:
        super().__init__(tr("That is someone else's game, so only they can play it."))
        self.game, self.player = game, player


async def find_seat(services: Services, caller: Caller, game_id: int | None = None) -> Seat:
    """Return the caller's seat at a game they may play; by default, the one they last touched."""
    async with services.database.read() as connection:
        player, game = await load_player_and_game(connection, caller.id, game_id)
        if game is None:
            raise NoGame(
                tr("That game is no longer stored.") if game_id else tr("You have no game yet.")
            )
        if game.owner_id != caller.id and not traits_of(game).shared:
            raise NotYours(game, player)
        return await observe(connection, Seat(caller, player, game, services.now()))


async def take_seat(services: Services, caller: Caller, game_id: int | None = None) -> Seat:
    """Find the caller's seat, and make its game the one that their typed commands act on."""
    seat = await find_seat(services, caller, game_id)
    if seat.player.game_id != seat.game.id:
        async with services.database.write() as connection:
            await select_game(connection, seat)
    return seat


async def resume(services: Services, caller: Caller) -> Seat:
    """Return to the game last touched or, if it is in another channel, to one's own latest."""
    try:
        return await take_seat(services, caller)
    except NoGame:
        async with services.database.read() as connection:
            for mode in all_modes():
                await mode.check_waiting(connection, caller)
        raise
    except Elsewhere:
        async with services.database.read() as connection:
            own = await latest_own_game(connection, caller.id)
        if not own:
            raise NoGame(
                tr("Your shared game is in another channel, and you have no other.")
            ) from None
        return await take_seat(services, caller, own.id)


async def spectators_seat(services: Services, game_id: int) -> Seat:
    """Return a seat for no player, whose caller's id is 0, from which to draw a game or copy it."""
    async with services.database.read() as connection:
        if (game := await load_game(connection, game_id)) is None:
            raise NoGame(tr("That game is no longer stored."))
        return await observe(connection, Seat(Caller(0, ""), Player(0), game, services.now()))


async def owners_seat(services: Services, game_id: int) -> Seat:
    """Return the owner's seat, to redraw their board unasked. Its caller has no name."""
    game = (await spectators_seat(services, game_id)).game
    return await find_seat(services, Caller(game.owner_id, ""), game_id)


async def observe(connection: Connection, seat: Seat) -> Seat:
    if seat.game.is_over:
        seat = replace(seat, level=await levels.level_after(connection, seat.game))
    return await mode_named(seat.game.mode).observe(connection, seat)


async def latest_own_game(connection: Connection, player_id: int) -> Game | None:
    """Return the unfinished whole game that they last played alone."""
    alone = modes_with(shared=False, whole_game=True)
    return next(iter(await games.unfinished_games(connection, player_id, alone, 1)), None)


async def select_game(connection: Connection, seat: Seat) -> None:
    """Make it the game that the player's typed commands act on."""
    if seat.player.game_id != seat.game.id:
        await update_player(connection, seat.player.id, game_id=seat.game.id)


LONGEST_THOUGHT = 300
"""A longer gap between moves is a break, and only this many of its seconds count as play."""
_MAX_REVISIONS_BEHIND = 2
"""A tap on an out-of-date board may still be played, up to this many revisions behind."""


class Stale(Refusal):
    """The game has changed since the player saw it. `seat` has it as it now is."""

    def __init__(self, seat: Seat) -> None:
        super().__init__(tr("The board had moved on; nothing changed."))
        self.seat = seat


class GameOver(Refusal):
    def __init__(self, game: Game) -> None:
        is_won = game.status is Status.WON
        super().__init__(tr("You have won that game.") if is_won else tr("That game is over."))
        self.game = game


async def seat_in_play(
    services: Services, caller: Caller, game_id: int | None, seen: int | None
) -> Seat:
    """Return the caller's seat at an unfinished game. `seen` is the revision on their screen."""
    seat = await find_seat(services, caller, game_id)
    if seen not in (None, seat.game.revision):
        raise Stale(await take_seat(services, caller, seat.game.id))
    if seat.game.is_over:
        raise GameOver(seat.game)
    return seat


async def act(
    services: Services,
    caller: Caller,
    action: Action,
    game_id: int | None = None,
    seen: int | None = None,
) -> Seat:
    """Apply an action and commit it."""
    try:
        return await _act(services, caller, action, game_id, seen)
    except ConnectionLost:
        if seen is None:  # Only the revision can tell whether the first try was saved.
            raise
        return await _act(services, caller, action, game_id, seen)


async def _act(
    services: Services, caller: Caller, action: Action, game_id: int | None, seen: int | None
) -> Seat:
    try:
        return await _commit(services, await seat_in_play(services, caller, game_id, seen), action)
    except Stale as stale:
        if seen is not None and (tap := _late_tap(stale.seat, action, seen)):
            with suppress(Stale):
                return await _commit(services, stale.seat, tap)
            # Yet another tap got in first.
            return await _act(services, caller, action, game_id, seen)
        raise


async def _commit(services: Services, seat: Seat, action: Action) -> Seat:
    before, mode = seat.game, mode_named(seat.game.mode)
    rights = mode.allowed(seat)
    if action.needs:
        rights.require(action.needs)
    unhinted, autoplay = replace(before, hint=None) if before.hint else before, seat.player.autoplay
    if isinstance(action, Line):
        action = await asyncio.to_thread(
            action.read, before.history, autoplay, shared=mode.traits.shared
        )
        if action.stops_short:
            seat = replace(seat, notice=tr("That line turned up a card, and stopped here."))
    if intercepted := await mode.intercept(services, seat, action):
        return intercepted
    after = mode.amend(seat, action, action(unhinted, autoplay))
    rights.require_kept(before.history, after.history)
    after = replace(
        after,
        revision=before.revision + 1,
        status=Status.WON if after.position.is_won and not after.is_over else after.status,
        seconds=seconds_played(seat, rights),
        touched_at=seat.now,
        recent=_recently_moved(before, after),
    )
    is_unaided_win = rights.one_try and after.position.is_won and not after.assisted
    if is_unaided_win and after.rules.is_open and await had_help_with_ending(services, after):
        notice = tr("You had help with this ending on an imported board, so this is assisted.")
        seat, after = replace(seat, notice=notice), replace(after, assisted=True)
    if before.rating is None:
        rate_later(services, before)
    async with services.database.write() as connection:
        if saved := await save_game(connection, after, expected=before.revision):
            if action.selects_game:
                await select_game(connection, seat)
            seat = replace(seat, game=after, context=await mode.record(connection, seat, after))
            if after.is_over:
                await levels.record_finish(connection, after)
    if not saved:
        raise Stale(await take_seat(services, seat.caller, before.id))
    if after.is_over:
        async with services.database.read() as connection:
            return await observe(connection, seat)
    return seat


def seconds_played(seat: Seat, rights: Allowed) -> float:
    """Return the game's time, if a move is made now."""
    if rights.clock_always_runs:
        return seat.seconds_since_start
    gap = (seat.now - seat.game.touched_at).total_seconds()
    return seat.game.seconds + min(max(gap, 0), LONGEST_THOUGHT)


def _recently_moved(before: Game, after: Game) -> str:
    """Return the new value of `Game.recent`."""
    old, new = before.history.turns, after.history.turns
    kept = min(len(old), len(new))
    if kept and old[kept - 1] != new[kept - 1]:
        kept -= 1  # The last turn was redirected.
    moved = {move.card.code for turn in old[kept:] + new[kept:] for move in turn}
    earlier = before.recent.split(",")[:-1][: _MAX_REVISIONS_BEHIND - 1]
    return "".join(f"{cards}," for cards in (" ".join(sorted(moved)), *earlier))


def _late_tap(seat: Seat, action: Action, seen: int) -> Tap | None:
    """Return the tap to play for one made on an out-of-date board, if it still applies."""
    game, position = seat.game, seat.game.position
    behind, changes = game.revision - seen, game.recent.split(",")[:-1]
    if not isinstance(action, Tap) or traits_of(game).shared:  # Others may have moved there.
        return None
    (card, to), moved = action.move, " ".join(changes[:behind])
    if game.is_over or not 0 < behind <= len(changes) or card.code in moved:
        return None
    if to == WASTE or (to == HOME and not position.has_base):
        return None  # It was meant for another card of the stock, or must not choose the base.
    places = position.destinations(card)
    if to in places:
        return action
    # An earlier tap took the free cell or empty pile that this one names, so use another.
    occupant = position.tops.get(to)
    is_taken = occupant and occupant.code in moved
    if is_taken and (to.zone is Zone.CELL or len(position.piles[to.slot]) == 1):
        empty = (other for other in places if other.zone is to.zone and not position.tops[other])
        return next((Tap(Move(card, other)) for other in empty), None)
    return None
