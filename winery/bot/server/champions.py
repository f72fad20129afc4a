"""Announcing a week's and a month's titles, giving the champion's role, and the hall of fame."""

from datetime import date
from functools import partial
from itertools import groupby

import discord
from discord import SelectOption

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, UnknownControl, rows
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.game.review import replay
from winery.bot.modes.daily import parts
from winery.bot.modes.daily.parts import entry_line, leaderboard_button, play_button
from winery.bot.outbox import failures
from winery.bot.outbox.posts import draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.bot.server.access import has_moderator_powers
from winery.bot.server.day_post import post_in_server
from winery.data.modes.daily import DAILIES, Entry
from winery.data.server.champions import Honour, Mention, Standing
from winery.engine.errors import Refusal
from winery.play.calendar.days import Period, last_closed_everywhere
from winery.play.calendar.typed_times import format_day, read_day
from winery.play.modes.daily.attempts import find_daily
from winery.play.modes.daily.compare import podium_game
from winery.play.modes.daily.standings import leaderboard
from winery.play.players.settings import preferences, servers_language
from winery.play.posts import CHAMPIONS
from winery.play.runtime.services import Services
from winery.play.server import champions
from winery.play.server.champions import AnnounceChampions, Announcement, SetRole
from winery.play.server.settings import change_server
from winery.render.podium import PodiumEntry, draw_podium
from winery.words import all_of, say, speaking, tr, tr_count, written_date

_IN_THE_HALL = 1000
_ON_A_PAGE = 10
_ROOM = 3900
_MOST_LINES = 10
_MOST_NAMED = 3


@delivers(AnnounceChampions, cost=4)  # Drawing a podium takes the time of a few requests.
async def announce_champions(delivery: Delivery, send: AnnounceChampions) -> None:
    if news := await champions.prepare_announcement(delivery.services, send):
        await post_in_server(delivery, news.post, news.server, partial(_announcement, news))


@draws_post(CHAMPIONS)
async def current_announcement(services: Services, post_id: int) -> Screen:
    return _announcement(await champions.read_announcement(services, post_id))


@control(Act.HALL_OF_FAME, enrols=True)
async def hall_of_fame(request: Request) -> Screen:
    services, caller = request.services, request.caller
    if not caller.server_id:
        raise Refusal(tr("Champions are crowned in servers, and this is not one."))
    skip = request.number if request.chosen else 0
    hall = (await champions.hall_of_fame(services, caller.server_id, _IN_THE_HALL))[skip:]
    lines = list(map(_hall_line, hall[:_ON_A_PAGE]))
    empty = tr("No champion yet. Once a manager has run `/winery setup`, each week has one.")
    shown: list[Part] = ["\n".join(["## " + tr("Champions"), *(lines or [empty])])]
    day, games = last_closed_everywhere(services.now()), []
    nameless = tr("Former player")
    for daily in DAILIES.values():
        page = await leaderboard(services, caller, daily, Period.TODAY, day, caller.server_id)
        games += [
            SelectOption(
                label=f"{markup.place(one.rank)} {say(daily.name)}: {one.name or nameless}",
                value=f"{daily.id} {day} {n}",
            )
            for n, one in enumerate(page.entries[:3])
            if one.has_won
        ]
    if games:
        watch = tr("Watch the best of {day}", day=written_date(day, "d MMMM"))
        shown.append(Control(Act.PODIUM_GAME).menu(watch, games))
    earlier = Control(Act.HALL_OF_FAME, detail=str(skip + _ON_A_PAGE)).button(tr("Earlier"))
    buttons = rows(leaderboard_button(None, "week"), *[earlier] * (len(hall) > _ON_A_PAGE))
    return Screen([*shown, *buttons], Where.ASIDE if skip else Where.PRIVATE)


@control(Act.PODIUM_GAME)
async def watch_podium_game(request: Request) -> Screen:
    services, caller = request.services, request.caller
    match request.chosen.split():
        case [game, when, "0" | "1" | "2" as place]:
            daily, day = find_daily(game), read_day(when, services.now().date())
            entry, seat = await podium_game(
                services, caller, daily, day, caller.server_id or 0, int(place)
            )
            viewer = await preferences(services, caller)
            shown = replay(seat.game.history, tr("a game from the podium"), viewer)
            text = f"**{daily.title}, {format_day(day)}**\n{entry_line(entry)}"
            return Screen([text, shown, *rows(play_button(daily), parts.champions_button())])
    raise UnknownControl


def _hall_line(one: Standing) -> str:
    name, when = markup.name(one.name), _period(one.period, one.first_day)
    if one.rise:
        rise = one.handicap and f"+{markup.points(one.rise)}"
        return f"{_rising_star(name)}\n-# {markup.dotted(when, rise)}"
    crown = "👑" if one.period == Period.MONTH else "🏆"
    return f"{crown} {name}\n-# {when} · {markup.points(one.points)}"


def _rising_star(names: str) -> str:
    # Translators: A weekly title, for whoever most beat their own recent weeks.
    return "🌟 " + tr("Rising star: {names}", names=names)


