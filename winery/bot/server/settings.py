"""`/winery setup`, and the controls on its screen."""

from discord import ButtonStyle, ui

from winery.bot.core.request import Request
from winery.bot.core.router import command, control, refusal_screen
from winery.bot.display.choices import zone_buttons
from winery.bot.display.controls import Act, Control, UnknownControl, rows
from winery.bot.display.screen import Screen, Where, for_everyone
from winery.bot.modes.race.post import race_night_button
from winery.bot.server.access import check_channel, chosen_champion_role, chosen_ping_role
from winery.bot.server.settings_screen import ANOTHER_CITY, AUTOMATIC, setting_screen, setup_screen
from winery.data.modes.daily import DAILIES
from winery.engine.errors import Refusal
from winery.play.calendar.zone_names import WhichZone, read_zone
from winery.play.server.day_post import send_again_if_owed
from winery.play.server.settings import change_server, find_server, set_up
from winery.words import ENGLISH, languages, speaking, tr, tr_in


@command("setup", tr("Set up the daily post, champions and more (needs Manage Server)"))
async def show(request: Request) -> Screen:
    server = await find_server(request.services, managed_server(request))
    if server.role_refused:  # The manager may have fixed the permissions, so allow a retry.
        await change_server(request.services, server.id, role_refused=False)
    return await setup_screen(request, server, Where.PRIVATE)


@control(Act.SET_UP_PAGE)
async def open_page(request: Request) -> Screen:
    server = await find_server(request.services, managed_server(request))
    if request.chosen:
        return await setting_screen(request, server, request.chosen)
    return await setup_screen(request, server, Where.ASIDE)


@control(Act.POST_CHANNEL)
async def choose_channel(request: Request) -> Screen:
    """Choose where posts go, from set-up or from the button on a manager's daily."""
    server_id, channel = managed_server(request), request.interaction.channel_id
    if request.chosen not in ("here", "finish"):
        channel = None if request.chosen == "off" else int(request.resolved("channels")["id"])
    if channel:
        await check_channel(request, channel)
    server = await set_up(request.services, server_id, channel_id=channel, refused=False)
    await send_again_if_owed(request.services, server_id)
    if request.chosen != "finish":
        return await setup_screen(request, server, Where.ASIDE)
    done = tr("From now on I post the results in this channel. `/winery setup` changes that.")
    return Screen([done])


@control(Act.SET_UP)
async def change(request: Request) -> Screen | ui.Modal:
    server_id = managed_server(request)
    match request.control.detail, request.all_chosen:
        case "zone", [zone] if zone == ANOTHER_CITY:
            hint = tr("A large city, or a name such as America/Toronto.")
            return Control(Act.SERVER_ZONE).form(
                tr("This server's time zone"), tr("Time zone"), hint, "Toronto"
            )
        case "zone", [zone]:
            return await _change(request, zone=read_zone(zone))
        case "hour", [_] if request.number < 24:
            return await _change(request, hour=request.number)
        case "ping", chosen:
            server = await find_server(request.services, server_id)
            role = await chosen_ping_role(request, server.channel_id) if chosen else None
            return await _change(request, ping_role=role)
        case "champion", chosen:
            role = await chosen_champion_role(request) if chosen else None
            return await _change(request, champion_role=role, role_refused=False)
        case "featured", [daily] if daily in (AUTOMATIC, *DAILIES):
            return await _change(request, featured=None if daily == AUTOMATIC else daily)
        case "tell" | "quiet" as switch, _:
            server = await set_up(request.services, server_id, tells_wins=switch == "tell")
            return await setting_screen(request, server, "wins")
        case "language", [code] if code in languages():
            language = None if code == ENGLISH else code
            server = await set_up(request.services, server_id, language=language)
            with speaking((await request.languages_after_a_choice()).own):
                return await setting_screen(request, server, "language")
        case "private" | "public" as boards, _:
            return await _change(request, private=boards == "private")
    raise UnknownControl


@control(Act.SERVER_ZONE)
async def type_zone(request: Request) -> Screen:
    try:
        return await _change(request, zone=read_zone(request.chosen or request.typed))
    except WhichZone as question:
        buttons = zone_buttons(Act.SERVER_ZONE, question.zones, request.services.now())
        return refusal_screen(question, *buttons)


@control(Act.PANEL)
async def post_panel(request: Request) -> Screen:
    """Post the panel for the manager to pin. It is a reply, so the bot needs no permission."""
    managed_server(request, needs_bot=False)
    with for_everyone():
        title, play = tr("Winery solitaire"), tr_in("start a game", "Play")
        text = tr("A new deal and a puzzle every day. Never played? Press Learn.")
        buttons = rows(
            Control(Act.COMMAND, detail="new").button(play, ButtonStyle.success),
            Control(Act.COMMAND, detail="daily").button(tr("Daily")),
            Control(Act.DAILY_PUZZLE).button(tr("Puzzle")),
            Control(Act.COMMAND, detail="learn").button(tr("Learn")),
            race_night_button(),
        )
        return Screen([f"## 🍷 {title}\n{text}", *buttons], Where.PUBLIC)


async def _change(request: Request, **changes: object) -> Screen:
    server = await set_up(request.services, managed_server(request), **changes)
    return await setup_screen(request, server, Where.ASIDE)


def managed_server(request: Request, *, needs_bot: bool = True) -> int:
    server_id = request.managed_server(
        in_a_dm=tr("Setting up is done in a server, not in a DM."),
        not_allowed=tr("Setting up needs the Manage Server permission."),
    )
    if needs_bot and not request.bot_is_present:
        raise Refusal(tr("I am installed for you but not in this server, so I cannot post here."))
    return server_id
