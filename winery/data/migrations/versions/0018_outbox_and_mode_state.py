"""One outbox, each mode's own state, levels, divisions, languages, and packed deals."""

import json
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Date, Index, Integer, Text

from winery.data.columns import BOARD_TEXT, counts, flag, key, optional, required
from winery.data.migrations.steps import add_columns, rewrite, run

revision = "0018"
down_revision = "0010"

_ON_A_RESULT = re.compile(r"(voided|restored) (\w+), (\d+) (\w+) (\d+)")
"""As in `voided Winery, 3 March 2026`. Each daily's id is its name in small letters."""
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DROPPED = {
    "games": ("event_id", "coop", "exercise", "closes_at"),
    "players": ("lessons", "best_run"),
    "servers": ("role_holders",),
    "races": ("call_at",),
    "posts": ("due_at",),
}


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _move_progress()
    _move_role_holders()
    _move_pending_sends()
    _replace_stored_english()
    op.execute(
        "UPDATE entrants SET solved = cards_home, cards_home = 0 "
        "WHERE event_id IN (SELECT id FROM races WHERE sprint)"
    )
    op.execute(
        "UPDATE challenges SET solution_shown = true WHERE deal IN ("
        "SELECT deal FROM games JOIN entrants ON entrants.game_id = games.id "
        "JOIN races ON races.id = entrants.event_id WHERE entrants.status = 'won' AND rounds = 1)"
    )
    _move_game_state_and_pack_deals()
    op.drop_index("races_by_call", "races")
    op.drop_index("posts_by_due", "posts")
    for table, columns in _DROPPED.items():
        for column in columns:
            op.drop_column(table, column)


def _add_columns() -> None:
    add_columns("games", required("state", Text, default="{}"))
    add_columns("players", optional("dm_channel_id", BigInteger), flag("privacy_settled"))
    add_columns("players", optional("seen_language", Text), optional("language", Text))
    add_columns("entrants", required("solved", Integer, default="0"))
    add_columns("challenges", flag("solution_shown"))
    add_columns("races", flag("weekly"))
    add_columns("help_given", optional("first_at", BigInteger))
    add_columns("servers", optional("language", Text))
    add_columns("posts", optional("language", Text))
    add_columns("rulings", optional("rules", Text), optional("day", Date))
    op.create_index("games_by_start", "games", ["owner_id", "started_at"])
    op.create_index("games_by_number", "games", ["number"])


def _add_tables() -> None:
    op.create_table("role_holders", key("player_id"), key("server_id"), key("role_id"))
    op.create_table("mode_progress", key("player_id"), key("mode", Text), required("state", Text))
    op.create_table(
        "outbox",
        key("kind", Text),
        key("subject", Text),
        optional("player_id", BigInteger),
        *counts("priority", "tries"),
        required("due_at", BigInteger),
        optional("first_tried_at", BigInteger),
        optional("again_at", BigInteger),
        Index("outbox_by_due", "due_at"),
    )
    op.create_table(
        "race_nights",
        key("server_id"),
        required("race_id", BigInteger),
        required("zone", Text),
        *counts("minute_of_week"),
        required("planned_at", BigInteger),
        required("opened_at", BigInteger),
        flag("posted"),
    )
    op.create_table(
        "open_days", key("player_id"), required("day", Date), required("ends_at", BigInteger)
    )
    op.create_table("short_days", key("player_id"), key("day", Date))
    op.create_table(
        "levels",
        key("player_id"),
        key("rules", Text),
        *counts("level", "wins"),
        required("game_id", BigInteger),
    )
    op.create_table(
        "division_weeks", key("server_id"), key("monday", Date), optional("drawn_at", BigInteger)
    )
    op.create_table(
        "division_places",
        key("player_id"),
        key("server_id"),
        key("monday", Date),
        *counts("division", "strength"),
        Index("places_by_division", "server_id", "monday", "division"),
    )
    op.create_table(
        "milestones",
        key("player_id"),
        key("day", Date),
        key("rules", Text),
        required("kind", Text),
        *counts("amount"),
    )
    op.create_table(
        "reviews", key("player_id"), key("game_id"), *counts("revision"), required("finding", Text)
    )
    op.create_table("second_chances", key("player_id"), key("game_id"), optional("finding", Text))


