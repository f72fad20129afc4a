"""Fingerprints, and the installation's secret from which they and the days' cards are made.

A fingerprint is a keyed hash of a fact about a player. It names nobody, so it can outlast the
erasing of their data. The facts are hashed as text, so a change to how one is written loses it.
"""

import hmac
import secrets
from datetime import date

from winery.data.installation import read_fact, write_fact_once
from winery.data.players import personal_data as stored
from winery.data.storage.database import Connection
from winery.play.runtime.services import Services

_NEVER = date(9999, 1, 1)


def sign(secret: str, *parts: object) -> str:
    return hmac.new(secret.encode(), ":".join(map(str, parts)).encode(), "sha256").hexdigest()


async def installation_secret(services: Services) -> str:
    async with services.database.read() as connection:
        if secret := await read_fact(connection, "secret"):
            return secret
    secret = f"{services.random.getrandbits(256):064x}"
    async with services.database.write() as connection:
        return await write_fact_once(connection, "secret", secret)


async def seed_for(services: Services, *parts: object) -> str:
    """Return a seed for a day's cards, which is the same in every process and cannot be guessed."""
    return sign(services.daily_seed or await installation_secret(services), *parts)


async def add_fingerprint(connection: Connection, *fact: object, day: date = _NEVER) -> None:
    """Remember a fact until `day` has closed everywhere."""
    secret = await read_fact(connection, "secret")
    secret = secret or await write_fact_once(connection, "secret", secrets.token_hex(32))
    await stored.save_fingerprint(connection, day, sign(secret, *fact))


async def has_fingerprint(connection: Connection, *fact: object, day: date = _NEVER) -> bool:
    secret = await read_fact(connection, "secret")
    return bool(secret and await stored.fingerprint_exists(connection, day, sign(secret, *fact)))


async def remove_fingerprint(connection: Connection, *fact: object) -> bool:
    """Forget a fact that was kept for good, and return whether it was there."""
    secret = await read_fact(connection, "secret")
    return bool(secret and await stored.delete_fingerprint(connection, _NEVER, sign(secret, *fact)))
