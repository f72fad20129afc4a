"""Sharing out the deals and puzzles that ship with the bot, for when the stock is empty."""

from collections.abc import Mapping
from datetime import timedelta

from winery.data.done_once import NEVER, claim
from winery.data.groups.challenges import posted_as_challenges
from winery.data.playing.games import dealt_to_player
from winery.engine.position import Position
from winery.play.players.marks import sign
from winery.play.runtime.club import Club

_UNTIL_STORED = timedelta(minutes=1)
"""A spare is held for its player this long, since their game with it is stored a little later."""


async def choose_spare(
    club: Club, spares: Mapping[str, Position], player: int | None
) -> str | None:
    """The key of a spare that nobody has had, or else of one that only other players have had.

    Cards that have been posted as a challenge are left out, so that nobody gets a practice run.
    """
    now = club.now()
    async with club.database.write() as connection:
        barred = await posted_as_challenges(connection, spares.values())
        if player:
            barred |= await dealt_to_player(connection, player, spares.values())
        shuffled = club.random.sample(sorted(spares), len(spares))
        keys = [key for key in shuffled if spares[key] not in barred]

        async def hold(key: str) -> bool:
            return await claim(connection, sign(key, player), now, now + _UNTIL_STORED)

        for key in keys:
            if await claim(connection, f"spare {key}", now, NEVER):
                await hold(key)
                return key
        for key in keys if player else ():
            if await hold(key):
                return key
    return None
