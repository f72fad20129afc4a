"""One outbox for all that is sent, and one place for each mode's own state."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_BATCH = 2000
_DROPPED = {
    "games": ("event_id", "coop", "exercise", "closes_at"),
    "players": ("lessons", "best_run"),
    "servers": ("role_holders",),
    "races": ("call_at",),
    "posts": ("due_at",),
}


def upgrade() -> None:
    _add_tables_and_columns()
    _move_progress()
    _move_game_state()
    _move_role_holders()
    _move_pending_sends()
    op.execute(
        "UPDATE entrants SET solved = cards_home, cards_home = 0 "
        "WHERE event_id IN (SELECT id FROM races WHERE sprint)"
    )
    op.execute(
        "UPDATE challenges SET solution_shown = true WHERE deal IN ("
        "SELECT deal FROM games JOIN entrants ON entrants.game_id = games.id "
        "JOIN races ON races.id = entrants.event_id WHERE entrants.status = 'won' AND rounds = 1)"
    )
    op.drop_index("races_by_call", "races")
    op.drop_index("posts_by_due", "posts")
    for table, columns in _DROPPED.items():
        for column in columns:
            op.drop_column(table, column)


def _add_tables_and_columns() -> None:
    def key(name: str) -> sa.Column[int]:
        return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)

    op.add_column("games", sa.Column("state", sa.Text, nullable=False, server_default="{}"))
    op.add_column("players", sa.Column("dm_channel_id", sa.BigInteger))
    op.add_column("entrants", sa.Column("solved", sa.Integer, nullable=False, server_default="0"))
    op.add_column(
        "challenges",
        sa.Column("solution_shown", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.create_table("role_holders", key("player_id"), key("server_id"), key("role_id"))
    op.create_table(
        "mode_progress",
        key("player_id"),
        sa.Column("mode", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
    )
    op.create_table(
        "outbox",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("player_id", sa.BigInteger),
        sa.Column("priority", sa.Integer, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", sa.BigInteger, nullable=False),
        sa.Column("first_tried_at", sa.BigInteger),
        sa.Column("again_at", sa.BigInteger),
    )
    op.create_index("outbox_by_due", "outbox", ["due_at"])


def _move_progress() -> None:
    for player in _rows("players", "lessons, best_run", "true"):
        if player.lessons:
            _save_progress(player.id, "lesson", done=player.lessons.split())
        last = _run(
            "SELECT id, exercise, rating, status, assisted FROM games WHERE owner_id = :player "
            "AND mode = 'puzzle' AND day IS NULL ORDER BY id DESC LIMIT 1",
            player=player.id,
        ).first()
        if last:
            solved = last.status == "solved" and not last.assisted
            _save_progress(
                player.id,
                "puzzle",
                run=0 if last.assisted else json.loads(last.exercise)["run"] + solved,
                best_run=player.best_run,
                taps=json.loads(last.rating)["line"].count(">") + solved,
                game_id=last.id,
            )
        elif player.best_run:
            _save_progress(player.id, "puzzle", best_run=player.best_run)


def _save_progress(player: int, mode: str, **state: object) -> None:
    sql = "INSERT INTO mode_progress VALUES (:player, :mode, :state)"
    _run(sql, player=player, mode=mode, state=_as_json(state))


def _move_game_state() -> None:
    for game in _rows("games", "mode, day, event_id, coop, exercise, closes_at", "mode <> 'solo'"):
        mode, state = _state_of(game)
        sql = "UPDATE games SET mode = :mode, state = :state WHERE id = :id"
        _run(sql, id=game.id, mode=mode, state=_as_json(state))
    op.execute("UPDATE games SET day = NULL WHERE mode = 'puzzle'")
    op.execute(
        "UPDATE posts SET mode = 'vote' WHERE id IN (SELECT id FROM games WHERE mode = 'vote')"
    )


def _state_of(game: sa.Row[*tuple[Any, ...]]) -> tuple[str, dict[str, Any]]:
    state = json.loads(game.coop or game.exercise or "{}")
    match game.mode:
        case "daily":
            state = {"closes_at": _closing_time(game)}
        case "race":
            state = {"race_id": game.event_id}
        case "challenge":
            state = {"challenge_id": game.event_id}
        case "lesson":
            state = {"lesson_id": state["goal"], "remark": state["remark"]}
        case "puzzle" if game.day:
            state = {"goal": state["goal"], "day": str(game.day), "closes_at": _closing_time(game)}
        case "puzzle":
            state = {"goal": state["goal"]}
        case "sprint":
            state = {"goal": state["goal"], "race_id": game.event_id, "index": state["run"]}
        case "coop" if state.pop("by_vote", False):
            return "vote", state
        case "coop":
            state = {name: state[name] for name in state if name not in ("round", "backers")}
    return game.mode, state


def _closing_time(game: sa.Row[*tuple[Any, ...]]) -> str:
    """A game from before time zones closes at 06:00 UTC on the next day."""
    if game.closes_at:
        return datetime.fromtimestamp(game.closes_at / 1000, UTC).isoformat()
    midnight = datetime.combine(datetime.fromisoformat(str(game.day)), time(), UTC)
    return (midnight + timedelta(hours=30)).isoformat()


def _move_role_holders() -> None:
    """Someone who has erased their data is not recorded, but the role is still taken back."""
    for server in _rows("servers", "role_holders", "role_holders <> ''"):
        for holder in server.role_holders.split():
            role, player = map(int, holder.split(":"))
            ids = {"player_id": player, "server_id": server.id, "role_id": role}
            if _run("SELECT id FROM players WHERE id = :id", id=player).first():
                _run("INSERT INTO role_holders VALUES (:player_id, :server_id, :role_id)", **ids)
            else:
                _queue("set role", **ids)


def _move_pending_sends() -> None:
    for post in _rows("posts", "due_at", "due_at IS NOT NULL"):
        _queue("edit post", post_id=post.id)
    for race in _rows("races", "call_at", "call_at IS NOT NULL"):
        for first in (0, 50):
            _queue("ping racers", race_id=race.id, first=first)
        sql = "SELECT player_id FROM entrants WHERE event_id = :race AND remote ORDER BY arrival"
        for player in _run(f"{sql} LIMIT 25", race=race.id).scalars().all():
            _queue("call racer", player_id=player, race_id=race.id)


def _queue(kind: str, **subject: int) -> None:
    _run(
        "INSERT INTO outbox (kind, subject, player_id, priority, tries, due_at) "
        "VALUES (:kind, :subject, :player, 0, 0, 0)",
        kind=kind,
        subject=_as_json(subject),
        player=subject.get("player_id"),
    )


def _rows(table: str, columns: str, condition: str) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """A batch at a time, so that a large table fits a small host's memory."""
    sql = f"SELECT id, {columns} FROM {table} WHERE {condition} AND id > :last ORDER BY id"
    last = -1
    while rows := _run(f"{sql} LIMIT {_BATCH}", last=last).all():
        yield from rows
        last = rows[-1].id


def _run(sql: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(sql), values)


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
