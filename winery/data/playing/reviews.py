"""What each review found, kept so that stepping through it needs no search."""

import sqlalchemy as sa

from winery.data.playing.games import Game
from winery.data.storage.database import Connection, put
from winery.data.tables import reviews


async def load_review(connection: Connection, player_id: int, game: Game) -> str | None:
    """None if the player has not reviewed the game as it now stands."""
    query = sa.select(reviews.c.finding).filter_by(player_id=player_id, game_id=game.id)
    finding: str | None = await connection.scalar(query.filter_by(revision=game.revision))
    return finding


async def save_review(connection: Connection, player_id: int, game: Game, finding: str) -> None:
    key = {"player_id": player_id, "game_id": game.id}
    await put(connection, reviews, {**key, "revision": game.revision, "finding": finding})


async def forget_reviews(connection: Connection, before_game: int) -> None:
    """A game whose review is forgotten is searched again when it is next reviewed."""
    await connection.execute(reviews.delete().where(reviews.c.game_id < before_game))
