"""A race's lobby: what its host and its racers can do to it."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from winery.data.game.entrants import Entrant, remove_entrant, save_entrant
from winery.data.game.games import ModeName
from winery.data.modes.race import Race, Stage, latest_on_post, load_race, race_with_code, save_race
from winery.data.players.settings import lock_player
from winery.data.posts import insert_post
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.puzzles import require_puzzles
from winery.engine.rules import GAMES, Rules
from winery.engine.text import normalise, quoted
from winery.play.calendar.typed_times import find_start
from winery.play.game.dealing import ANY, AskedLevel, deals_at
from winery.play.game.once import is_to_be_posted
from winery.play.modes.race import cards, progress
from winery.play.modes.race.progress import RaceState, save_change
from winery.play.modes.race.starting import begin, current_state, deal_to, lock_racers, prepare_call
from winery.play.players.levels import proven_level
from winery.play.players.zones import zone_of
from winery.play.posts import redraw_copies
from winery.play.runtime.services import Caller, Services
from winery.words import tr

MOST_RACERS = 100
FORMATS: dict[str, dict[str, Any]] = {
    **{str(limit or 0): {"minutes": limit, "sprint": False} for limit in (None, 10, 20, 30)},
    "sprint": {"minutes": None, "sprint": True},
    "rounds 1": {"rounds": 1},
    **{f"rounds {count}": {"rounds": count, "score_id": None} for count in (3, 5)},
}
"""What each value of the menu of formats changes. A series has its own score, even as a rematch."""
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
"""Without vowels, so that a code spells no word, and without look-alikes such as 0 and O."""


async def open_lobby(
    services: Services,
    caller: Caller,
    rules: Rules,
    level: AskedLevel,
    when: str | None = None,
) -> RaceState:
    if level == ANY:
        raise Refusal(tr("A race needs a winnable deal, so choose a difficulty other than any."))
    if level:
        deals_at(services, rules, level)
    scheduled_at = await _start_time(services, caller, when)
    race = Race(services.new_id(), new_code(services), rules.id, level, scheduled_at=scheduled_at)
    race = replace(race, server_id=caller.server_id, channel_id=caller.channel_id)
    race = replace(race, follows_racers=level is None)
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        await insert_post(connection, race.id, ModeName.RACE)
        state = await _join(services, connection, RaceState(race, [], services.now()), caller)
    await cards.look_for_cards(services, state.race, caller.id)
    return state


async def rematch(services: Services, caller: Caller, race_id: int) -> tuple[RaceState, bool]:
    """Join the next lobby, which everyone who asks shares. Return it and whether it needs a post.

    It keeps the score of single deals. From elsewhere, it takes over the race's post.
    """
    race_id = await current_round(services, race_id)
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        last = await progress.lock_and_advance_race(connection, race_id, services.now())
        while last.race.rematch_id and (later := await load_race(connection, last.race.rematch_id)):
            latest = await latest_on_post(connection, later.post)
            last = await progress.lock_and_advance_race(connection, latest, last.now)
        old, is_here = last.race, last.race.channel_id in (None, caller.channel_id)
        if old.stage not in (Stage.LOBBY, Stage.RUNNING):
            race = replace(
                race_like(services, old),
                revision=old.revision,
                score_id=old.score if old.rounds == 1 else None,
                post_id=None if is_here else old.post,
            )
            if is_here:
                await insert_post(connection, race.id, ModeName.RACE)
            for earlier in {race_id, old.id}:
                if stored := await load_race(connection, earlier):
                    await save_race(connection, replace(stored, rematch_id=race.id))
            last = RaceState(race, [], last.now)
        state = await _join(services, connection, last, caller)
        needs_post = is_here and await is_to_be_posted(connection, state.race.post, state.now)
    await cards.look_again_if_changed(services, old, state.race, caller.id)
    return state, needs_post


async def current_round(services: Services, race_id: int) -> int:
    """Return the id of the race that now stands on this one's post."""
    async with services.database.read() as connection:
        race = await load_race(connection, race_id)
        return await latest_on_post(connection, race.post) if race else race_id


async def find_race(services: Services, code: str) -> int:
    """Return the id of the race with this code, or of its current round."""
    async with services.database.read() as connection:
        race_id = await race_with_code(connection, re.sub("[^a-z0-9]", "", normalise(code)).upper())
    if race_id is None:
        refusal = tr("No race has the code {code}; it is shown in the lobby.", code=quoted(code))
        raise Refusal(refusal)
    return await current_round(services, race_id)


async def join(services: Services, caller: Caller, race_id: int) -> RaceState:
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        state = await progress.lock_and_advance_race(connection, race_id, services.now())
        joined = await _join(services, connection, state, caller)
    await cards.look_again_if_changed(services, state.race, joined.race, caller.id)
    return joined


async def leave(services: Services, caller: Caller, race_id: int) -> RaceState:
    async with services.database.write() as connection:
        state = await progress.lock_and_advance_race(connection, race_id, services.now())
        entrant = state.entrant(caller.id)
        if entrant is None:
            raise Refusal(tr("You are not in this race."))
        if state.race.stage != Stage.LOBBY:  # Once it has begun, the way out is to give up.
            return state
        left = await withdraw(connection, state, entrant)
    await cards.look_again_if_changed(services, state.race, left.race, caller.id)
    return left


