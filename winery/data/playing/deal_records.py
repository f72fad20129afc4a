"""The best wins of a numbered deal."""

from collections.abc import Collection

import sqlalchemy as sa

from winery.data.playing.games import Game, Status
from winery.data.storage.database import Connection
from winery.data.tables import exclusions, games, help_given, members


async def best_wins(
    connection: Connection, game: Game, modes: Collection[str], server_id: int | None
) -> dict[int, int]:
    """The fewest moves at this game's cards, for its owner and for each member of the server.

    A win counts only if its player had no help in it, or in any earlier game at the cards.
    """
    earlier = games.alias()
    was_helped = sa.exists().where(
        help_given.c.player_id == earlier.c.owner_id, help_given.c.game_id == earlier.c.id
    )
    helped_before = sa.exists().where(
        *(earlier.c[name] == games.c[name] for name in ("number", "rules", "owner_id")),
        earlier.c.id < games.c.id,
        sa.or_(earlier.c.assisted, was_helped),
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
        moves = turns.count(">")
        best[owner_id] = min(moves, best.get(owner_id, moves))
    return best
