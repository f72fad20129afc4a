"""Keyed hashes that record a fact about a player without naming them."""

import hmac
import secrets
from datetime import date

from winery.data.installation import recall, remember_first
from winery.data.playing.marks import is_spent, mark_spent, remove_mark
from winery.data.storage.database import Connection
from winery.play.runtime.club import Club

_NEVER_EXPIRES = date(9999, 1, 1)


def sign(secret: str, *parts: object) -> str:
    return hmac.new(secret.encode(), ":".join(map(str, parts)).encode(), "sha256").hexdigest()


async def installation_secret(club: Club) -> str:
    async with club.database.read() as connection:
        if secret := await recall(connection, "secret"):
            return secret
    async with club.database.write() as connection:
        return await remember_first(connection, "secret", f"{club.random.getrandbits(256):064x}")


async def seed_for(club: Club, *parts: object) -> str:
    """For a day's cards: the same in every process, and not to be guessed."""
    return sign(club.daily_seed or await installation_secret(club), *parts)


async def mark(connection: Connection, *parts: object) -> str:
    """For use in a write, since the installation may have no secret yet."""
    secret = await recall(connection, "secret")
    return sign(secret or await remember_first(connection, "secret", secrets.token_hex(32)), *parts)


async def leave_mark(connection: Connection, *parts: object) -> None:
    """One that is kept until it is taken."""
    await mark_spent(connection, _NEVER_EXPIRES, await mark(connection, *parts))


async def has_mark(connection: Connection, *parts: object) -> bool:
    return await is_spent(connection, _NEVER_EXPIRES, await mark(connection, *parts))


async def take_mark(connection: Connection, *parts: object) -> bool:
    """Whether it was there."""
    secret = await recall(connection, "secret")
    return bool(secret and await remove_mark(connection, _NEVER_EXPIRES, sign(secret, *parts)))