async def withdraw(connection: Connection, state: RaceState, entrant: Entrant) -> RaceState:
    """Take a racer out of a race. If they were the host, whoever came next is the host.

    With nobody left it is abandoned, unless it is a race night's lobby.
    """
    await remove_entrant(connection, entrant)
    if state.is_on and len(state.entrants) > 1:
        return await progress.go_on_or_finish(connection, state)
    race = state.race
    is_next_night = race.weekly and race.stage == Stage.LOBBY and race.round == 1
    stage = race.stage if len(state.entrants) > 1 or is_next_night else Stage.ABANDONED
    return await progress.reload_racers_and_save(connection, state, stage=stage)


async def set_level(services: Services, caller: Caller, race_id: int, level: int) -> RaceState:
    """Name the race's level, or with 0, let it follow its racers'."""
    named = {"level": level} if level else {}
    return await change(services, caller, race_id, follows_racers=not level, **named)


async def schedule(services: Services, caller: Caller, race_id: int, when: str) -> RaceState:
    scheduled_at = await _start_time(services, caller, when)
    return await change(services, caller, race_id, scheduled_at=scheduled_at)


async def cancel(services: Services, caller: Caller, race_id: int) -> RaceState:
    return await change(services, caller, race_id, stage=Stage.ABANDONED)


async def start(services: Services, caller: Caller, race_id: int) -> RaceState:
    """Start a race. One with no cards yet is scheduled for now, so it begins when they come."""
    state = await current_state(services, race_id)
    if not _may_start(state, caller):
        return state
    await cards.hurry_cards(services, state.race, caller.id)
    async with services.database.write() as connection:
        await lock_racers(connection, race_id)
        locked = await progress.lock_and_advance_race(connection, race_id, services.now())
        if locked.race.sprint != state.race.sprint or not _may_start(locked, caller):
            return locked
        if await cards.cards_of(connection, locked.race):
            return await begin(services, connection, locked)
        await redraw_copies(connection, locked.race.post, locked.now)
        return await save_change(connection, locked, scheduled_at=locked.now.replace(microsecond=0))


def is_in_charge(state: RaceState, caller: Caller) -> bool:
    is_host = state.host is not None and state.host.player_id == caller.id
    return is_host or (caller.moderator and state.race.server_id == caller.server_id)


def check_in_charge(state: RaceState, caller: Caller) -> None:
    if is_in_charge(state, caller):
        return
    if state.race.weekly:
        raise Refusal(tr("A race night starts by itself, and only a moderator can change it."))
    raise Refusal(tr("Only the host, who is first on the list, or a moderator can do that."))


async def change(services: Services, caller: Caller, race_id: int, **changes: Any) -> RaceState:
    async with services.database.write() as connection:
        state = await progress.lock_and_advance_race(connection, race_id, services.now())
        if state.race.stage != Stage.LOBBY:
            return state
        check_in_charge(state, caller)
        if changes.get("sprint"):
            require_puzzles(GAMES[state.race.rules])
        if "level" in changes:
            deals_at(services, GAMES[state.race.rules], changes["level"])
        await redraw_copies(connection, state.race.post, state.now)
        changed = await save_change(connection, state, **changes)
    await cards.look_again_if_changed(services, state.race, changed.race, caller.id)
    return changed


async def _start_time(services: Services, caller: Caller, when: str | None) -> datetime | None:
    if not (when and when.strip()):
        return None
    async with services.database.read() as connection:
        return find_start(when, services.now(), await zone_of(connection, caller.id)).moment


def race_like(services: Services, last: Race) -> Race:
    """Return a new lobby with the same game, format and channel."""
    race = Race(services.new_id(), new_code(services), last.rules, last.level, last.minutes)
    race = replace(race, sprint=last.sprint, rounds=last.rounds, follows_racers=last.follows_racers)
    return replace(race, server_id=last.server_id, channel_id=last.channel_id)


def new_code(services: Services) -> str:
    return "".join(services.random.choices(_CODE_LETTERS, k=6))


async def _join(
    services: Services, connection: Connection, state: RaceState, caller: Caller
) -> RaceState:
    """Add the caller to a race. Both must be locked already, the caller first."""
    race = state.race
    if state.entrant(caller.id):
        return state
    if race.stage != Stage.LOBBY and not state.is_on:
        raise Refusal(tr("That race has ended."))
    if len(state.entrants) >= MOST_RACERS:
        raise Refusal(tr("That race is full: it takes {count}.", count=MOST_RACERS))
    remote = race.channel_id not in (None, caller.channel_id)
    level = await proven_level(connection, caller.id, GAMES[race.rules])
    entrant = Entrant(race.id, caller.id, caller.name, race.revision, remote=remote, level=level)
    if state.is_on:
        await deal_to(services, connection, race, [entrant])
    else:
        await save_entrant(connection, entrant)
    state = await progress.reload_racers_and_save(connection, state)
    if race.stage == Stage.LOBBY:
        await prepare_call(connection, state, caller.id)
    return state


def _may_start(state: RaceState, caller: Caller) -> bool:
    """Whether the race is still a lobby. It refuses a caller or a lobby that cannot start it."""
    if state.race.stage != Stage.LOBBY:
        return False
    check_in_charge(state, caller)
    if len(state.entrants) < 2:
        raise Refusal(tr("A race needs two players; wait for someone to join."))
    return True
