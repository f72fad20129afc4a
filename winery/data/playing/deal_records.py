"""The best wins of a numbered deal."""

from collections.abc import Collection

import sqlalchemy as sa

from winery.data.playing.games import Game, Status
from winery.data.storage.database import Connection
from winery.data.tables import exclusions, games, help_given, members
from winery.engine.moves import count_moves


async def best_wins(
    connection: Connection, game: Game, modes: Collection[str], server_id: int | None
) -> dict[int, int]:
    """The fewest moves at this game's cards, for its owner and for each member of the server.

    A win counts only if its player had no help in it, nor before it in any game at the same cards.
    """
    other, given = games.alias(), help_given.c
    helped_before = sa.exists().where(
        given.player_id == games.c.owner_id,
        given.game_id == other.c.id,
        other.c.id != games.c.id,
        other.c.deal == games.c.deal,
        sa.func.coalesce(given.first_at, other.c.started_at) <= games.c.touched_at,
    )
    is_member, is_excluded = (
        sa.exists().where(table.c.player_id == games.c.owner_id, table.c.server_id == server_id)
        for table in (members, exclusions)
    )
    query = (
        sa.select(games.c.owner_id, games.c.turns)
        .filter_by(number=game.number, rules=game.rules.id, status=Status.WON, assisted=False)
        .where(games.c.mode.in_(modes), ~helped_before)
        .where(sa.or_(games.c.owner_id == game.owner_id, sa.and_(is_member, ~is_excluded)))
    )
    best: dict[int, int] = {}
    for owner_id, turns in await connection.execute(query):
        moves = count_moves(turns)
        best[owner_id] = min(moves, best.get(owner_id, moves))
    return best
