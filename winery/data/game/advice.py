"""The help that each player has been given, and what their reviews found."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from winery.data.game.games import Game
from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import entrants, games, help_given, reviews
from winery.engine.history import History, read_turns
from winery.engine.notation.board_text import read_printed_board
from winery.engine.position import Position
from winery.engine.rules import GAMES


async def note_help(connection: Connection, player_id: int, game_id: int, now: datetime) -> None:
    insert = upsert(connection, help_given).values(
        player_id=player_id, game_id=game_id, first_at=now
    )
    await connection.execute(insert.on_conflict_do_nothing())


async def cards_helped_with(
    connection: Connection,
    player_id: int,
    *,
    shared_modes: Collection[str],
    revealing_modes: Collection[str],
    except_game: int = 0,
) -> list[Position]:
    """Return the deals with which the player has had help.

    Besides hints and reviews, that is any game in which they saw other people's moves, and any
    with face-down cards, since playing it or giving it up shows them.
    """
    has_face_down = games.c.rules.in_([rules.id for rules in GAMES.values() if not rules.is_open])
    others_moved = sa.and_(games.c.mode.in_(shared_modes), games.c.revision > 0)
    helped = sa.or_(
        games.c.assisted, games.c.mode.in_(revealing_modes), others_moved, has_face_down
    )
    ids = sa.union(
        sa.select(games.c.id).where(games.c.owner_id == player_id, helped),
        sa.select(help_given.c.game_id).filter_by(player_id=player_id),
        sa.select(entrants.c.event_id).filter_by(player_id=player_id),
    )
    query = sa.select(games.c.rules, games.c.deal).distinct()
    rows = await connection.execute(query.where(games.c.id.in_(ids), games.c.id != except_game))
    return [read_printed_board(deal, GAMES[rules]) for rules, deal in rows]


async def imports_helped_with(connection: Connection, player_id: int, limit: int) -> list[History]:
    """Return the imported games with which the player has had help, the latest first."""
    query = sa.select(games.c.rules, games.c.deal, games.c.turns).where(games.c.imported)
    query = query.join(help_given, help_given.c.game_id == games.c.id)
    query = query.where(help_given.c.player_id == player_id).order_by(games.c.id.desc())
    return [
        History(read_printed_board(deal, GAMES[rules]), read_turns(turns))
        for rules, deal, turns in await connection.execute(query.limit(limit))
    ]


async def load_review(connection: Connection, player_id: int, game: Game) -> str | None:
    """Return what the player's review found, unless the game has changed since."""
    query = sa.select(reviews.c.finding).filter_by(player_id=player_id, game_id=game.id)
    finding: str | None = await connection.scalar(query.filter_by(revision=game.revision))
    return finding


async def save_review(connection: Connection, player_id: int, game: Game, finding: str) -> None:
    key = {"player_id": player_id, "game_id": game.id}
    await put(connection, reviews, {**key, "revision": game.revision, "finding": finding})


async def forget_reviews(connection: Connection, before_game: int) -> None:
    """Delete the reviews of older games. Each is searched again if it is asked for."""
    await connection.execute(reviews.delete().where(reviews.c.game_id < before_game))
