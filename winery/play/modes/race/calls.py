"""Telling racers that their race is starting: by a ping in its channel, or else by DM."""

from dataclasses import dataclass
from datetime import timedelta

from winery.data.groups.races import Race
from winery.data.sending.posts import load_post
from winery.data.storage.database import Connection
from winery.play.modes.race.progress import BREAK, RaceState, read_race
from winery.play.runtime.club import Club, first_id_at
from winery.play.sending.dms import OpenDm
from winery.play.sending.outbox import Priority, Send, enqueue

MOST_DMS = 25
"""For one race. Discord takes a bot that sends many DMs at once for a spammer."""
MOST_IN_A_PING = 50
"""A hundred would pass a message's 2,000 characters."""
_LONG_WAIT = timedelta(minutes=2)
"""A lobby that has been open for longer than this calls its racers, who may have wandered off."""


@dataclass(frozen=True)
class PingRacers(Send):
    kind = "ping racers"
    priority = Priority.URGENT
    race_id: int
    first: int
    """The index of the first to be named, among those in the race's channel."""


@dataclass(frozen=True)
class CallRacer(Send):
    kind = "call racer"
    priority = Priority.URGENT
    player_id: int
    race_id: int


def local_racers(state: RaceState) -> list[int]:
    return [one.player_id for one in state.entrants if not one.remote]


def racers_to_dm(state: RaceState, *, can_ping: bool) -> list[int]:
    """Those from elsewhere; and, in a scheduled race that cannot ping them, the others too."""
    everyone = state.race.scheduled_at and not can_ping
    return [one.player_id for one in state.entrants if one.remote or everyone][:MOST_DMS]


async def can_post(connection: Connection, race: Race) -> bool:
    """Whether the bot itself may write where the race is."""
    post = await load_post(connection, race.post)
    is_still_to_be_posted = race.weekly and post and not post.message_id
    return bool(race.channel_id and post and (post.bot_can_edit or is_still_to_be_posted))


async def will_be_called(connection: Connection, state: RaceState, player_id: int) -> bool:
    can_ping = await can_post(connection, state.race)
    is_pinged = can_ping and state.race.scheduled_at and player_id in local_racers(state)
    return bool(is_pinged) or player_id in racers_to_dm(state, can_ping=can_ping)


async def prepare_call(connection: Connection, state: RaceState, player_id: int) -> None:
    if player_id in racers_to_dm(state, can_ping=await can_post(connection, state.race)):
        await enqueue(connection, OpenDm(player_id), state.now)


async def call_racers(connection: Connection, state: RaceState) -> None:
    """Unless they are all still watching: the lobby is new, or a series is between rounds."""
    race = state.race
    has_waited = race.id < first_id_at(state.now - _LONG_WAIT)
    if race.round > 1:
        # A round's id holds the time at which its break began.
        is_put_off = race.scheduled_at and first_id_at(race.scheduled_at - BREAK) > race.id
        needs_call = has_waited or bool(is_put_off)
    else:
        needs_call = (
            has_waited or bool(race.scheduled_at) or any(one.remote for one in state.entrants)
        )
    if not needs_call:
        return
    can_ping = await can_post(connection, race)
    for first in range(0, len(local_racers(state)) if can_ping else 0, MOST_IN_A_PING):
        await enqueue(connection, PingRacers(race.id, first), state.now)
    for player_id in racers_to_dm(state, can_ping=can_ping):
        await enqueue(connection, CallRacer(player_id, race.id), state.now)


async def call_by_dm_instead(club: Club, state: RaceState, unpinged: list[int]) -> None:
    async with club.database.write() as connection:
        state = await read_race(connection, state.race.id, club.now())  # One may have been erased.
        for player_id in racers_to_dm(state, can_ping=False):
            if player_id in unpinged:
                await enqueue(connection, CallRacer(player_id, state.race.id), club.now())
