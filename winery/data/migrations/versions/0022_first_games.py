"""What a player's first games explain. Each step is one function."""

import json
from itertools import groupby
from typing import Any

from alembic import op
from sqlalchemy import Integer, Text

from winery.data.columns import MOVE_TEXT, counts, flag, key, optional, required
from winery.data.migrations.steps import add_columns, rewrite, run
from winery.engine.moves import count_moves

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    _remember_what_was_explained()
    _put_figures_in_columns()
    _mark_retries()
    _store_every_level()
    _name_each_honour()


def _remember_what_was_explained() -> None:
    """Whoever has won a game knows the buttons. Nobody has yet been told what a hint costs."""
    add_columns("players", required("explained", Text, default=""), optional("explained_on", Text))
    op.execute(
        "UPDATE players SET explained = 'green blue grey correction home run' "
        "WHERE id IN (SELECT owner_id FROM games WHERE status = 'won')"
    )


def _put_figures_in_columns() -> None:
    add_columns("games", required("moves", Integer, default="0"), optional("level", Integer))
    add_columns("games", optional("par", Integer))
    rewrite("games", ["turns", "rating"], _figures)


def _figures(game: Any) -> dict[str, int | None]:
    rating = json.loads(MOVE_TEXT.unpack(game.rating or "{}"))
    return {
        "moves": count_moves(MOVE_TEXT.unpack(game.turns)),
        "level": rating.get("level"),
        "par": count_moves(rating.get("line", "")) or None,
    }


def _mark_retries() -> None:
    """A first attempt stays the one that stats counted: the first with a move or with help."""
    add_columns("games", flag("is_retry"))
    op.create_index("games_by_deal", "games", ["deal", "owner_id"])
    op.execute("""
        UPDATE games SET is_retry = TRUE WHERE id IN (SELECT id FROM (
            SELECT id, min(CASE WHEN turns != '' OR undone != '' OR game_id IS NOT NULL THEN id END)
                OVER (PARTITION BY owner_id, rules, deal) AS first_id
            FROM games LEFT JOIN help_given ON player_id = owner_id AND game_id = id
        ) AS attempts WHERE id > first_id)
    """)


def _store_every_level() -> None:
    """Mark the games that were counted when left, and store the levels that a record implied."""
    add_columns("levels", optional("moved_from", Integer))
    add_columns("games", flag("was_left"))
    op.execute("""
        UPDATE games SET was_left = TRUE WHERE status = 'playing' AND revision >= 10
        AND state LIKE '%by_level%true%' AND id NOT IN (SELECT game_id FROM levels)
    """)
    records = run("""
        SELECT owner_id, rules, level, count(*),
            count(CASE WHEN status = 'won' AND NOT assisted AND NOT imported THEN 1 END)
        FROM games AS g WHERE mode IN ('solo', 'daily', 'race', 'challenge') AND level > 0
        AND (turns != '' OR undone != '') AND NOT is_retry
        AND NOT EXISTS (SELECT 1 FROM levels AS l WHERE player_id = owner_id AND l.rules = g.rules)
        GROUP BY owner_id, rules, level ORDER BY owner_id, rules
    """)
    insert = (
        "INSERT INTO levels (player_id, rules, level, wins, game_id) "
        "VALUES (:player, :rules, :level, 0, 0)"
    )
    for (player, rules), rows in groupby(records.all(), lambda row: row[:2]):
        level = _implied_level([tuple(row[2:]) for row in rows])
        run(insert, player=player, rules=rules, level=level)


def _implied_level(record: list[tuple[int, ...]]) -> int:
    """Return the level that a player was shown, given each level's games and unassisted wins."""

    def share_won(lowest: int) -> float:
        counts = [(played, won) for level, played, won in record if level >= lowest]
        return sum(won for _, won in counts) / (sum(played for played, _ in counts) + 1)

    return max(
        *(level for level in range(1, 11) if share_won(level) >= 0.6),
        min(1 + round(10 * share_won(7)), 6),
        2 if sum(won for *_, won in record) >= 2 else 1,
    )


def _name_each_honour() -> None:
    """Division 0 was the podium. Division -1 was the rising star, whose score was their rise."""
    op.create_table(
        "honours",
        key("post_id"),
        key("honour", Text),
        key("player_id"),
        *counts("rank", "score"),
        *(optional(name, Integer) for name in ("division", "rise")),
        *map(flag, ("is_winner", "moves_up")),
    )
    op.execute("""
        INSERT INTO honours SELECT a.post_id,
            CASE a.division WHEN 0 THEN 'podium' WHEN -1 THEN 'rising star' ELSE 'division' END,
            a.player_id, a.rank,
            CASE a.division WHEN -1 THEN coalesce(p.score, f.points, a.score) ELSE a.score END,
            CASE WHEN a.division > 0 THEN a.division END,
            CASE WHEN a.division = -1 AND a.score != coalesce(p.score, 0) THEN a.score END,
            a.is_winner, a.moves_up
        FROM announced AS a JOIN announcements AS n ON n.post_id = a.post_id
        LEFT JOIN announced AS p
            ON (p.post_id, p.player_id, p.division) = (a.post_id, a.player_id, 0)
        LEFT JOIN final_scores AS f ON (f.server_id, f.period, f.first_day, f.player_id)
            = (n.server_id, n.period, n.first_day, a.player_id)
    """)
    op.drop_table("announced")
    op.rename_table("honours", "announced")
    op.create_index("announced_by_player", "announced", ["player_id"])
