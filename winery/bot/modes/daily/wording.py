"""Phrases that several of the dailies' screens share."""

from winery.bot.display import markup
from winery.words import tr, tr_count


def points(count: int) -> str:
    return tr_count("{count} point", "{count} points", count)


def undos(count: int) -> str:
    return tr_count("{count} undo", "{count} undos", count)


def player_name(name: str, *, own: bool) -> str:
    """In a row of a table."""
    return tr("**{name}** (you)", name=markup.name(name)) if own else markup.name(name)
