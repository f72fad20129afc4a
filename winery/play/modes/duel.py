"""Asking someone to a duel, in a way that cannot pester them, and ending one when time is up."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from winery.data.game.entrants import Entrant, save_entrant
from winery.data.game.games import ModeName
from winery.data.installation import claim
from winery.data.modes.challenge import StoredChallenge, duels_due, insert_challenge, open_duels_of
from winery.data.players.settings import load_player, lock_player
from winery.data.posts import insert_post
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.rules import Rules
from winery.play.game.dealing import deals_at, supply_cards
from winery.play.game.once import is_to_be_posted
from winery.play.modes.challenge import QUIET_DAYS, Challenge, end_duel, read_challenge
from winery.play.outbox import Send, enqueue
from winery.play.players.fingerprints import has_fingerprint, installation_secret, sign
from winery.play.players.levels import proven_level
from winery.play.runtime.services import Caller, Services, for_each
from winery.words import tr

OPEN_FOR = timedelta(days=2)
MOST_UNANSWERED = 5
"""How many people one player may be waiting for, so that nobody pings a whole server."""


@dataclass(frozen=True)
class TellDuellist(Send):
    """A DM that a duel is over, for when its result cannot be posted."""

    kind = "tell duellist"
    player_id: int
    duel_id: int


async def ask_to_duel(
    services: Services, caller: Caller, opponent_id: int, name: str, rules: Rules
) -> tuple[Challenge, bool]:
    """Return the pair's one open duel, new if need be, and whether it is now to be posted."""
    if opponent_id == caller.id:
        raise Refusal(tr("A duel takes two: choose someone else."))
    pair, deal = sorted([caller.id, opponent_id]), None
    async with services.database.read() as connection:
        duel = await _open_duel(connection, caller.id, opponent_id, services.now())
        level = min([await proven_level(connection, one, rules) for one in pair])
    if duel is None:
        deals = deals_at(services, rules, level)
        deal = await supply_cards(services, deals, caller.id, contest=True)
    key, now = sign(await installation_secret(services), "duel", *pair), services.now()
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        # This locks the pair, without storing a player who has never used the bot.
        await claim(connection, key, now, now)
        if duel := duel or await _open_duel(connection, caller.id, opponent_id, now):
            return duel, await is_to_be_posted(connection, duel.id, now)
        assert deal
        new = StoredChallenge(
            services.new_id(),
            deal,
            is_duel=True,
            server_id=caller.server_id,
            closes_at=now + OPEN_FOR,
        )
        await insert_challenge(connection, new)
        await insert_post(connection, new.id, ModeName.CHALLENGE)
        await save_entrant(connection, Entrant(new.id, caller.id, caller.name, arrival=0))
        await save_entrant(connection, Entrant(new.id, opponent_id, name, arrival=1))
        duel = await read_challenge(connection, new.id)
        return duel, await is_to_be_posted(connection, duel.id, now)


async def _open_duel(
    connection: Connection, player_id: int, opponent_id: int, now: datetime
) -> Challenge | None:
    """Return the pair's open duel. If they have none, refuse unless the player may ask for one."""
    own = [await read_challenge(connection, n) for n in await open_duels_of(connection, player_id)]
    if duel := next((one for one in own if one.entrant(opponent_id)), None):
        return duel
    if not (await load_player(connection, opponent_id)).duels:
        raise Refusal(tr("They do not take duels."))
    for days in range(QUIET_DAYS + 1):
        day = now.date() + timedelta(days)
        if await has_fingerprint(connection, "unanswered", player_id, opponent_id, day=day):
            raise Refusal(
                tr("Your last duel with them came to nothing. Wait a few days, or be asked.")
            )
    waiting = [one for one in own if one.entrants[0].player_id == player_id and not one.is_taken_up]
    if len(waiting) >= MOST_UNANSWERED:
        raise Refusal(
            tr(
                "You have {most} duels waiting for an answer, which is the most.",
                most=MOST_UNANSWERED,
            )
        )
    return None


async def end_overdue_duels(services: Services) -> None:
    async def end(duel_id: int) -> None:
        async with services.database.write() as connection:
            await end_duel(connection, duel_id, services.now())

    async with services.database.read() as connection:
        due = await duels_due(connection, services.now())
    await for_each(due, end)


async def tell_by_dm(services: Services, duel_id: int) -> None:
    async with services.database.write() as connection:
        for one in (await read_challenge(connection, duel_id)).entrants:
            await enqueue(connection, TellDuellist(one.player_id, duel_id), services.now())
