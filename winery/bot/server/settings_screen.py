"""The set-up screen, and the page for each of its settings."""

from discord import ButtonStyle, ChannelType, SelectOption
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.display import markup
from winery.bot.display.choices import clock_in, language_name, language_options, zone_options
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.modes.race.post import race_night_button
from winery.bot.server.access import read_access, warnings
from winery.data.modes.daily import DAILIES
from winery.data.modes.race import Race
from winery.data.server.activity import Turnout
from winery.data.server.settings import Server
from winery.play.modes.race.nights import coming_race_night
from winery.play.server.settings import next_post_at, recent_turnout
from winery.words import language_for, say, tr, tr_in

ANOTHER_CITY = "another"
AUTOMATIC = "automatic"

_PAGES = {
    "channel": (tr("Channel"), tr("Where the day's post and the champions go.")),
    "zone": (
        tr("Time zone"),
        tr("Also that of members who first played here and have chosen none."),
    ),
    "hour": (tr("Hour"), tr("When the day's post goes up.")),
    "featured": (tr("Featured daily"), tr("The one that everyone here is given first.")),
    "wins": (tr("Word of a win"), tr("A line in the channel when someone wins a daily.")),
    "ping": (tr("Ping"), tr("A role to ping with the day's post.")),
    "champion": (tr("Champion's role"), tr("A role for each week's champion.")),
    "boards": (tr("Game boards"), tr("Whether games are public or private by default.")),
    "language": (tr("Language"), tr("Of the posts that everyone here sees.")),
}


async def setting_screen(request: Request, server: Server, page: str) -> Screen:
    if page not in _PAGES:
        raise UnknownControl
    title, meaning = map(say, _PAGES[page])
    text, control = f"## {title}\n{meaning}", Control(Act.SET_UP, detail=page)
    buttons, menus = [Control(Act.SET_UP_PAGE).button(tr("Back"))], list[Part]()
    if page == "channel":
        kinds = ChannelType.text, ChannelType.news
        menus.append(Control(Act.POST_CHANNEL).channel_menu(tr("Pick a channel"), *kinds))
        if server.channel_id:
            buttons.append(Control(Act.POST_CHANNEL, detail="off").button(tr("Turn off")))
    elif page == "zone":
        other = SelectOption(label=tr("Another city…"), value=ANOTHER_CITY)
        zones = [*zone_options(request.services.now()), other]
        menus.append(control.menu(tr("Pick the time zone"), zones))
    elif page == "hour":
        labels = (tr("Post at {time}", time=f"{n:02}:00") for n in range(24))
        hours = (
            SelectOption(label=label, value=str(n), default=n == server.hour)
            for n, label in enumerate(labels)
        )
        menus.append(control.menu(tr("Pick the hour"), hours))
    elif page == "featured":
        text += "\n" + tr("Once today's is posted or opened, a change waits until tomorrow.")
        menus.append(control.menu(tr("Featured daily"), _featured_options(server)))
    elif page == "wins":
        text += "\n" + tr("Only a small server gets it, and it pings nobody.")
        switch, label = ("quiet", tr("Turn off")) if server.tells_wins else ("tell", tr("Turn on"))
        buttons.append(Control(Act.SET_UP, detail=switch).button(label))
    elif page == "boards":
        boards = "public" if server.private else "private"
        label = tr("Make boards public") if server.private else tr("Make boards private")
        buttons.append(Control(Act.SET_UP, detail=boards).button(label))
    elif page == "language":
        language = language_for(server.language)
        text += "\n" + tr("They are in {language}.", language=language_name(language))
        menus.append(control.menu(tr("Pick a language"), language_options(language)))
    else:
        role = server.ping_role if page == "ping" else server.champion_role
        if role and not (await read_access(request, roles=True)).has(role):
            role = None
        menus.append(control.role_menu(tr("Pick a role"), role))
    return Screen([text, *menus, *rows(*buttons)], Where.ASIDE)


