"""`/winery settings`."""

from dataclasses import replace
from typing import Any

from discord import ButtonStyle, Interaction, SelectOption, app_commands
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.bot.core.router import command, control, refusal_screen
from winery.bot.display import markup
from winery.bot.display.choices import clock_in, language_options, zone_buttons, zone_options
from winery.bot.display.controls import Act, Control, UnknownControl, rows, show_my_game
from winery.bot.display.screen import Screen, Where, answer_in
from winery.bot.game.message import board_screen
from winery.play.calendar.zone_names import WhichZone, read_zone, zones_like
from winery.play.game.seats import find_seat
from winery.play.players import settings
from winery.play.players.zones import city
from winery.words import languages, tr

_SWITCHES = {
    "autoplay": (tr("Autoplay"), tr("Sends a card home when that can never cost the game.")),
    "private": (tr("Private boards"), tr("Only you see your games.")),
    "four_colour": (tr("Four-colour deck"), tr("Green clubs and blue diamonds.")),
    "text_only": (tr("Text-only board"), tr("No pictures: a line for each pile.")),
    "coach": (
        tr("Coach"),
        tr("Says when a move loses the game, which counts as help. Off in contests."),
    ),
    "marks": (tr("Marked cards"), tr("Marks the buried cards that go home next.")),
    "reminders": (tr("Streak reminder"), tr("A DM at 20:00 if your streak is about to lapse.")),
    "duels": (tr("Duels"), tr("Others may ask you to a duel, which pings you once.")),
    "public_name": (tr("Name on the global board"), tr("Otherwise you are Anonymous there.")),
}


_ZONE_PAGE, _LANGUAGE_PAGE = "zone", "language"
_CHOOSE_LANGUAGE, _AS_DISCORD = "language", "discord"


async def suggest_zones(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    now = interaction.client.services.now()
    # IANA's name for UTC-5 is Etc/GMT+5, which would only mislead.
    return [
        Choice(name=clock_in(zone, now) + ("" if "Etc/" in zone else f" ({zone})"), value=zone)
        for zone in zones_like(typed)
    ]


@command("settings", tr("Your time zone, autoplay, private boards, the coach and more"))
@app_commands.describe(timezone=tr("Where you live, so that the daily turns over at your midnight"))
@app_commands.autocomplete(timezone=suggest_zones)
@control(Act.SETTINGS)
async def show(request: Request, timezone: app_commands.Range[str, 1, 100] | None = None) -> Screen:
    if timezone:
        try:
            await settings.set_zone(request.services, request.caller, read_zone(timezone))
        except WhichZone as question:
            buttons = zone_buttons(Act.ZONE, question.zones, request.services.now())
            return refusal_screen(question, *buttons)
    return await _screen(request, Where.PRIVATE)


@control(Act.SET)
async def change(request: Request) -> Screen:
    """Set a switch. The choice names the new value, so that making it twice does no harm."""
    name, _, value = request.chosen.partition("=")
    if name not in _SWITCHES:
        raise UnknownControl
    await settings.set_preference(request.services, request.caller, name, value == "on")
    return await _screen(request, Where.HERE)


@control(Act.ZONE)
async def choose_zone(request: Request) -> Screen:
    """Set the time zone, from the menu on the settings screen or on a daily's finish."""
    zone = read_zone(request.chosen)
    await settings.set_zone(request.services, request.caller, zone)
    if request.game_id is None:
        return await _screen(request, Where.HERE)
    seat = await find_seat(request.services, request.caller, request.game_id)
    notice = tr("Your days now turn at midnight in {city}.", city=city(zone))
    return board_screen(replace(seat, notice=notice), Where.HERE)


@control(Act.SETTINGS_PAGE)
async def open_page(request: Request) -> Screen:
    if request.chosen == _LANGUAGE_PAGE:
        chosen = (await settings.preferences(request.services, request.caller)).language
        same = SelectOption(label=tr("The same as Discord"), value=_AS_DISCORD, default=not chosen)
        menu = Control(_CHOOSE_LANGUAGE).menu(tr("Language"), [same, *language_options(chosen)])
        text = tr("**Which language should I speak to you?** Shared posts use the server's.")
    elif request.chosen == _ZONE_PAGE:
        others = tr("For other cities: `/winery settings timezone`")
        menu = Control(Act.ZONE).menu(tr("Pick your time"), zone_options(request.services.now()))
        text = tr("**What time is it where you are?**") + f"\n-# {others}"
    else:
        return await _screen(request, Where.HERE)
    return Screen([text, menu, *rows(Control(Act.SETTINGS_PAGE).button(tr("Back")))], Where.HERE)


@control(_CHOOSE_LANGUAGE)
async def change_language(request: Request) -> Screen:
    if request.chosen not in (*languages(), _AS_DISCORD):
        raise UnknownControl
    language = None if request.chosen == _AS_DISCORD else request.chosen
    await settings.choose_language(request.services, request.caller, language)
    answer_in(*await request.languages_after_a_choice())
    return await _screen(request, Where.HERE)


async def _screen(request: Request, where: Where) -> Screen:
    player = await settings.preferences(request.services, request.caller)
    zone = (await settings.zone_in_force(request.services, request.caller)).key
    lines, options = ["## " + tr("Settings")], []
    for name, (title, meaning) in _SWITCHES.items():
        on = getattr(player, name)
        state = tr("{setting}: on", setting=title) if on else tr("{setting}: off", setting=title)
        lines.append(f"{'✅' if on else '⬜'} {state}")
        value = f"{name}=off" if on else f"{name}=on"
        options.append(SelectOption(label=title, description=meaning, value=value))
    lines.append(markup.dotted(f"**{tr('Time zone')}**", clock_in(zone, request.services.now())))
    buttons = [show_my_game(ButtonStyle.success)] if player.game_id else []
    buttons.append(Control(Act.SETTINGS_PAGE, detail=_ZONE_PAGE).button(tr("Time zone")))
    # The globe lets someone find this button when they cannot read the language in use.
    buttons.append(Control(Act.SETTINGS_PAGE, detail=_LANGUAGE_PAGE).button("🌐 " + tr("Language")))
    menu = Control(Act.SET).menu(tr("Switch one on or off"), options)
    return Screen(["\n".join(lines), menu, *rows(*buttons)], where)
