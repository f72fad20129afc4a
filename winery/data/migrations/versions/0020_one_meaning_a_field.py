"""Facts that were hidden in other fields get fields of their own, and levels become numbers.

Each step is one function. Large tables are rewritten in batches, to fit a small host's memory.
"""

import json
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

from winery.data.packing import BOARD_TEXT, MOVE_TEXT

revision = "0020"
down_revision = "0019"

_BATCH = 2000


def upgrade() -> None:
    _name_the_daily_columns()
    _store_where_games_came_from()
    _move_answers_out_of_ratings()
    _give_sprint_puzzles_a_row_each()
    _store_the_deals_of_old_races()
    _give_posts_a_kind_and_a_follow_up_flag()


def _rewrite(
    table: sa.TableClause,
    keys: list[str],
    where: sa.ColumnElement[bool],
    new_values: Callable[[sa.Row[Any]], dict[str, Any]],
) -> None:
    """Update each matching row with `new_values(row)`. `keys` are the columns that identify it."""
    connection, key = op.get_bind(), [table.c[name] for name in keys]
    update = table.update().where(*(one == sa.bindparam(f"old_{one.name}") for one in key))
    batch = query = table.select().where(where).order_by(*key).limit(_BATCH)
    while rows := connection.execute(batch).all():
        changes = [
            {f"old_{name}": getattr(row, name) for name in keys} | new_values(row) for row in rows
        ]
        connection.execute(update, changes)
        batch = query.where(sa.tuple_(*key) > tuple(getattr(rows[-1], name) for name in keys))


def _name_the_daily_columns() -> None:
    for table in ("dailies", "results", "standings", "voided", "milestones", "rulings"):
        op.alter_column(table, "rules", new_column_name="daily")


def _store_where_games_came_from() -> None:
    imported = sa.Column("imported", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("games", imported)
    op.add_column("games", sa.Column("daily", sa.Text))


def _move_answers_out_of_ratings() -> None:
    columns = map(sa.column, ("mode", "rating", "state"))
    games = sa.table("games", sa.column("id", sa.BigInteger), *columns)

    def moved(row: sa.Row[Any]) -> dict[str, Any]:
        answer = json.loads(MOVE_TEXT.unpack(row.rating))["line"]
        state = json.loads(row.state) | {"answer": answer}
        return {"rating": None, "state": json.dumps(state, separators=(",", ":"))}

    is_puzzle = games.c.mode.in_(["puzzle", "sprint", "solo_sprint", "second_chance"])
    _rewrite(games, ["id"], is_puzzle, moved)


def _give_sprint_puzzles_a_row_each() -> None:
    puzzles = op.create_table(
        "race_puzzles",
        sa.Column("race_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("puzzle", sa.Text, nullable=False),
    )
    sprints = sa.text("SELECT race_id, puzzles FROM race_cards WHERE puzzles IS NOT NULL")
    for race_id, text in op.get_bind().execute(sprints).all():
        rows = [
            {"race_id": race_id, "number": number, "puzzle": puzzle + "\n"}
            for number, puzzle in enumerate(text.removesuffix("\n").split("\n\n"))
        ]
        op.bulk_insert(puzzles, rows)
    op.execute("DELETE FROM race_cards WHERE deal IS NULL")
    with op.batch_alter_table("race_cards") as race_cards:
        race_cards.drop_column("puzzles")
        race_cards.alter_column("deal", nullable=False)


def _store_the_deals_of_old_races() -> None:
    """Copy the deal of a race that is running from before `race_cards` out of a racer's game."""
    raced = sa.text(
        "SELECT races.id, games.deal, games.rating FROM races "
        "JOIN entrants ON entrants.event_id = races.id JOIN games ON games.id = entrants.game_id "
        "WHERE races.stage = 'running' AND NOT races.sprint "
        "AND races.id NOT IN (SELECT race_id FROM race_cards)"
    )
    rows = {
        race_id: {"race_id": race_id, "deal": BOARD_TEXT.unpack(deal), "rating": rating}
        for race_id, deal, rating in op.get_bind().execute(raced)
    }
    columns = sa.column("race_id", sa.BigInteger), sa.column("deal"), sa.column("rating")
    op.bulk_insert(sa.table("race_cards", *columns), list(rows.values()))


def _give_posts_a_kind_and_a_follow_up_flag() -> None:
    """Rename `posts.mode`, and move the flag that ended a follow-up's token into a column."""
    op.execute("ALTER TABLE posts RENAME COLUMN mode TO kind")
    flag = sa.Column("is_follow_up", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("posts", flag)
    op.execute(
        "UPDATE posts SET is_follow_up = true, token = replace(token, '/follow-up', '') "
        "WHERE token LIKE '%/follow-up'"
    )
