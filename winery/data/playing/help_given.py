"""The cards that each player has had help with, from the solver or from other people."""

import sqlalchemy as sa

from winery.data.playing.games import ModeName
from winery.data.storage.database import Connection, put
from winery.data.tables import entrants, games, help_given
from winery.engine.notation.board_text import read_printed_board
from winery.engine.position import Position
from winery.engine.rules import GAMES


async def note_help(connection: Connection, player_id: int, game_id: int) -> None:
    await put(connection, help_given, {"player_id": player_id, "game_id": game_id})


async def cards_helped_with(
    connection: Connection, player_id: int, besides: int = 0
) -> list[Position]:
    """Playing in a co-op game counts, and so does a race, whose winning game is shown to all.

    `besides` is the id of a game to leave out.
    """
    started_coop = sa.and_(games.c.mode == ModeName.COOP, games.c.revision > 0)
    helped = sa.or_(games.c.assisted, games.c.mode == ModeName.RACE, started_coop)
    ids = sa.union(
        sa.select(games.c.id).where(games.c.owner_id == player_id, helped),
        sa.select(help_given.c.game_id).filter_by(player_id=player_id),
        sa.select(entrants.c.event_id).filter_by(player_id=player_id),
    )
    query = (
        sa.select(games.c.rules, games.c.deal)
        .where(games.c.id.in_(ids), games.c.id != besides)
        .distinct()
    )
    return [read_printed_board(deal, GAMES[id_]) for id_, deal in await connection.execute(query)]
