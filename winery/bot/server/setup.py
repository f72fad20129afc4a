"""`/winery setup`: everything about a server, on one screen."""

from discord import (
    ButtonStyle,
    ChannelType,
    Forbidden,
    NotFound,
    Permissions,
    SelectOption,
    Thread,
    ui,
)
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Control, UnknownControl, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.display.zones import clock_in, zone_options
from winery.data.server.servers import Server
from winery.engine.errors import Refusal
from winery.play.calendar.zones import read_zone
from winery.play.server.settings import change_server, next_post_at, set_up

_MODERATOR_PERMISSIONS = Permissions.elevated() | Permissions(
    mention_everyone=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    manage_nicknames=True,
    manage_events=True,
    pin_messages=True,
    view_audit_log=True,
)
_NEEDED_TO_POST = "View Channel and Send Messages"
_ANOTHER_CITY = "another"
_PANEL = {
    "Play": Control(Act.COMMAND, detail="new"),
    "Daily": Control(Act.COMMAND, detail="daily"),
    "Puzzle": Control(Act.DAILY_PUZZLE),
    "Learn": Control(Act.COMMAND, detail="learn"),
}


@command("setup", "Set up the daily post, champions and more (needs Manage Server)")
async def show(request: Request) -> Screen:
    server = await change_server(request.club, _server(request))
    if server.role_refused:  # The manager may have fixed the permissions, so allow a retry.
        await change_server(request.club, server.id, role_refused=False)
    return _screen(request, server, Where.PRIVATE)


@control(Act.RECAP_CHANNEL)
async def choose_channel(request: Request) -> Screen:
    _server(request)
    channel = {"here": request.interaction.channel_id, "off": None}.get(request.chosen, 0)
    if channel == 0:
        channel = int(request.resolved("channels")["id"])
    if channel:
        await _check_channel(request, channel)
    return await _change(request, channel_id=channel, refused=False)


@control(Act.SET_UP)
async def change(request: Request) -> Screen | ui.Modal:
    _server(request)
    match request.control.detail, request.all_chosen:
        case "zone", [zone] if zone == _ANOTHER_CITY:
            hint = "A large city, or a name such as America/Toronto."
            return Control(Act.SERVER_ZONE).form(
                "This server's time zone", "Time zone", hint, "Toronto"
            )
        case "zone", [zone]:
            return await _change(request, zone=read_zone(zone))
        case "hour", [_] if request.number < 24:
            return await _change(request, hour=request.number)
        case "ping", chosen:
            return await _change(request, ping_role=_ping_role(request) if chosen else None)
        case "champion", chosen:
            role = await _champion_role(request) if chosen else None
            return await _change(request, champion_role=role, role_refused=False)
        case "private" | "public" as boards, _:
            return await _change(request, private=boards == "private")
    raise UnknownControl


@control(Act.SERVER_ZONE)
async def type_zone(request: Request) -> Screen:
    return await _change(request, zone=read_zone(request.typed))


@control(Act.PANEL)
async def post_panel(request: Request) -> Screen:
    """A reply to a press needs no permission. Pinning it is left to the manager."""
    request.managed_server("Setting up")
    text = "## 🍷 Winery solitaire\nA new deal and a puzzle every day. Never played? Press Learn."
    buttons = (one.button(label, ButtonStyle.success) for label, one in _PANEL.items())
    return Screen([text, *rows(*buttons)], Where.PUBLIC)


async def _change(request: Request, **changes: object) -> Screen:
    return _screen(request, await set_up(request.club, _server(request), **changes), Where.ASIDE)


def _server(request: Request) -> int:
    server_id = request.managed_server("Setting up")
    if not request.bot_is_present:
        raise Refusal("I am installed for you but not in this server, so I cannot post here.")
    return server_id


async def _check_channel(request: Request, channel: int) -> None:
    interaction = request.interaction
    try:
        # If only the commands are installed, this fails though the permissions below look right.
        await interaction.client.fetch_channel(channel)
    except Forbidden:
        raise Refusal(
            "I cannot see that channel. Give me View Channel there; if I am not in the member "
            "list, add me to the server with the host's invite link."
        ) from None
    if channel == interaction.channel_id:
        allowed = interaction.app_permissions
        if isinstance(interaction.channel, Thread):
            if not (allowed.view_channel and allowed.send_messages_in_threads):
                raise Refusal("I cannot post in this thread; give me Send Messages in Threads.")
            return
    elif bits := request.resolved("channels").get("app_permissions"):
        allowed = Permissions(int(bits))
    else:
        return
    if not (allowed.view_channel and allowed.send_messages):
        raise Refusal(
            f"I cannot post in that channel; give me {_NEEDED_TO_POST} there, or pick another."
        )


