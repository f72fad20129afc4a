"""The set-up screen."""

from discord import ButtonStyle, ChannelType, SelectOption
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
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


_PAGES = {
    "channel": ("Channel", "Where the day's post and the champions go."),
    "zone": ("Time zone", "Also that of members who first played here and have chosen none."),
    "hour": ("Hour", "When the day's post goes up."),
    "ping": ("Ping", "A role to ping with the day's post."),
    "champion": ("Champion's role", "A role for each week's champion."),
    "boards": ("Game boards", "Whether games are public or private by default."),
}


async def setting_screen(request: Request, server: Server, page: str) -> Screen:
    """One setting, with a way back."""
    if page not in _PAGES:
        raise UnknownControl
    control = Control(Act.SET_UP, detail=page)
    buttons, menus = [Control(Act.SET_UP_PAGE).button("Back")], list[Part]()
    if page == "channel":
        kinds = ChannelType.text, ChannelType.news
        menus.append(Control(Act.RECAP_CHANNEL).channel_menu("Pick a channel", *kinds))
        if server.channel_id:
            buttons.append(Control(Act.RECAP_CHANNEL, detail="off").button("Turn off"))
    elif page == "zone":
        other = SelectOption(label="Another city…", value=ANOTHER_CITY)
        menus.append(control.menu("Pick the time zone", [*zone_options(request.club.now()), other]))
    elif page == "hour":
        hours = (
            SelectOption(label=f"Post at {n:02}:00", value=str(n), default=n == server.hour)
            for n in range(24)
        )
        menus.append(control.menu("Pick the hour", hours))
    elif page == "boards":
        boards = "public" if server.private else "private"
        buttons.append(Control(Act.SET_UP, detail=boards).button(f"Make boards {boards}"))
    else:
        role = server.ping_role if page == "ping" else server.champion_role
        if role and (await read_access(request, roles=True)).is_deleted(role):
            role = None
        menus.append(control.role_menu("Pick a role", role))
    title, meaning = _PAGES[page]
    return Screen([f"## {title}\n{meaning}", *menus, *rows(*buttons)], Where.ASIDE)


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
        f"**Ping** · {_role(ping)}",
        f"**Champion's role** · {_role(champion)}",
        f"**Game boards** · {'private by default' if server.private else 'public'}",
        f"**Race night** · {_race_night(night)}",
        *(f"⚠️ {problem}" for problem in problems),
    ]
    pages = (
        SelectOption(label=title, description=meaning, value=page)
        for page, (title, meaning) in _PAGES.items()
    )
    style = ButtonStyle.secondary if server.channel_id else ButtonStyle.success
    buttons = [
        Control(Act.RECAP_CHANNEL, detail="here").button("Use this channel", style),
        Control(Act.PANEL).button("Post a panel to pin"),
        *_race_night_buttons(night),
    ]
    menu = Control(Act.SET_UP_PAGE).menu("Change a setting", pages)
    return Screen(["\n".join(lines), menu, *rows(*buttons)], where)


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
