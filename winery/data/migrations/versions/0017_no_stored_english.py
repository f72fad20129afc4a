"""Rulings, forgotten names, teams' names and lessons no longer store English."""

import json
import re
from datetime import date

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_BATCH = 2000
_ON_A_RESULT = re.compile(r"(voided|restored) (\w+), (\d+) (\w+) (\d+)")
"""As in `voided Winery, 3 March 2026`. Each daily's id is its name in small letters."""
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def upgrade() -> None:
    op.add_column("rulings", sa.Column("rules", sa.Text))
    op.add_column("rulings", sa.Column("day", sa.Date))
    _split_rulings()
    op.execute("UPDATE rulings SET what = 'let-back-in' WHERE what = 'let back in'")
    op.execute("UPDATE members SET name = '' WHERE name = 'Former player'")
    _drop_remarks()
    _mark_teams()


def _split_rulings() -> None:
    connection = op.get_bind()
    rulings = sa.table("rulings", sa.column("what"), sa.column("rules"), sa.column("day", sa.Date))
    for text in connection.scalars(sa.select(rulings.c.what).distinct()).all():
        if found := _ON_A_RESULT.fullmatch(text):
            what, name, day, month, year = found.groups()
            when = date(int(year), _MONTHS.index(month[:3]) + 1, int(day))
            same = rulings.update().filter_by(what=text)
            connection.execute(same.values(what=what, rules=name.lower(), day=when))


def _mark_teams() -> None:
    """The first entrant of a challenge made from a shared game."""
    entrants = sa.table(
        "entrants", sa.column("name", sa.Text), sa.column("arrival"), sa.column("event_id")
    )
    challenges, name = sa.table("challenges", sa.column("id")), entrants.c.name
    posters = entrants.update().filter_by(arrival=0)
    posters = posters.where(
        entrants.c.event_id.in_(sa.select(challenges.c.id)), name.like("% and friends")
    )
    op.execute(posters.values(name=sa.func.replace(name, " and friends", "\n+")))


def _drop_remarks() -> None:
    """A batch at a time, so that a large table fits a small host's memory."""
    connection, last = op.get_bind(), -1
    games = sa.table("games", sa.column("id", sa.BigInteger), sa.column("mode"), sa.column("state"))
    lessons = sa.select(games.c.id, games.c.state).filter_by(mode="lesson").order_by(games.c.id)
    while rows := connection.execute(lessons.where(games.c.id > last).limit(_BATCH)).all():
        for game in rows:
            kept = {key: value for key, value in json.loads(game.state).items() if key != "remark"}
            state = json.dumps(kept, separators=(",", ":"))
            connection.execute(games.update().filter_by(id=game.id).values(state=state))
        last = rows[-1].id