async def setup_screen(request: Request, server: Server, where: Where) -> Screen:
    services, now = request.services, request.services.now()
    night = state.race if (state := await coming_race_night(services, server.id)) else None
    night_channel = night.channel_id if night else None
    has_roles = bool(server.ping_role or server.champion_role)
    access = await read_access(request, server.channel_id, night_channel, roles=has_roles)
    this_week, last_week = await recent_turnout(services, server)
    post = tr("It is off. A channel is all it needs.")
    if server.channel_id:
        channel, when = f"<#{server.channel_id}>", format_dt(next_post_at(server, now), "R")
        # Translators: The day's post goes there. {when} is like "in 5 hours".
        post = tr("It goes to {channel}. The next is {when}.", channel=channel, when=when)
    featured = DAILIES[server.featured].name if server.featured else tr("Automatic")
    private = tr_in("game boards", "private by default")
    public = tr_in("game boards", "public, but newcomers' are private")
    facts = [
        (tr("This week"), _turnout(this_week)),
        (tr("Last week"), _turnout(last_week)),
        (tr("The day's post and champions"), post),
        (tr("Time zone"), clock_in(server.zone or "UTC", now)),
        (tr("Featured daily"), say(featured)),
        (tr("Game boards"), private if server.private else public),
        (tr("Race night"), _race_night(night)),
    ]
    problems = warnings(access, server, request.interaction.channel_id, night_channel)
    roles = (tr("Ping"), server.ping_role), (tr("Champion's role"), server.champion_role)
    lines = [
        "## " + tr("Set-up"),
        *(f"**{label}** · {fact}" for label, fact in facts),
        markup.dotted(*(f"**{label}** · <@&{role}>" for label, role in roles if access.has(role))),
        *(f"⚠️ {problem}" for problem in problems),
    ]
    pages = (
        SelectOption(label=title, description=meaning, value=page)
        for page, (title, meaning) in _PAGES.items()
    )
    style = ButtonStyle.secondary if server.channel_id else ButtonStyle.success
    buttons = [
        Control(Act.POST_CHANNEL, detail="here").button(tr("Use this channel"), style),
        Control(Act.PANEL).button(tr("Post a panel to pin")),
        *_race_night_buttons(night),
    ]
    menu = Control(Act.SET_UP_PAGE).menu(tr("Change a setting"), pages)
    return Screen(["\n".join(filter(None, lines)), menu, *rows(*buttons)], where)


def _featured_options(server: Server) -> list[SelectOption]:
    rule = tr("Gentle, until most players here win the main dailies.")
    automatic = SelectOption(
        label=tr("Automatic"), description=rule, value=AUTOMATIC, default=not server.featured
    )
    dailies = (
        SelectOption(label=one.title, value=one.id, default=one.id == server.featured)
        for one in DAILIES.values()
    )
    return [automatic, *dailies]


def _race_night_buttons(night: Race | None) -> list[Button]:
    if night is None:
        return [Control(Act.ASK_RACE_NIGHT).button(tr("Start a race night"))]
    return [race_night_button(), Control(Act.ASK_STOP_RACE_NIGHT).button(tr("Stop race night"))]


def _turnout(week: Turnout) -> str:
    if not week.played:
        return tr("nobody played")
    new = tr("{count} new", count=week.new)
    came_back = tr("{count} came back", count=week.came_back)
    # Translators: Counts of people, as in "5 played: 2 new, 3 came back".
    return tr("{count} played: {new}, {came_back}", count=week.played, new=new, came_back=came_back)


def _race_night(night: Race | None) -> str:
    if night is None:
        return tr_in("race night", "none")
    channel = f"<#{night.channel_id}>"
    if night.starts_at or night.round > 1 or not night.scheduled_at:
        return tr("It is on now in {channel}.", channel=channel)
    when = format_dt(night.scheduled_at, "F")
    # Translators: Of the race night. {when} is a date and a time.
    return tr("Weekly in {channel}. The next is {when}.", channel=channel, when=when)
