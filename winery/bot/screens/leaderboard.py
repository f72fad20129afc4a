"""A page of a leaderboard."""

from datetime import date

from discord import ButtonStyle, SelectOption

from winery.bot import markup
from winery.bot.controls import Act, Button, Control, Row
from winery.bot.screen import Screen, Where
from winery.engine.rules import Rules
from winery.engine.text import counted
from winery.play.club import Caller
from winery.play.daily.deals import DAILY_GAMES
from winery.play.daily.standings import Entry, Page, Period

SERVER, GLOBAL = SCOPES = ("server", "global")
_PERIODS = dict(zip(Period, ("Today", "This week", "This month", "All time"), strict=True))
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_button(rules: Rules) -> Button:
    return Control(Act.LEADERBOARD, detail=f"{rules.id} today - 1").button("Leaderboard")


def play_button(rules: Rules, label: str | None = None) -> Button:
    control = Control(Act.DAILY, detail=rules.id)
    return control.button(label or f"Today's {rules.name}", ButtonStyle.success)


def place(rank: int) -> str:
    return _MEDALS.get(rank, f"`#{rank}`")


def entry_line(entry: Entry, *, own: bool = False) -> str:
    result = entry.result
    if result is None:
        figures = counted(entry.score, "point")
    elif result.won:
        undos = result.undos and counted(result.undos, "undo")
        time = "assisted" if result.assisted else markup.duration(result.seconds)
        figures = markup.facts(counted(result.moves, "move"), undos, time)
    else:
        figures = f"{result.cards_home} home"
    name = markup.name(entry.name or "Anonymous")
    return f"{place(entry.rank)} {f'**{name}** (you)' if own else name} · {figures}"


def leaderboard_screen(
    caller: Caller, rules: Rules, period: Period, scope: str, day: date, page: Page, where: Where
) -> Screen:
    def view(slot: str, game: Rules = rules, within: str = scope, number: int = 1) -> Control:
        """The slot only tells apart two buttons that lead to the same view."""
        return Control(
            Act.LEADERBOARD, caller.id, 0, f"{game.id} {period} {within} {number} {slot}"
        )

    first = period.span(day)[0]
    date_ = f"{first.day} {first:%b}"
    when = {Period.TODAY: date_, Period.ALL: "All time"}.get(period, f"Since {date_}")
    among = "this server" if scope == SERVER else "everyone"
    lines = [
        f"## {rules.name} leaderboard",
        f"-# {when} · {among} · {counted(page.players, 'player')}",
    ]
    lines += [entry_line(entry, own=entry == page.own) for entry in page.entries]
    if not page.entries:
        lines.append("Nobody has played yet. The top spot is free.")
    elif page.own is None:
        lines.append("-# You are not on this board yet.")
    elif page.own not in page.entries:
        lines += ["⋯", entry_line(page.own, own=True)]
    periods = (
        SelectOption(label=label, value=f"{rules.id} {one} {scope} 1", default=one is period)
        for one, label in _PERIODS.items()
    )
    switches = [view("game", game).button(game.name) for game in DAILY_GAMES if game != rules]
    if caller.server_id:
        other = GLOBAL if scope == SERVER else SERVER
        switches.append(view("scope", within=other).button(other.capitalize()))
    play = play_button(rules, "Play today's")
    controls = [view("period").menu("Period", periods), Row(*switches, play)]
    if page.pages > 1:
        back = view("back", number=page.number - 1).button("Previous", enabled=page.number > 1)
        here = view("here").button(f"{page.number} / {page.pages}", enabled=False)
        on = view("on", number=page.number + 1).button("Next", enabled=page.number < page.pages)
        controls.insert(0, Row(back, here, on))
    return Screen(["\n".join(lines), *controls], where)
