"""Gathering for a race, and starting it."""

import re
from dataclasses import replace
from datetime import timedelta

from winery.data.database import Connection
from winery.data.entrants import Entrant, remove_entrant, save_entrant
from winery.data.games import Game, Mode, Status, insert_game, load_game
from winery.data.players import update_player
from winery.data.posts import insert_post
from winery.data.races import Race, Stage, race_with_code, races_due, save_race
from winery.engine.errors import Refusal
from winery.engine.rules import GAMES, Rules
from winery.engine.text import normalise, quoted
from winery.play.club import Caller, Club
from winery.play.dealing import ANY, choose_deal
from winery.play.seats import blank_game
from winery.play.together.race import IDLE, Field, caught_up, load_field, store

MOST_RACERS = 20
COUNTDOWN = timedelta(seconds=5)
TIME_LIMITS = (10, 20, 30)
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
"""No vowels, so no words; and none that can be mistaken for another."""


async def open_lobby(club: Club, caller: Caller, rules: Rules, difficulty: str | None) -> Field:
    if difficulty == ANY:
        raise Refusal("A race needs a winnable deal, so choose a difficulty other than any.")
    async with club.database.write() as connection:
        return await _open(club, connection, caller, rules.id, difficulty, None)


async def rematch(club: Club, caller: Caller, race_id: int) -> tuple[Field, bool]:
    """The next lobby, and whether it is new. Everyone who presses Rematch lands in the same one."""
    async with club.database.write() as connection:
        race = (await caught_up(connection, race_id, club.now())).race
        if race.rematch_id:
            waiting = await caught_up(connection, race.rematch_id, club.now())
            if waiting.race.stage == Stage.LOBBY:
                return await _join(connection, waiting, caller), False
        field = await _open(club, connection, caller, race.rules, race.difficulty, race.minutes)
        await save_race(connection, replace(race, rematch_id=field.race.id))
        return field, True


async def look(club: Club, race_id: int) -> Field:
    async with club.database.read() as connection:
        field = await load_field(connection, race_id, club.now())
    if field.race.wakes_at is None or field.now < field.race.wakes_at:
        return field
    async with club.database.write() as connection:
        return await caught_up(connection, race_id, club.now())


async def winning_game(club: Club, field: Field) -> tuple[Entrant, Game] | None:
    """Once the race is over, if anyone won it."""
    if field.race.stage != Stage.FINISHED or not field.entrants:
        return None
    _, leader = field.standings[0]
    async with club.database.read() as connection:
        game = await load_game(connection, leader.game_id or 0)
    return (leader, game) if game and leader.status == Status.WON else None


async def wake_races(club: Club) -> None:
    async with club.database.read() as connection:
        due = await races_due(connection, club.now())
    for race_id in due:
        await look(club, race_id)


async def find_race(club: Club, code: str) -> int:
    async with club.database.read() as connection:
        race_id = await race_with_code(connection, re.sub("[^a-z0-9]", "", normalise(code)).upper())
    if race_id is None:
        raise Refusal(f"No race has the code {quoted(code)}; it is shown in the lobby.")
    return race_id


async def join(club: Club, caller: Caller, race_id: int) -> Field:
    async with club.database.write() as connection:
        return await _join(connection, await caught_up(connection, race_id, club.now()), caller)


async def leave(club: Club, caller: Caller, race_id: int) -> Field:
    """If the host leaves, whoever came next is the host."""
    async with club.database.write() as connection:
        field = await caught_up(connection, race_id, club.now())
        entrant = field.entrant(caller.id)
        if entrant is None:
            raise Refusal("You are not in this race.")
        if field.race.stage != Stage.LOBBY:
            return field  # Once it has begun, the way out is to give up.
        await remove_entrant(connection, entrant)
        stage = Stage.LOBBY if len(field.entrants) > 1 else Stage.ABANDONED
        return await store(connection, field, stage=stage)


async def set_time_limit(club: Club, caller: Caller, race_id: int, minutes: int | None) -> Field:
    async with club.database.write() as connection:
        field = await caught_up(connection, race_id, club.now())
        if field.race.stage != Stage.LOBBY:
            return field
        _check_host(field, caller)
        return await store(connection, field, minutes=minutes)


async def start(club: Club, caller: Caller, race_id: int) -> Field:
    field = await look(club, race_id)
    if not _may_start(field, caller):
        return field
    deal = await choose_deal(club, GAMES[field.race.rules], None, field.race.difficulty)
    async with club.database.write() as connection:
        field = await caught_up(connection, race_id, club.now())
        if not _may_start(field, caller):
            return field
        go = (field.now + COUNTDOWN).replace(microsecond=0)
        details = {"private": True, "mode": Mode.RACE, "started_at": go, "event_id": race_id}
        for entrant in sorted(field.entrants, key=lambda entrant: entrant.player_id):
            game = blank_game(club, entrant.player_id, replace(deal, number=None), **details)
            await insert_game(connection, game)
            await update_player(connection, entrant.player_id, game_id=game.id)
            await save_entrant(connection, replace(entrant, game_id=game.id))
        return await store(connection, field, stage=Stage.RUNNING, starts_at=go)


async def _open(
    club: Club,
    connection: Connection,
    host: Caller,
    rules: str,
    difficulty: str | None,
    minutes: int | None,
) -> Field:
    code, now = "".join(club.random.choices(_CODE_LETTERS, k=6)), club.now()
    race = Race(club.new_id(), code, rules, difficulty, minutes, now + IDLE)
    await insert_post(connection, race.id, Mode.RACE)
    return await _join(connection, Field(race, [], now), host)


async def _join(connection: Connection, field: Field, caller: Caller) -> Field:
    if field.entrant(caller.id):
        return field
    if field.race.stage != Stage.LOBBY:
        raise Refusal(f"That race has {'already started' if field.is_on else 'ended'}.")
    if len(field.entrants) >= MOST_RACERS:
        raise Refusal(f"That race is full: it takes {MOST_RACERS}.")
    await save_entrant(
        connection, Entrant(field.race.id, caller.id, caller.name, field.race.revision)
    )
    return await store(connection, field)


def _may_start(field: Field, caller: Caller) -> bool:
    """False if it has started already, as after a double tap."""
    if field.race.stage != Stage.LOBBY:
        return False
    _check_host(field, caller)
    if len(field.entrants) < 2:
        raise Refusal("A race needs two players; wait for someone to join.")
    return True


def _check_host(field: Field, caller: Caller) -> None:
    if not field.entrants or field.entrants[0].player_id != caller.id:
        raise Refusal("Only the host, who is first on the list, can do that.")
