"""The set-up screen."""

from discord import ButtonStyle, ChannelType, SelectOption
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.display.zones import clock_in, zone_options
from winery.bot.modes.race import race_night_button
from winery.bot.server.setup import warnings
from winery.bot.server.setup.access import read_access
from winery.data.groups.races import Race
from winery.data.server.servers import Server
from winery.play.modes.race.nights import coming_race_night
from winery.play.server.settings import next_post_at
from winery.play.server.turnout import Turnout, recent_turnout

ANOTHER_CITY = "another"


async def setup_screen(request: Request, server: Server, where: Where) -> Screen:
    club, now = request.club, request.club.now()
    night = state.race if (state := await coming_race_night(club, server.id)) else None
    night_channel = night.channel_id if night else None
    has_roles = bool(server.ping_role or server.champion_role)
    access = await read_access(request, server.channel_id, night_channel, roles=has_roles)
    ping, champion = (
        None if access.is_deleted(role) else role
        for role in (server.ping_role, server.champion_role)
    )
    this_week, last_week = await recent_turnout(club, server)
    problems = [
        *warnings.channel_warnings(access, server, request.interaction.channel_id),
        *warnings.race_night_warnings(access, night_channel),
        *warnings.ping_warnings(access, server),
        *warnings.champion_warnings(access, server),
    ]
    post = "It is off. A channel is all it needs."
    if server.channel_id:
        when = format_dt(next_post_at(server, now), "R")
        post = f"It goes to <#{server.channel_id}>. The next is {when}."
    lines = [
        "## Set-up",
        f"**This week** · {_turnout(this_week)}",
        f"**Last week** · {_turnout(last_week)}",
        f"**The day's post and champions** · {post}",
        f"**Time zone** · {clock_in(server.zone or 'UTC', now)}",
        "-# Also that of members who first played here and have not chosen their own.",
        f"**Ping** · {_role(ping)}",
        f"**Champion's role** · {_role(champion)}",
        f"**Game boards** · {'private by default' if server.private else 'public'}",
        f"**Race night** · {_race_night(night)}",
        *(f"⚠️ {problem}" for problem in problems),
    ]
    hours = (
        SelectOption(label=f"Post at {n:02}:00", value=str(n), default=n == server.hour)
        for n in range(24)
    )
    zones = [*zone_options(now), SelectOption(label="Another city…", value=ANOTHER_CITY)]
    parts: list[Part] = [
        "\n".join(lines),
        Control(Act.RECAP_CHANNEL).channel_menu(
            "Pick a channel", ChannelType.text, ChannelType.news
        ),
        Control(Act.SET_UP, detail="zone").menu("Pick the time zone", zones),
        Control(Act.SET_UP, detail="hour").menu("Pick the hour", hours),
        Control(Act.SET_UP, detail="ping").role_menu("A role to ping each day", ping),
        Control(Act.SET_UP, detail="champion").role_menu("A role for the champion", champion),
    ]
    return Screen([*parts, *rows(*_buttons(server)), *rows(*_race_night_buttons(night))], where)


def _buttons(server: Server) -> list[Button]:
    boards = "public" if server.private else "private"
    return [
        Control(Act.RECAP_CHANNEL, detail="here").button("Use this channel", ButtonStyle.primary),
        Control(Act.RECAP_CHANNEL, detail="off").button(
            "Turn off", enabled=bool(server.channel_id)
        ),
        Control(Act.SET_UP, detail=boards).button(f"Make boards {boards}"),
        Control(Act.PANEL).button("Post a panel to pin"),
    ]


def _race_night_buttons(night: Race | None) -> list[Button]:
    if night is None:
        return [Control(Act.ASK_RACE_NIGHT).button("Start a race night")]
    return [race_night_button(), Control(Act.ASK_STOP_RACE_NIGHT).button("Stop race night")]


def _turnout(week: Turnout) -> str:
    if not week.played:
        return "nobody played"
    return f"{week.played} played: {week.new} new, {week.came_back} came back"


def _race_night(night: Race | None) -> str:
    if night is None:
        return "none"
    if night.starts_at or night.round > 1 or not night.scheduled_at:
        return f"It is on now in <#{night.channel_id}>."
    return f"Weekly in <#{night.channel_id}>. The next is {format_dt(night.scheduled_at, 'F')}."


def _role(role: int | None) -> str:
    return f"<@&{role}>" if role else "none"
