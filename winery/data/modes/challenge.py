"""Challenges. Each keeps its own cards, so that it outlasts the game it came from."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from winery.data.game.games import Status
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.data.tables import challenges, entrants
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.position import Position
from winery.engine.rules import GAMES


@dataclass(frozen=True)
class StoredChallenge:
    id: int
    deal: Deal
    revision: int = 0
    solution_shown: bool = False
    """Whether a race's post shows how to win these cards. All results are then assisted."""
    by_team: bool = False
    """Whether the posted win was a shared game's."""


async def insert_challenge(connection: Connection, challenge: StoredChallenge) -> None:
    deal = challenge.deal
    cards = {"rules": deal.cards.rules.id, "deal": write_board(deal.cards), "rating": deal.rating}
    await connection.execute(challenges.insert().values(vars(challenge) | cards))


async def load_challenge(connection: Connection, challenge_id: int) -> StoredChallenge | None:
    row = (await connection.execute(sa.select(challenges).filter_by(id=challenge_id))).first()
    if row is None:
        return None
    deal = Deal(read_printed_board(row.deal, GAMES[row.rules]), None, row.rating)
    return StoredChallenge(row.id, deal, row.revision, row.solution_shown, row.by_team)


async def raise_challenge_revision(connection: Connection, challenge_id: int) -> int:
    """Raise and return the revision, which also locks the challenge until the transaction ends."""
    update = (
        challenges.update().filter_by(id=challenge_id).values(revision=challenges.c.revision + 1)
    )
    return await connection.scalar(update.returning(challenges.c.revision)) or 0


async def challenges_entered(
    connection: Connection, player_id: int, status: Status | None = None
) -> list[tuple[int | None, Position]]:
    """Return the player's game id (None if they posted it) and the cards of each challenge."""
    query = sa.select(entrants.c.game_id, challenges.c.rules, challenges.c.deal)
    query = query.join(challenges, challenges.c.id == entrants.c.event_id)
    query = query.where(entrants.c.player_id == player_id)
    rows = await connection.execute(query.where(entrants.c.status == status) if status else query)
    return [(game, read_printed_board(deal, GAMES[rules])) for game, rules, deal in rows]


async def latest_challenge_cards(connection: Connection, limit: int) -> list[Position]:
    query = sa.select(challenges.c.rules, challenges.c.deal).order_by(challenges.c.id.desc())
    rows = await connection.execute(query.limit(limit))
    return [read_printed_board(deal, GAMES[rules]) for rules, deal in rows]


async def posted_as_challenges(
    connection: Connection, deals: Collection[Position]
) -> set[Position]:
    """Return those of these deals that are some challenge's cards."""
    written = {write_board(cards): cards for cards in deals}
    query = sa.select(challenges.c.deal).where(challenges.c.deal.in_(written))
    return {written[text] for text in await connection.scalars(query)}