def _move_progress() -> None:
    for player in run("SELECT id, lessons, best_run FROM players").all():
        if player.lessons:
            _save_progress(player.id, "lesson", done=player.lessons.split())
        last = run(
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
    run(sql, player=player, mode=mode, state=_as_json(state))


def _move_game_state_and_pack_deals() -> None:
    """Queries compare deals, so each is packed. Moves can be read as they are, and are left."""

    def moved(game: Any) -> dict[str, str]:
        mode, state = _state_of(game)
        return {"mode": mode, "state": _as_json(state), "deal": BOARD_TEXT.pack(game.deal)}

    rewrite("games", ["mode", "day", "deal", *_DROPPED["games"]], moved)
    op.execute("UPDATE games SET day = NULL WHERE mode = 'puzzle'")
    op.execute(
        "UPDATE posts SET mode = 'vote' WHERE id IN (SELECT id FROM games WHERE mode = 'vote')"
    )


def _state_of(game: Any) -> tuple[str, dict[str, Any]]:
    state = json.loads(game.coop or game.exercise or "{}")
    match game.mode:
        case "solo":
            state = {}
        case "daily":
            state = {"closes_at": _closing_time(game)}
        case "race":
            state = {"race_id": game.event_id}
        case "challenge":
            state = {"challenge_id": game.event_id}
        case "lesson":
            state = {"lesson_id": state["goal"]}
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


def _closing_time(game: Any) -> str:
    """A game from before time zones closes at 06:00 UTC on the next day."""
    if game.closes_at:
        return datetime.fromtimestamp(game.closes_at / 1000, UTC).isoformat()
    return datetime.combine(game.day + timedelta(1), time(6), UTC).isoformat()


def _move_role_holders() -> None:
    """Someone who has erased their data is not recorded, but the role is still taken back."""
    for server in run("SELECT id, role_holders FROM servers").all():
        for holder in server.role_holders.split():
            role, player = map(int, holder.split(":"))
            ids = {"player_id": player, "server_id": server.id, "role_id": role}
            if run("SELECT id FROM players WHERE id = :id", id=player).first():
                run("INSERT INTO role_holders VALUES (:player_id, :server_id, :role_id)", **ids)
            else:
                _queue("set role", **ids)


def _move_pending_sends() -> None:
    for post in run("SELECT id FROM posts WHERE due_at IS NOT NULL").all():
        _queue("edit post", post_id=post.id)
    for race in run("SELECT id FROM races WHERE call_at IS NOT NULL").all():
        for first in (0, 50):
            _queue("ping racers", race_id=race.id, first=first)
        sql = "SELECT player_id FROM entrants WHERE event_id = :race AND remote ORDER BY arrival"
        for player in run(f"{sql} LIMIT 25", race=race.id).scalars().all():
            _queue("call racer", player_id=player, race_id=race.id)


def _queue(kind: str, **subject: int) -> None:
    run(
        "INSERT INTO outbox (kind, subject, player_id, priority, tries, due_at) "
        "VALUES (:kind, :subject, :player, 0, 0, 0)",
        kind=kind,
        subject=_as_json(subject),
        player=subject.get("player_id"),
    )


def _replace_stored_english() -> None:
    """Rulings get fields, a forgotten name is empty, and a team's name gets an ending."""

    def split(ruling: Any) -> dict[str, object]:
        if not (found := _ON_A_RESULT.fullmatch(ruling.what)):
            return {"what": ruling.what.replace(" back ", "-back-"), "rules": None, "day": None}
        what, name, day, month, year = found.groups()
        when = date(int(year), _MONTHS.index(month[:3]) + 1, int(day))
        return {"what": what, "rules": name.lower(), "day": when}

    rewrite("rulings", ["what"], split)
    op.execute("UPDATE members SET name = '' WHERE name = 'Former player'")
    op.execute(
        "UPDATE entrants SET name = replace(name, ' and friends', '\n+') WHERE arrival = 0 "
        "AND event_id IN (SELECT id FROM challenges) AND name LIKE '% and friends'"
    )


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
