"""Downloading and erasing everything that is kept about a player."""

import asyncio
from dataclasses import is_dataclass
from typing import Any

import orjson

from winery.data.game.games import Status, disown_games
from winery.data.installation import write_fact
from winery.data.players.personal_data import erase_everything_about, everything_about
from winery.data.records import Rating
from winery.data.server.champions import current_holders
from winery.data.server.moderation import memberships
from winery.data.storage.backup_folder import LAST_ERASURE
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.rules import GAMES
from winery.play.game.fair_play import contests
from winery.play.modes import all_modes, modes_with
from winery.play.outbox import enqueue
from winery.play.players.fingerprints import add_fingerprint
from winery.play.posts import redraw_without
from winery.play.runtime.services import Caller, Services
from winery.play.server.champions import SetRole


async def download(services: Services, caller: Caller) -> tuple[bytes, dict[str, int]]:
    """Return everything kept about the caller as JSON, and how many rows there are of each kind.

    The solver's lines are left out: they are not about the player, and any game's cards may
    become a challenge. An unfinished game's deal leaves out the cards that were dealt unseen.
    """
    async with services.database.read() as connection:
        data = await everything_about(connection, caller.id)
        for mode in all_modes():
            data |= await mode.download(connection, caller.id)
        found = await contests(services, connection, caller)
    secret_games = {one.entry.id for one in found if one.entry and one.secret}
    file = await asyncio.to_thread(_as_json, data, secret_games)
    return file, {kind: len(rows) for kind, rows in data.items()}


def _as_json(data: dict[str, list[dict[str, Any]]], secret_games: set[int]) -> bytes:
    for game in data["games"]:
        game.update(plan=None, hint=None, deal=None if game["id"] in secret_games else game["deal"])
        if not (rules := GAMES[game["rules"]]).is_open and game["status"] == Status.PLAYING:
            game["rating"] = None
            game["deal"] = game["deal"] and write_board(
                read_printed_board(game["deal"], rules).seen
            )
    for row in (*data["reviews"], *data["second_chances"]):
        row["finding"] = None
    for row in (*data["games"], *data["mode_progress"]):
        state = orjson.loads(row["state"])  # A puzzle's has keys that would give its answer away.
        row["state"] = {key: state[key] for key in state if key not in ("answer", "losing")}
    by_plain = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME
    return orjson.dumps(data, _plain, orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS | by_plain)


def _plain(value: object) -> object:
    if isinstance(value, Rating):
        return vars(value) | {"line": "", "par": value.par}
    return vars(value) if is_dataclass(value) else str(value)


async def erase(services: Services, caller: Caller) -> None:
    """Erase all that is kept about the caller, but for fingerprints and a role's taking back.

    It writes alone, so no other transaction can store an id that it read before the erasure.
    """
    now = services.now()
    async with services.database.write(alone=True) as connection:
        for mode in all_modes():
            await mode.before_erasing(connection, caller.id, now)
        for server_id, member in (await memberships(connection, caller.id)).items():
            if member.is_excluded:
                await add_fingerprint(connection, "excluded", caller.id, server_id)
        await redraw_without(connection, caller.id, now)
        for holder in await current_holders(connection, caller.id):
            await enqueue(connection, SetRole(*holder), now)
        await disown_games(connection, caller.id, modes_with(shared=True))  # The others keep them.
        await erase_everything_about(connection, caller.id, keep_sends=SetRole.kind)
        await write_fact(connection, LAST_ERASURE, str(now.date()))
