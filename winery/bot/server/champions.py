"""Announcing a week's and a month's champions, moving their role, and the hall of fame."""

import logging
from datetime import date
from functools import partial
from itertools import accumulate

import discord
from discord import SelectOption

from winery.bot.board.replay import replay
from winery.bot.core.request import Request
from winery.bot.core.router import control, every
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.modes.daily.leaderboard import entry_line, leaderboard_button, play_button
from winery.bot.sending import failures
from winery.bot.sending.post_edits import announce
from winery.data.server.servers import Server
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY, find_rules
from winery.engine.text import counted, listed
from winery.play.calendar.days import last_closed_everywhere, read_day, spell
from winery.play.modes.daily.deals import DAILY_GAMES
from winery.play.modes.daily.standings import Period, leaderboard, podium_game
from winery.play.players.people import preferences
from winery.play.runtime.club import Club
from winery.play.server import champions
from winery.play.server.champions import Crowning
from winery.play.server.day_post import change_server
from winery.render.podium import Place, draw_podium

log = logging.getLogger(__name__)

_IN_THE_HALL = 70
"""A year of weeks and months, if their names fit."""
_ROOM = 3900
_MOST_LINES = 10


@every(60)
async def crown(client: discord.Client, club: Club) -> None:
    async for crowning in champions.claim_crownings(club):
        server = crowning.server
        nonce = f"{server.id:x}{crowning.period[0]}{crowning.first_day:%y%m%d}"
        await change_server(club, server.id, role_refused=False)
        try:
            await announce(client, server.channel_id or 0, _announcement(crowning), nonce)
        except failures.UNDELIVERED as error:
            log.warning("The champions of server %s were not announced: %s", server.id, error)
            if failures.is_passing(error):
                await champions.try_later(club, crowning)
    async for server, wanted in champions.roles_to_move(club):
        await _move_role(client, club, server, wanted)


@control(Act.HALL_OF_FAME, greets=True)
async def hall_of_fame(request: Request) -> Screen:
    club, caller = request.club, request.caller
    if not caller.server_id:
        raise Refusal("Champions are crowned in servers, and this is not one.")
    lines = [
        f"{'👑' if one.period == Period.MONTH else '🏆'} {markup.name(one.name)}\n"
        f"-# {_period(one.period, one.first_day)} · {counted(one.points, 'point')}"
        for one in await champions.hall_of_fame(club, caller.server_id, _IN_THE_HALL)
    ]
    lines = lines[: sum(length <= _ROOM for length in accumulate(len(one) + 1 for one in lines))]
    empty = "No champion yet. Once a manager has run `/winery setup`, each week has one."
    parts: list[Part] = ["\n".join(["## Champions", *(lines or [empty])])]
    day, games = last_closed_everywhere(club.now()), []
    for rules in DAILY_GAMES:
        page = await leaderboard(club, caller, rules, Period.TODAY, day, caller.server_id)
        games += [
            SelectOption(
                label=f"{markup.place(one.rank)} {rules.name}: {one.name}",
                value=f"{rules.id} {day} {n}",
            )
            for n, one in enumerate(page.entries[:3])
            if one.has_won
        ]
    if games:
        parts.append(Control(Act.PODIUM_GAME).menu(f"Watch the best of {day.day} {day:%B}", games))
    return Screen([*parts, *rows(leaderboard_button(None, "week"))])


@control(Act.PODIUM_GAME)
async def watch_podium_game(request: Request) -> Screen:
    club, caller = request.club, request.caller
    match request.chosen.split():
        case [game, when, "0" | "1" | "2" as place]:
            rules, day = find_rules(game), read_day(when, club.now().date())
            entry, seat = await podium_game(
                club, caller, rules, day, caller.server_id or 0, int(place)
            )
            shown = replay(
                seat.game.history, "a game from the podium", await preferences(club, caller)
            )
            text = f"**{rules.name} daily, {spell(day)}**\n{entry_line(entry)}"
            return Screen([text, shown, *rows(play_button(rules), _hall_button())])
    raise UnknownControl


def _hall_button() -> Button:
    return Control(Act.HALL_OF_FAME).button("Champions")


def _period(period: str, first: date) -> str:
    return f"{first:%B %Y}" if period == Period.MONTH else f"Week of {first.day} {first:%B}"


def _announcement(crowning: Crowning) -> Screen:
    podium, when = crowning.podium, _period(crowning.period, crowning.first_day)
    winners = [markup.name(one.name or "") for one in podium if one.rank == podium[0].rank]
    verb = "wins" if len(winners) == 1 else "share"
    who = listed(winners) if len(winners) <= 3 else counted(len(winners), "player")
    rest = [markup.name(one.name or "") for one in podium[_MOST_LINES:]]
    lines = [
        f"## 🏆 {who} {verb} the {crowning.period}!",
        f"-# {when} · both games",
        *map(entry_line, podium[:_MOST_LINES]),
        *[f"-# Also on the podium: {markup.roll(rest, _ROOM // 2)}"] * bool(rest),
    ]
    places = [Place(one.rank, one.name or "", counted(one.score, "point")) for one in podium]
    picture = Picture(
        f"podium-{crowning.server.id:x}-{crowning.period.key(crowning.first_day)}.png",
        partial(draw_podium, "Champions", when, places),
        f"A podium. {when}.",
        lambda: "-# Well played, everyone.",
        slow=True,
    )
    return Screen(
        ["\n".join(lines), picture, *rows(play_button(WINERY), _hall_button())], Where.PUBLIC
    )


async def _move_role(client: discord.Client, club: Club, server: Server, wanted: set[str]) -> None:
    held, refused = set(server.role_holders.split()), False
    try:
        guild = await client.fetch_guild(server.id, with_counts=False)
        for holding in sorted(held ^ wanted, key=lambda one: one in wanted):
            role, player = map(int, holding.split(":"))
            try:
                member = await guild.fetch_member(player)
                change = member.add_roles if holding in wanted else member.remove_roles
                await change(discord.Object(role), reason="Winery's champion of the week")
            except discord.NotFound:
                pass  # They have left, or the role is gone.
            held ^= {holding}
    except failures.UNDELIVERED as error:
        log.warning("The champion's role in server %s was not moved: %s", server.id, error)
        refused = not failures.is_passing(error)
    await change_server(club, server.id, role_holders=" ".join(sorted(held)), role_refused=refused)
