"""Announcing a week's and a month's champions, and the hall of fame."""

from datetime import date
from functools import partial
from itertools import accumulate

from discord import SelectOption

from winery.bot.board.replay import replay
from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.modes.daily.buttons import division_button, play_button
from winery.bot.modes.daily.leaderboard import entry_line, leaderboard_button
from winery.bot.sending.messages import post_screen
from winery.bot.sending.sender import Delivery, delivers
from winery.data.playing.dailies import DAILIES
from winery.engine.errors import Refusal
from winery.engine.text import counted, listed
from winery.play.calendar.dates import format_day, read_day
from winery.play.calendar.days import last_closed_everywhere
from winery.play.calendar.periods import Period
from winery.play.modes.daily.attempts import find_daily
from winery.play.modes.daily.standings import leaderboard, podium_game
from winery.play.players.settings import preferences
from winery.play.server import champions
from winery.play.server.champions import AnnounceChampions, PeriodResult
from winery.play.server.divisions.reports import DivisionResult
from winery.play.server.divisions.tables import DivisionEntry
from winery.render.podium import PodiumEntry, draw_podium

_IN_THE_HALL = 1000
_ON_A_PAGE = 10
_ROOM = 3900
_MOST_LINES = 10


@delivers(AnnounceChampions, cost=4)  # Drawing a podium takes the time of a few requests.
async def announce_champions(delivery: Delivery, send: AnnounceChampions) -> None:
    if crowning := await champions.result_to_announce(delivery.club, send):
        await post_screen(delivery, crowning.server.channel_id or 0, _announcement(crowning))


@control(Act.HALL_OF_FAME, enrols=True)
async def hall_of_fame(request: Request) -> Screen:
    club, caller = request.club, request.caller
    if not caller.server_id:
        raise Refusal("Champions are crowned in servers, and this is not one.")
    skip = request.number if request.chosen else 0
    hall = (await champions.hall_of_fame(club, caller.server_id, _IN_THE_HALL))[skip:]
    lines = [
        f"{'👑' if one.period == Period.MONTH else '🏆'} {markup.name(one.name)}\n"
        f"-# {_period(one.period, one.first_day)} · {counted(one.points, 'point')}"
        for one in hall[:_ON_A_PAGE]
    ]
    empty = "No champion yet. Once a manager has run `/winery setup`, each week has one."
    parts: list[Part] = ["\n".join(["## Champions", *(lines or [empty])])]
    day, games = last_closed_everywhere(club.now()), []
    for daily in DAILIES.values():
        page = await leaderboard(club, caller, daily, Period.TODAY, day, caller.server_id)
        games += [
            SelectOption(
                label=f"{markup.place(one.rank)} {daily.name}: {one.name}",
                value=f"{daily.id} {day} {n}",
            )
            for n, one in enumerate(page.entries[:3])
            if one.has_won
        ]
    if games:
        parts.append(Control(Act.PODIUM_GAME).menu(f"Watch the best of {day.day} {day:%B}", games))
    earlier = Control(Act.HALL_OF_FAME, detail=str(skip + _ON_A_PAGE)).button("Earlier")
    buttons = rows(leaderboard_button(None, "week"), *[earlier] * (len(hall) > _ON_A_PAGE))
    return Screen([*parts, *buttons], Where.ASIDE if skip else Where.PRIVATE)


@control(Act.PODIUM_GAME)
async def watch_podium_game(request: Request) -> Screen:
    club, caller = request.club, request.caller
    match request.chosen.split():
        case [game, when, "0" | "1" | "2" as place]:
            daily, day = find_daily(game), read_day(when, club.now().date())
            entry, seat = await podium_game(
                club, caller, daily, day, caller.server_id or 0, int(place)
            )
            shown = replay(
                seat.game.history, "a game from the podium", await preferences(club, caller)
            )
            text = f"**{daily.name} daily, {format_day(day)}**\n{entry_line(entry)}"
            return Screen([text, shown, *rows(play_button(daily), _hall_button())])
    raise UnknownControl


def _hall_button() -> Button:
    return Control(Act.HALL_OF_FAME).button("Champions")


def _period(period: str, first: date) -> str:
    return f"{first:%B %Y}" if period == Period.MONTH else f"Week of {first.day} {first:%B}"


def _announcement(crowning: PeriodResult) -> Screen:
    """A week in which only the gentle daily was won has divisions' winners, and no champion."""
    when = _period(crowning.period, crowning.first_day)
    parts = _podium_parts(crowning) if crowning.podium else [f"## 🏆 {when}"]
    buttons = [play_button(), _hall_button()]
    if crowning.divisions:
        parts.append(_division_results(crowning.divisions, _ROOM - len(str(parts[0]))))
        buttons.insert(1, division_button())
    return Screen([*parts, *rows(*buttons)], Where.PUBLIC)


def _division_results(results: list[DivisionResult], room: int) -> str:
    def names(entries: list[DivisionEntry]) -> str:
        return listed(markup.name(one.name) for one in entries)

    lines = []
    for one in results:
        line = f"**Division {one.number}**"
        if one.winners:
            line += f" · 🥇 {names(one.winners)} · {counted(one.winners[0].score, 'point')}"
        if one.moving_up:
            line += f"\n-# ⬆️ Moving up: {names(one.moving_up)}"
        lines.append(line)
    shown = _lines_that_fit(lines, room)
    if len(shown) < len(lines):
        shown.append("-# The rest are under My division.")
    return "\n".join(shown)


def _lines_that_fit(lines: list[str], room: int) -> list[str]:
    return lines[: sum(length <= room for length in accumulate(len(one) + 1 for one in lines))]


def _podium_parts(crowning: PeriodResult) -> list[Part]:
    podium, when = crowning.podium, _period(crowning.period, crowning.first_day)
    winners = [markup.name(one.name or "") for one in podium if one.rank == podium[0].rank]
    verb = "wins" if len(winners) == 1 else "share"
    who = listed(winners) if len(winners) <= 3 else counted(len(winners), "player")
    rest = [markup.name(one.name or "") for one in podium[_MOST_LINES:]]
    lines = [
        f"## 🏆 {who} {verb} the {crowning.period}!",
        f"-# {when} · both games",
        *map(entry_line, podium[:_MOST_LINES]),
        *[f"-# Also on the podium: {markup.names_that_fit(rest, _ROOM // 2)}"] * bool(rest),
    ]
    places = [PodiumEntry(one.rank, one.name or "", counted(one.score, "point")) for one in podium]
    picture = Picture(
        f"podium-{crowning.server.id:x}-{crowning.period.key(crowning.first_day)}.png",
        partial(draw_podium, "Champions", when, places),
        f"A podium. {when}.",
        lambda: "-# Well played, everyone.",
        slow=True,
    )
    return ["\n".join(lines), picture]
