"""The people in a race, a co-op game or a challenge."""

from dataclasses import dataclass, fields, replace

import sqlalchemy as sa

from winery.data.game.games import Game, Status
from winery.data.storage.database import Connection, put
from winery.data.storage.sqlite_driver import RUN_INLINE
from winery.data.tables import entrants, games, races


@dataclass(frozen=True)
class Entrant:
    event_id: int
    player_id: int
    name: str
    arrival: int
    """The event's revision when they joined. It orders entrants, and is unique in its event."""
    game_id: int | None = None
    status: str = Status.PLAYING
    assisted: bool = False
    cards_home: int = 0
    moves: int = 0
    seconds: int = 0
    rank: int | None = None
    """Their place. It is set as they finish in a race to finish first, or else at its end."""
    remote: bool = False
    """Whether they joined from somewhere other than the race's channel."""
    solved: int = 0
    """How many puzzles they have solved, in a sprint."""
    level: int | None = None
    """A racer's own level in the game, when they joined."""

    def with_figures_of(self, game: Game) -> "Entrant":
        return replace(
            self,
            status=game.status,
            assisted=game.assisted,
            cards_home=game.position.cards_home,
            moves=len(game.history.moves),
            seconds=round(game.seconds),
        )


_OF_EVENT = (
    sa.select(*(entrants.c[field.name] for field in fields(Entrant)))
    .prefix_with(RUN_INLINE)
    .where(entrants.c.event_id == sa.bindparam("event"))
    .order_by(entrants.c.arrival)
)


async def load_entrants(connection: Connection, event_id: int) -> list[Entrant]:
    """Return the event's entrants in order of arrival."""
    return [Entrant(*row) for row in await connection.execute(_OF_EVENT, {"event": event_id})]


async def save_entrant(connection: Connection, entrant: Entrant) -> None:
    await put(connection, entrants, vars(entrant))


async def remove_entrant(connection: Connection, entrant: Entrant) -> None:
    key = {"event_id": entrant.event_id, "player_id": entrant.player_id}
    await connection.execute(entrants.delete().filter_by(**key))


async def finished_races(
    connection: Connection, player_id: int, *, sprints: bool = False
) -> list[Entrant]:
    """Return the player's results in races where they moved. Each round counts as a race."""
    query = sa.select(entrants).join(races, races.c.id == entrants.c.event_id)
    query = query.where(entrants.c.player_id == player_id, entrants.c.rank.is_not(None))
    query = query.where(races.c.sprint == sprints, entrants.c.moves > 0)
    return [Entrant(**row._asdict()) for row in await connection.execute(query)]


async def shared_games_joined(connection: Connection, player_id: int) -> dict[int, Status]:
    """Return the status of each shared game in which the player has moved or voted, by game id."""
    query = sa.select(games.c.id, games.c.status).join(entrants, games.c.id == entrants.c.event_id)
    rows = await connection.execute(query.where(entrants.c.player_id == player_id))
    return {game_id: Status(status) for game_id, status in rows}


async def posts_naming(connection: Connection, player_id: int) -> list[int]:
    """Return the posts that may name the player: their events, and races that keep their points."""
    entered = sa.select(entrants.c.event_id).filter_by(player_id=player_id)
    score = sa.func.coalesce(races.c.score_id, races.c.id)
    scores = list(await connection.scalars(sa.select(score).where(races.c.id.in_(entered))))
    posts = sa.select(sa.func.coalesce(races.c.post_id, races.c.id))
    posts = posts.where(races.c.score_id.in_(scores))
    return list({*await connection.scalars(entered), *await connection.scalars(posts)})
