"""Challenges. Each keeps its own cards, so that it outlasts the game it came from."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from winery.data.game.games import Status
from winery.data.modes.race import Stage
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.data.tables import challenges, entrants, games, players, races
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.position import Position
from winery.engine.rules import GAMES

_RECENT_SEARCHED = 200
"""How many of the latest challenges or races are compared with a board that may be disguised."""


@dataclass(frozen=True)
class StoredChallenge:
    id: int
    deal: Deal
    revision: int = 0
    solution_shown: bool = False
    """Whether anyone could have seen a win or the face-down cards, so all results are assisted."""
    by_team: bool = False
    """Whether the posted win was a shared game's."""
    is_duel: bool = False
    """A duel has two entrants from the start, and the one who asked for it arrived first."""
    server_id: int | None = None
    """Where a duel was asked for."""
    closes_at: datetime | None = None
    """When an open duel's time is up. None once it has ended, and for any other challenge."""


async def insert_challenge(connection: Connection, challenge: StoredChallenge) -> None:
    deal = challenge.deal
    cards = {"rules": deal.cards.rules.id, "deal": write_board(deal.cards), "rating": deal.rating}
    await connection.execute(challenges.insert().values(vars(challenge) | cards))


async def load_challenge(connection: Connection, challenge_id: int) -> StoredChallenge | None:
    row = (await connection.execute(sa.select(challenges).filter_by(id=challenge_id))).first()
    if row is None:
        return None
    values = row._asdict()
    cards = read_printed_board(values.pop("deal"), GAMES[values.pop("rules")])
    return StoredChallenge(deal=Deal(cards, rating=values.pop("rating")), **values)


async def raise_revision(connection: Connection, challenge_id: int) -> None:
    """Count a change to the challenge, which also locks it until the transaction ends."""
    update = challenges.update().filter_by(id=challenge_id)
    await connection.execute(update.values(revision=challenges.c.revision + 1))


async def challenges_entered(
    connection: Connection, player_id: int, *, playing: bool = False
) -> list[tuple[int | None, Position]]:
    """Return the player's game id (None if they posted it) and the cards of each challenge.

    With `playing`, only those that they have yet to finish, and no duels.
    """
    query = sa.select(entrants.c.game_id, challenges.c.rules, challenges.c.deal)
    query = query.join(challenges, challenges.c.id == entrants.c.event_id)
    query = query.where(entrants.c.player_id == player_id)
    if playing:
        query = query.where(entrants.c.status == Status.PLAYING, ~challenges.c.is_duel)
    rows = await connection.execute(query)
    return [(game, read_printed_board(deal, GAMES[rules])) for game, rules, deal in rows]


async def open_duels_of(connection: Connection, player_id: int) -> list[int]:
    query = sa.select(challenges.c.id).join(entrants, challenges.c.id == entrants.c.event_id)
    query = query.where(entrants.c.player_id == player_id, challenges.c.closes_at.is_not(None))
    return list(await connection.scalars(query.order_by(challenges.c.id)))


async def duels_due(connection: Connection, now: datetime) -> list[int]:
    query = sa.select(challenges.c.id).where(challenges.c.closes_at <= now)
    return list(await connection.scalars(query))


async def close_duel(connection: Connection, duel_id: int) -> None:
    await connection.execute(challenges.update().filter_by(id=duel_id).values(closes_at=None))


async def latest_challenge_cards(connection: Connection) -> list[Position]:
    query = sa.select(challenges.c.rules, challenges.c.deal).order_by(challenges.c.id.desc())
    rows = await connection.execute(query.limit(_RECENT_SEARCHED))
    return [read_printed_board(deal, GAMES[rules]) for rules, deal in rows]


async def were_shown(connection: Connection, cards: Position) -> bool:
    """Return whether a game of these cards has a deal number or a public board, or once had."""
    is_private = sa.func.coalesce(games.c.private, players.c.private, False)
    played = sa.select(games.c.id).filter_by(rules=cards.rules.id, deal=write_board(cards))
    played = played.outerjoin(players, players.c.id == games.c.owner_id)
    played = played.where(sa.or_(games.c.number.is_not(None), ~is_private))
    posted = sa.select(challenges.c.id).filter_by(deal=write_board(cards), solution_shown=True)
    return (await connection.execute(sa.union_all(played, posted).limit(1))).first() is not None


async def cards_of_replayed_races(connection: Connection, cards: Position) -> list[Position]:
    """Return the deals whose win a race's post replays: the newest, and `cards`."""
    won = sa.select(games.c.rules, games.c.deal).join(entrants, entrants.c.game_id == games.c.id)
    won = won.join(races, races.c.id == entrants.c.event_id).where(races.c.rounds == 1)
    first = entrants.alias()
    winner_erased = ~sa.exists().where(first.c.event_id == races.c.id, first.c.rank == 1)
    won = won.where(races.c.stage == Stage.FINISHED, ~races.c.sprint)
    won = won.where(sa.or_(entrants.c.status == Status.WON, winner_erased))
    rows = [
        *await connection.execute(won.order_by(races.c.id.desc()).limit(_RECENT_SEARCHED)),
        *await connection.execute(won.where(games.c.deal == write_board(cards)).limit(1)),
    ]
    return await asyncio.to_thread(
        lambda: [read_printed_board(deal, GAMES[rules]) for rules, deal in set(rows)]
    )


async def posted_as_challenges(
    connection: Connection, deals: Collection[Position]
) -> set[Position]:
    """Return those of these deals that are some challenge's cards."""
    written = {write_board(cards): cards for cards in deals}
    query = sa.select(challenges.c.deal).where(challenges.c.deal.in_(written))
    return {written[text] for text in await connection.scalars(query)}
