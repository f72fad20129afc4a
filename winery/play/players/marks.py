"""Keyed hashes that record a fact about a player without naming them."""

import hmac
import secrets
from datetime import date

from winery.data.installation import read_fact, write_fact_once
from winery.data.players.personal_data import mark_exists, remove_mark, save_mark
from winery.data.storage.database import Connection
from winery.play.runtime.services import Services

_NEVER_EXPIRES = date(9999, 1, 1)


def sign(secret: str, *parts: object) -> str:
    return hmac.new(secret.encode(), ":".join(map(str, parts)).encode(), "sha256").hexdigest()


async def installation_secret(services: Services) -> str:
    async with services.database.read() as connection:
        if secret := await read_fact(connection, "secret"):
            return secret
    async with services.database.write() as connection:
        return await write_fact_once(
            connection, "secret", f"{services.random.getrandbits(256):064x}"
        )


async def seed_for(services: Services, *parts: object) -> str:
    """For a day's cards: the same in every process, and not to be guessed."""
    return sign(services.daily_seed or await installation_secret(services), *parts)


async def hash_for(connection: Connection, *parts: object) -> str:
    """It needs a write transaction, since it makes the installation's secret if there is none."""
    secret = await read_fact(connection, "secret")
    return sign(
        secret or await write_fact_once(connection, "secret", secrets.token_hex(32)), *parts
    )


async def add_mark(connection: Connection, *parts: object) -> None:
    """It is kept until it is removed."""
    await save_mark(connection, _NEVER_EXPIRES, await hash_for(connection, *parts))


async def has_mark(connection: Connection, *parts: object) -> bool:
    secret = await read_fact(connection, "secret")
    return bool(secret and await mark_exists(connection, _NEVER_EXPIRES, sign(secret, *parts)))


async def remove_mark_if_present(connection: Connection, *parts: object) -> bool:
    """Whether it was there."""
    secret = await read_fact(connection, "secret")
    return bool(secret and await remove_mark(connection, _NEVER_EXPIRES, sign(secret, *parts)))