def _period(period: str, first: date) -> str:
    if period == Period.MONTH:
        return written_date(first, "MMMM y")
    return tr("Week of {day}", day=written_date(first, "d MMMM"))


def _announcement(news: Announcement) -> Screen:
    """Draw it, with no podium if it names nobody there."""
    when = _period(news.period, news.first_day)
    podium = [one for one in news.mentions if one.honour == Honour.PODIUM]
    shown = _podium_parts(news, podium, when) if podium else [f"## 🏆 {when}"]
    buttons = [play_button(), parts.champions_button()]
    if stars := [one for one in news.mentions if one.honour == Honour.RISING_STAR]:
        title = _rising_star(all_of(markup.name(one.name) for one in stars))
        if rise := stars[0].rise:
            title += "\n-# " + tr_count(
                "{count} point up on their recent weeks",
                "{count} points up on their recent weeks",
                rise,
            )
        shown.append(title)
    if in_divisions := [one for one in news.mentions if one.honour == Honour.DIVISION]:
        shown.append(_division_results(in_divisions, _ROOM - len(str(shown[0]))))
        buttons.insert(1, parts.division_button())
    return Screen([*shown, *rows(*buttons)], Where.PUBLIC)


def _division_results(mentions: list[Mention], room: int) -> str:
    lines = []
    for number, group in groupby(mentions, lambda one: one.division):
        named = {one: markup.name(one.name) for one in group}
        line = "**" + tr("Division {number}", number=number) + "**"
        if winners := [one for one in named if one.is_winner]:
            first = "🥇 " + all_of(named[one] for one in winners)
            line = markup.dotted(line, first, markup.points(winners[0].score))
        if moving_up := [named[one] for one in named if one.moves_up]:
            line += "\n-# ⬆️ " + tr("Moving up: {names}", names=all_of(moving_up))
        if (room := room - len(line) - 1) < 0:
            lines.append("-# " + tr("The rest are under My division."))
            break
        lines.append(line)
    return "\n".join(lines)


def _podium_parts(news: Announcement, podium: list[Mention], when: str) -> list[Part]:
    podium = sorted(podium, key=lambda one: (one.rank, -one.player_id))  # As on the leaderboard.
    winners = [markup.name(one.name) for one in podium if one.is_winner]
    entries = [Entry(one.rank, one.player_id, one.name, one.score) for one in podium]
    lines = [
        f"## 🏆 {_headline(news.period, winners) if winners else tr('Champions')}",
        f"-# {when}",
        *map(entry_line, entries[:_MOST_LINES]),
    ]
    if rest := [markup.name(one.name) for one in podium[_MOST_LINES:]]:
        names = markup.names_that_fit(rest, _ROOM // 2)
        lines.append("-# " + tr("Also on the podium: {names}", names=names))
    places = [PodiumEntry(one.rank, one.name, markup.points(one.score)) for one in podium]
    picture = Picture(
        f"podium-{news.server.id:x}-{news.period.key(news.first_day)}.png",
        partial(draw_podium, tr("Champions"), when, places),
        tr("A podium. {period}.", period=when),
        lambda: "-# " + tr("Well played, everyone."),
    )
    return ["\n".join(lines), picture]


def _headline(period: Period, winners: list[str]) -> str:
    count, names = len(winners), all_of(winners)
    if period == Period.MONTH:
        if count == 1:
            return tr("{name} wins the month!", name=names)
        if count <= _MOST_NAMED:
            return tr("{names} share the month!", names=names)
        return tr_count(
            "{count} player shares the month!", "{count} players share the month!", count
        )
    if count == 1:
        return tr("{name} wins the week!", name=names)
    if count <= _MOST_NAMED:
        return tr("{names} share the week!", names=names)
    return tr_count("{count} player shares the week!", "{count} players share the week!", count)


@delivers(SetRole, cost=3)
async def set_role(delivery: Delivery, send: SetRole) -> None:
    """Give or take the champion's role. One that has gained a moderator's powers is not given."""
    services = delivery.services
    is_champion = await champions.should_hold_role(services, send)
    try:
        guild = await delivery.client.fetch_guild(send.server_id, with_counts=False)
        holds = is_champion and not has_moderator_powers(guild.get_role(send.role_id))
        with speaking(await servers_language(services, send.server_id)):
            holds &= await _move_role(guild, send, holds=holds)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await change_server(services, send.server_id, role_refused=True)
        raise
    if is_champion and not holds:  # It is not tried again until a manager has opened set-up.
        await change_server(services, send.server_id, role_refused=True)
    await champions.record_role(services, send, holds=holds)


async def _move_role(guild: discord.Guild, send: SetRole, *, holds: bool) -> bool:
    """Return False if the role has been deleted. Someone who has left needs no change."""
    try:
        member = await guild.fetch_member(send.player_id)
        change = member.add_roles if holds else member.remove_roles
        # Translators: The reason for giving or taking a role, in the server's audit log.
        await change(discord.Object(send.role_id), reason=tr("Winery's champion of the week"))
    except discord.NotFound as error:
        return error.code != failures.UNKNOWN_ROLE
    return True