def _ping_role(request: Request) -> int:
    role = int(request.resolved("roles")["id"])
    if role == request.interaction.guild_id:
        raise Refusal("I never ping everyone; make a role that people can choose to have.")
    may_ping = request.resolved("roles").get("mentionable")
    if not (may_ping or request.interaction.app_permissions.mention_everyone):
        raise Refusal("I cannot ping that role; in its settings, allow anyone to mention it.")
    return role


async def _champion_role(request: Request) -> int:
    """Refuses a role with moderator permissions, or one that the caller may not give."""
    role = request.resolved("roles")
    if role.get("managed") or int(role["id"]) == request.interaction.guild_id:
        raise Refusal("That role cannot be given to anyone; make one just for champions.")
    if int(role["permissions"]) & _MODERATOR_PERMISSIONS.value:
        raise Refusal("That role has a moderator's powers; make one just for champions.")
    await _check_may_give(request, int(role["id"]))
    return int(role["id"])


async def _check_may_give(request: Request, role_id: int) -> None:
    """Apply Discord's own rule for who may give a role.

    An interaction has neither the positions of the caller's roles nor the server's owner, and its
    permissions are those of one channel, so the server is fetched.
    """
    try:
        guild = await request.interaction.client.fetch_guild(_server(request), with_counts=False)
        member = await guild.fetch_member(request.caller.id)
    except (Forbidden, NotFound):
        raise Refusal(
            "I cannot see this server's roles; add me to it with the host's invite link."
        ) from None
    if not member.guild_permissions.manage_roles:
        raise Refusal("Choosing a role to be given out needs the Manage Roles permission.")
    role = guild.get_role(role_id)
    if role is None or not (member.id == guild.owner_id or role < member.top_role):
        raise Refusal("That role is not below your own highest, so you cannot give it out.")


def _screen(request: Request, server: Server, where: Where) -> Screen:
    now = request.club.now()
    hours = (
        SelectOption(label=f"Post at {n:02}:00", value=str(n), default=n == server.hour)
        for n in range(24)
    )
    zones = [*zone_options(now), SelectOption(label="Another city…", value=_ANOTHER_CITY)]
    boards = "public" if server.private else "private"
    parts: list[Part] = [
        "\n".join(["## Set-up", *_summary(request, server)]),
        Control(Act.RECAP_CHANNEL).channel_menu(
            "Pick a channel", ChannelType.text, ChannelType.news
        ),
        Control(Act.SET_UP, detail="zone").menu("Pick the time zone", zones),
        Control(Act.SET_UP, detail="hour").menu("Pick the hour", hours),
        Control(Act.SET_UP, detail="ping").role_menu("A role to ping each day", server.ping_role),
        Control(Act.SET_UP, detail="champion").role_menu(
            "A role for the champion", server.champion_role
        ),
    ]
    buttons = rows(
        Control(Act.RECAP_CHANNEL, detail="here").button("Use this channel", ButtonStyle.primary),
        Control(Act.RECAP_CHANNEL, detail="off").button(
            "Turn off", enabled=bool(server.channel_id)
        ),
        Control(Act.SET_UP, detail=boards).button(f"Make boards {boards}"),
        Control(Act.PANEL).button("Post a panel to pin"),
    )
    return Screen([*parts, *buttons], where)


def _summary(request: Request, server: Server) -> list[str]:
    mine, now = request.interaction.app_permissions, request.club.now()
    post = "It is off. A channel is all it needs."
    if server.channel_id:
        when = format_dt(next_post_at(server, now), "R")
        post = f"It goes to <#{server.channel_id}>. The next is {when}."
    warnings = {
        f"Discord refused the last one. I need {_NEEDED_TO_POST} there.": server.refused,
        "Without Attach Files here, boards and podiums are text.": not mine.attach_files,
        "To move the champion's role I need Manage Roles, and my own role above it. If this "
        "server requires 2FA for moderators, whoever hosts me needs it too. "
        "Once that is so, open this screen again and I will retry.": server.champion_role
        and (server.role_refused or not mine.manage_roles),
    }
    return [
        f"**The day's post and champions** · {post}",
        f"**Time zone** · {clock_in(server.zone or 'UTC', now)}",
        "-# Also that of members who first played here and have not chosen their own.",
        f"**Ping** · {_role(server.ping_role)}",
        f"**Champion's role** · {_role(server.champion_role)}",
        f"**Game boards** · {'private by default' if server.private else 'public'}",
        *(f"⚠️ {warning}" for warning, applies in warnings.items() if applies),
    ]


def _role(role: int | None) -> str:
    return f"<@&{role}>" if role else "none"
