"""The best wins of a numbered deal."""

from datetime import datetime

import sqlalchemy as sa

from winery.data.game.games import Game, ModeName, Status
from winery.data.storage.database import Connection
from winery.data.tables import exclusions, games, help_given, members
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.moves import count_moves
from winery.engine.notation.board_text import read_printed_board
from winery.engine.rules import GAMES


async def best_wins(
    connection: Connection, game: Game, server_id: int | None
) -> tuple[int | None, int | None]:
    """Return the fewest moves in a solo win of this game's deal, by its owner and by any other.

    The others are the server's members. A win counts only if its player had no help in it, nor
    before it in any game at the same cards.
    """
    is_member, is_excluded = (
        sa.exists().where(table.c.player_id == games.c.owner_id, table.c.server_id == server_id)
        for table in (members, exclusions)
    )
    query = (
        sa.select(*games.c["id", "owner_id", "turns", "touched_at"])
        .filter_by(number=game.number, rules=game.rules.id, status=Status.WON, assisted=False)
        .where(games.c.mode == ModeName.SOLO)
        .where(sa.or_(games.c.owner_id == game.owner_id, sa.and_(is_member, ~is_excluded)))
    )
    best: dict[bool, int] = {}
    for win in sorted(await connection.execute(query), key=lambda win: count_moves(win.turns)):
        is_own = win.owner_id == game.owner_id
        if is_own not in best and not await _had_help(
            connection, win.owner_id, game, win.touched_at, except_game=win.id
        ):
            best[is_own] = count_moves(win.turns)
    return best.get(True), best.get(False)


async def _had_help(
    connection: Connection, player_id: int, game: Game, by: datetime, except_game: int
) -> bool:
    """Whether they had help with this game's cards, however those were laid out or named."""
    query = (
        sa.select(*games.c["rules", "deal", "rating"])
        .join(help_given, help_given.c.game_id == games.c.id)
        .where(help_given.c.player_id == player_id, games.c.id != except_game)
        .where(sa.func.coalesce(help_given.c.first_at, games.c.started_at) <= by)
        .where(sa.func.coalesce(games.c.number, game.number) == game.number, games.c.day.is_(None))
    )
    return any(
        same_cards(game.history.start, read_printed_board(deal, GAMES[rules]))
        for rules, deal, rating in await connection.execute(query)
        if not (rating and rating.is_made)
    )
