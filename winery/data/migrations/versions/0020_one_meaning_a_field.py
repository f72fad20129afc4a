"""Facts that were hidden in other fields get fields of their own, and levels become numbers.

Each step is one function. Large tables are rewritten in batches, to fit a small host's memory.
"""

import json
import re
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

from winery.data.columns import BOARD_TEXT, MOVE_TEXT

revision = "0020"
down_revision = "0019"

_BATCH = 2000
_DIFFICULTIES = ("gentle", "2", "3", "4", "5", "6", "easy", "medium", "hard", "expert")
_LEVELS = {difficulty: level for level, difficulty in enumerate(_DIFFICULTIES, 1)}


def upgrade() -> None:
    _name_the_daily_columns()
    _number_the_levels_of_ratings()
    _number_the_levels_of_races()
    _give_the_stock_ids_and_levels()
    _store_where_games_came_from()
    _move_answers_out_of_ratings()
    _give_sprint_puzzles_a_row_each()
    _store_the_deals_of_old_races()
    _give_posts_a_kind_and_a_follow_up_flag()
    _flag_the_challenges_of_teams()
    _name_the_fingerprints()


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


def _number_the_levels_of_ratings() -> None:
    def numbered(row: sa.Row[Any]) -> dict[str, Any]:
        head, difficulty = re.split(r'"difficulty": ?', row.rating)
        level = _LEVELS.get(difficulty.strip('"}'), "null")
        return {"rating": f'{head}"level":{level}}}'}

    keys_of: dict[str, list[sa.ColumnClause[Any]]] = {
        "games": [sa.column("id", sa.BigInteger)],
        "challenges": [sa.column("id", sa.BigInteger)],
        "race_cards": [sa.column("race_id", sa.BigInteger)],
        "dailies": [sa.column("day", sa.Date), sa.column("daily", sa.Text)],
        "stock": [sa.column("rules"), sa.column("difficulty"), sa.column("number")],
    }
    for name, keys in keys_of.items():
        table = sa.table(name, *keys, sa.column("rating", sa.Text))
        is_rated = table.c.rating.contains('"difficulty":')
        _rewrite(table, [key.name for key in keys], is_rated, numbered)


def _number_the_levels_of_races() -> None:
    op.add_column("races", sa.Column("level", sa.Integer))
    races = sa.table("races", sa.column("level"), sa.column("difficulty"))
    op.execute(races.update().values(level=sa.case(_LEVELS, value=races.c.difficulty)))
    op.drop_column("races", "difficulty")


def _give_the_stock_ids_and_levels() -> None:
    """A deal that has no number had a random one, as its key."""
    rows = op.get_bind().execute(sa.text("SELECT * FROM stock")).all()
    op.drop_table("stock")
    stock = op.create_table(
        "stock",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("rules", sa.Text, nullable=False),
        sa.Column("level", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer),
        sa.Column("cards", sa.Text),
        sa.Column("rating", sa.Text, nullable=False),
    )
    for id_, row in enumerate(rows, 1):
        level, number = _LEVELS[row.difficulty], None if row.cards else row.number
        op.execute(stock.insert().values((id_, row.rules, level, number, row.cards, row.rating)))


def _store_where_games_came_from() -> None:
    """A solo game at the cards of its owner's earlier race or challenge is a retry of that."""
    imported = sa.Column("imported", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("games", imported)
    op.add_column("games", sa.Column("daily", sa.Text))
    op.execute("UPDATE games SET daily = rules WHERE day IS NOT NULL")
    is_made = " OR ".join(f"""rating LIKE '%"level"\\:{level}}}'""" for level in range(1, 7))
    op.execute(f"UPDATE games SET daily = 'gentle' WHERE daily = 'winery' AND ({is_made})")
    op.execute(
        "UPDATE games SET imported = true WHERE mode = 'solo' AND number IS NULL AND day IS NULL "
        f"AND (rating IS NULL OR NOT ({is_made})) AND NOT EXISTS ("
        "SELECT 1 FROM games AS earlier WHERE earlier.owner_id = games.owner_id "
        "AND earlier.id < games.id AND earlier.mode IN ('race', 'challenge') "
        "AND earlier.rules = games.rules AND earlier.deal = games.deal)"
    )


def _move_answers_out_of_ratings() -> None:
    columns = (sa.column(name, sa.Text) for name in ("mode", "rating", "state"))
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
    cards = (sa.column(name, sa.Text) for name in ("deal", "rating"))
    race_cards = sa.table("race_cards", sa.column("race_id", sa.BigInteger), *cards)
    op.bulk_insert(race_cards, list(rows.values()))


def _give_posts_a_kind_and_a_follow_up_flag() -> None:
    """Rename `posts.mode`, and move the flag that ended a follow-up's token into a column."""
    op.execute("ALTER TABLE posts RENAME COLUMN mode TO kind")
    flag = sa.Column("is_follow_up", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("posts", flag)
    op.execute(
        "UPDATE posts SET is_follow_up = true, token = replace(token, '/follow-up', '') "
        "WHERE token LIKE '%/follow-up'"
    )


def _flag_the_challenges_of_teams() -> None:
    """Move the fact that a shared game was posted out of the ending of the poster's name."""
    flag = sa.Column("by_team", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("challenges", flag)
    is_team = "arrival = 0 AND name LIKE '%\n+' AND event_id IN (SELECT id FROM challenges)"
    teams = f"SELECT event_id FROM entrants WHERE {is_team}"
    op.execute(f"UPDATE challenges SET by_team = true WHERE id IN ({teams})")
    op.execute(f"UPDATE entrants SET name = replace(name, '\n+', '') WHERE {is_team}")


def _name_the_fingerprints() -> None:
    op.rename_table("spent_attempts", "fingerprints")
    op.alter_column("fingerprints", "mark", new_column_name="digest")
