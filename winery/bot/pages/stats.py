"""A player's record."""

from datetime import date
from functools import partial
from statistics import fmean
from zlib import crc32

from discord import Member, User, app_commands

from winery.bot.board.view import view_named
from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.modes.daily.buttons import play_button
from winery.data.playing.players import Player
from winery.engine.rules import GAMES
from winery.play.players.settings import preferences
from winery.play.players.stats import Stats, read_stats
from winery.render.charts import WEEKS, DayMark, band_counts, draw_stats


@command("stats", "Wins, streaks and moves over par")
@app_commands.describe(player="Whose (yours unless you say)")
async def show(request: Request, player: User | None = None) -> Screen:
    """Stats are private. Only their owner can show them to the channel."""
    whose, buttons = player or request.interaction.user, [play_button()]
    if whose.id == request.caller.id and request.caller.server_id:
        buttons.append(Control(Act.SHARE_STATS).button("Show everyone"))
    return Screen([*await _parts(request, whose), *rows(*buttons)])


@control(Act.SHARE_STATS)
async def share(request: Request) -> Answer:
    """The private copy gives way to a note, so that the button is not pressed twice."""
    parts = await _parts(request, request.interaction.user)
    done = Screen(["Your stats are shown below."], Where.HERE)
    return done, Screen([*parts, *rows(play_button())], Where.PUBLIC)


async def _parts(request: Request, whose: User | Member) -> list[Part]:
    stats = await read_stats(request.club, request.caller, whose.id)
    viewer = await preferences(request.club, request.caller)
    lines = [f"## Stats for {markup.name(whose.display_name)}"]
    lines += [
        f"**{rules.name}** · won {stats.won[rules.id]} of {stats.played[rules.id]}"
        for rules in GAMES.values()
        if stats.played[rules.id]
    ]
    for mode, part in stats.by_mode.items():
        lines += view_named(mode).stats_lines(part)
    if stats.over_par:
        lines.append(f"**Moves over par** · {fmean(stats.over_par):.1f} on average")
    return ["\n".join(lines), *_charts(stats, viewer)]


def _charts(stats: Stats, viewer: Player) -> list[Part]:
    bands = ", ".join(f"{band}: {count}" for band, count in band_counts(stats.over_par).items())
    text = f"Wins by moves over par, up to {bands}."
    if viewer.text_only:
        return [text]
    days: dict[date, DayMark] = {}
    for result in stats.results:
        win = DayMark.ASSISTED if result.assisted else DayMark.WON
        days[result.day] = max(
            days.get(result.day, DayMark.PLAYED), win if result.won else DayMark.PLAYED
        )
    totals = (stats.played.total(), stats.won.total(), stats.streak.current, stats.streak.best)
    figures = list(zip(map(str, totals), ("played", "won", "streak", "best streak"), strict=True))
    draw = partial(draw_stats, figures, stats.today, days, stats.over_par)
    name = f"stats-{crc32(repr(draw.args).encode()):x}.png"
    return [
        Picture(name, draw, f"A calendar of daily results. {text}", lambda: text, slow=True),
        f"-# The last {WEEKS} weeks of dailies: filled is won, ringed assisted, underlined tried.",
    ]
