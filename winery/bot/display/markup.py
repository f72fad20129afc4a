"""Putting text into Discord's markdown."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from winery.data.players.record import Rivalry
from winery.engine.errors import Refusal
from winery.words import tr, tr_count

_MARKDOWN_SYNTAX = re.compile(r"[\\*_~`|\[\]<]|(?<!\w)[#>-]|(?<=\S)[.:](?=[^\s\d])|(?<!\S):(?=\S)")
_BIDI_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def escape(text: str) -> str:
    """Make text show as it was written, with no formatting, link, emoji code or mention."""
    inert = _BIDI_CONTROLS.sub("", text).replace("@", "@\u200b")
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", inert)


def name(text: str) -> str:
    """Escape a person's name. One that runs right to left is kept from reordering its line."""
    if not text:
        return tr("Former player")
    shown = escape(" ".join(text.split()))
    right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL") for char in shown)
    return f"\u2068{shown}\u2069" if right_to_left else shown


def block(text: str) -> str:
    return f"```\n{text.replace('`', '').strip()}\n```"


def cards(text: str) -> str:
    """Format as inline code, since in plain text Discord turns black suits into dark emoji."""
    return f"`{text}`"


def with_cards(sentence: str) -> str:
    """Format each card in the text as `cards` does. The text must already be escaped."""
    return re.sub("(?:(?:10|[2-9AJQK])?[♣♦♥♠])+", lambda card: cards(card[0]), sentence)


def refusal(error: Refusal) -> str:
    return with_cards(escape(error.words))


def dotted(*some: object) -> str:
    """Join as `a · b · c`, leaving out whatever is empty or false."""
    return " · ".join(str(fact) for fact in some if fact)


def cards_home(count: int) -> str:
    return tr_count("{count} card home", "{count} cards home", count)


def points(count: int) -> str:
    return tr_count("{count} point", "{count} points", count)


def moves(count: int) -> str:
    return tr_count("{count} move", "{count} moves", count)


def undos(count: int) -> str:
    return tr_count("{count} undo", "{count} undos", count)


def won_in(moves: int, par: int | None) -> str:
    if not par:
        return tr_count("Won in {count} move", "Won in {count} moves", moves)
    if moves == par:
        return tr_count(
            "Won in {count} move, right on par", "Won in {count} moves, right on par", moves
        )
    if moves > par:
        return tr_count(
            "Won in {count} move, {difference} over par",
            "Won in {count} moves, {difference} over par",
            moves,
            difference=moves - par,
        )
    return tr_count(
        "Won in {count} move, {difference} under par",
        "Won in {count} moves, {difference} under par",
        moves,
        difference=par - moves,
    )


def duration(seconds: float) -> str:
    """Write as `45 s`, `6 min 12 s` or `2 h 5 min`."""
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return tr("{hours} h {minutes} min", hours=hours, minutes=minutes)
    if minutes:
        return tr("{minutes} min {seconds} s", minutes=minutes, seconds=seconds)
    return tr("{seconds} s", seconds=seconds)


def place(rank: int, *, medal: bool = True) -> str:
    return "🥇🥈🥉"[rank - 1] if medal and rank <= 3 else f"`#{rank}`"


def names_that_fit(names: Sequence[str], room: int) -> str:
    """List as many names as fit in this many characters, and count the rest."""
    lengths = accumulate(len(name) + 2 for name in names)
    shown = names[: sum(length <= room for length in lengths)]
    rest = len(names) - len(shown)
    if not rest:
        return ", ".join(shown)
    return tr("{names} and {count} more", count=rest, names=", ".join(shown))


def rivalry(record: Rivalry, player: str, rival: str) -> list[str]:
    """Return the lines of two players' record against each other, or none if they have none."""
    score = f"⚔️ {name(player)} **{record.won}–{record.lost}** {name(rival)}"
    drawn = record.drawn and tr_count("{count} tie", "{count} ties", record.drawn)
    counted = tr("In duels, races and past dailies")
    return [score, f"-# {dotted(counted, drawn)}"] if any(record) else []
