"""Facts that were hidden in other fields get fields of their own, and levels become numbers."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy import Integer, Text

from winery.data.columns import BOARD_TEXT, MOVE_TEXT, flag, key, optional, required
from winery.data.migrations.steps import add_columns, rewrite, run

revision = "0020"
down_revision = "0019"

_DIFFICULTIES = ("gentle", "2", "3", "4", "5", "6", "easy", "medium", "hard", "expert")
_LEVELS = {difficulty: level for level, difficulty in enumerate(_DIFFICULTIES, 1)}


def upgrade() -> None:
    for table in ("dailies", "results", "standings", "voided", "milestones", "rulings"):
        op.alter_column(table, "rules", new_column_name="daily")
    op.rename_table("spent_attempts", "fingerprints")
    op.alter_column("fingerprints", "mark", new_column_name="digest")
    _number_the_levels()
    _give_the_stock_ids_and_levels()
    _store_where_games_came_from()
    _move_answers_out_of_ratings()
    _give_sprint_puzzles_a_row_each()
    _store_the_deals_of_old_races()
    _give_posts_a_kind_and_a_follow_up_flag()
    _flag_the_challenges_of_teams()


def _number_the_levels() -> None:
    def numbered(row: Any) -> dict[str, Any]:
        head, difficulty = re.split(r'"difficulty": ?', row.rating)
        level = _LEVELS.get(difficulty.strip('"}'), "null")
        return {"rating": f'{head}"level":{level}}}'}

    for table in ("games", "challenges", "race_cards", "dailies", "stock"):
        rewrite(table, ["rating"], numbered, where="""rating LIKE '%"difficulty"%'""")
    add_columns("races", optional("level", Integer))
    races = sa.table("races", sa.column("level"), sa.column("difficulty"))
    op.execute(races.update().values(level=sa.case(_LEVELS, value=races.c.difficulty)))
    op.drop_column("races", "difficulty")


def _give_the_stock_ids_and_levels() -> None:
    """A deal that has no number had a random one, as its key."""
    rows = run("SELECT * FROM stock").all()
    op.drop_table("stock")
    stock = op.create_table(
        "stock",
        key("id"),
        required("rules", Text),
        required("level", Integer),
        optional("number", Integer),
        optional("cards", Text),
        required("rating", Text),
    )
    for id_, row in enumerate(rows, 1):
        level, number = _LEVELS[row.difficulty], None if row.cards else row.number
        op.execute(stock.insert().values((id_, row.rules, level, number, row.cards, row.rating)))


def _store_where_games_came_from() -> None:
    """A solo game at the cards of its owner's earlier race or challenge is a retry of that."""
    add_columns("games", flag("imported"), optional("daily", Text))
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
    def moved(row: Any) -> dict[str, Any]:
        answer = json.loads(MOVE_TEXT.unpack(row.rating))["line"]
        state = json.loads(row.state) | {"answer": answer}
        return {"rating": None, "state": json.dumps(state, separators=(",", ":"))}

    is_puzzle = "mode IN ('puzzle', 'sprint', 'solo_sprint', 'second_chance')"
    rewrite("games", ["rating", "state"], moved, where=is_puzzle)


def _give_sprint_puzzles_a_row_each() -> None:
    puzzles = op.create_table(
        "race_puzzles", key("race_id"), key("number"), required("puzzle", Text)
    )
    sprints = run("SELECT race_id, puzzles FROM race_cards WHERE puzzles IS NOT NULL")
    for race_id, text in sprints.all():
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
    raced = run(
        "SELECT races.id, games.deal, games.rating FROM races "
        "JOIN entrants ON entrants.event_id = races.id JOIN games ON games.id = entrants.game_id "
        "WHERE races.stage = 'running' AND NOT races.sprint "
        "AND races.id NOT IN (SELECT race_id FROM race_cards)"
    )
    insert = "INSERT INTO race_cards (race_id, deal, rating) VALUES (:race, :deal, :rating)"
    for race, deal, rating in {row.id: row for row in raced}.values():
        run(insert, race=race, deal=BOARD_TEXT.unpack(deal), rating=rating)


def _give_posts_a_kind_and_a_follow_up_flag() -> None:
    """Rename `posts.mode`, and move the flag that ended a follow-up's token into a column."""
    op.execute("ALTER TABLE posts RENAME COLUMN mode TO kind")
    add_columns("posts", flag("is_follow_up"))
    op.execute(
        "UPDATE posts SET is_follow_up = true, token = replace(token, '/follow-up', '') "
        "WHERE token LIKE '%/follow-up'"
    )


def _flag_the_challenges_of_teams() -> None:
    """Move the fact that a shared game was posted out of the ending of the poster's name."""
    add_columns("challenges", flag("by_team"))
    is_team = "arrival = 0 AND name LIKE '%\n+' AND event_id IN (SELECT id FROM challenges)"
    teams = f"SELECT event_id FROM entrants WHERE {is_team}"
    op.execute(f"UPDATE challenges SET by_team = true WHERE id IN ({teams})")
    op.execute(f"UPDATE entrants SET name = replace(name, '\n+', '') WHERE {is_team}")
