"""A player's record."""

from datetime import date
from functools import partial
from statistics import fmean
from zlib import crc32

from discord import User, app_commands

from winery.bot.core.request import Request
from winery.bot.core.router import command
from winery.bot.display import markup
from winery.bot.display.controls import rows
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.modes.daily.board import describe_badge
from winery.bot.modes.daily.leaderboard import leaderboard_button, play_button
from winery.data.playing.games import Status
from winery.data.playing.players import Player
from winery.engine.rules import GAMES, WINERY
from winery.play.modes.daily.deals import DAILY_GAMES
from winery.play.players.honours import bests
from winery.play.players.people import preferences
from winery.play.players.stats import Stats, read_stats
from winery.render.charts import WEEKS, DayMark, band_counts, draw_stats


@command("stats", "Wins, streaks and moves over par")
@app_commands.describe(player="Whose (yours unless you say)")
async def show(request: Request, player: User | None = None) -> Screen:
    whose = player or request.interaction.user
    record = await read_stats(request.club, request.caller, whose.id)
    return _screen(whose.display_name, record, await preferences(request.club, request.caller))


def _screen(name: str, stats: Stats, viewer: Player) -> Screen:
    lines = [f"## Stats for {markup.name(name)}"]
    lines += [
        f"**{rules.name}** · won {stats.won[rules.id]} of {stats.played[rules.id]}"
        for rules in GAMES.values()
        if stats.played[rules.id]
    ]
    won = sum(result.won for result in stats.dailies)
    lines.append(
        f"**Dailies** · won {won} of {len(stats.dailies)} · "
        f"streak {stats.streak}, best {stats.best_streak}{' · 1 day saved' * stats.has_saved_day}"
    )
    lines += [
        f"-# {rules.name} bests: {best.points} points · {best.moves} moves · "
        f"{markup.duration(best.seconds)}"
        for rules in DAILY_GAMES
        if (best := bests(stats.dailies, rules.id))
    ]
    if stats.badges:
        earned = [f"{one.month:%b %Y} {one.metal}" for one in stats.badges[-7:-1] if one.metal]
        lines.append(markup.dotted("**Badges**", describe_badge(stats.badges[-1]), *earned[::-1]))
    if stats.races:
        firsts = sum(one.rank == 1 and one.status == Status.WON for one in stats.races)
        lines.append(f"**Races** · won {firsts} of {len(stats.races)}")
    if stats.sprints:
        firsts = sum(one.rank == 1 for one in stats.sprints)
        most = max(one.cards_home for one in stats.sprints)
        lines.append(f"**Sprints** · won {firsts} of {len(stats.sprints)} · best {most} solved")
    if stats.coops:
        lines.append(f"**Co-op** · won {stats.coops.count(Status.WON)} of {len(stats.coops)}")
    if stats.best_run:
        lines.append(f"**Puzzles** · best run {stats.best_run}")
    if stats.imports:
        lines.append(
            f"**Imported** · won {stats.imports.count(Status.WON)} of {len(stats.imports)}"
        )
    if stats.over_par:
        lines.append(f"**Moves over par** · {fmean(stats.over_par):.1f} on average")
    buttons = rows(play_button(WINERY), leaderboard_button(WINERY))
    where = Where.PRIVATE if viewer.private else Where.PUBLIC
    return Screen(["\n".join(lines), *_charts(stats, viewer), *buttons], where)


def _charts(stats: Stats, viewer: Player) -> list[Part]:
    bands = ", ".join(f"{band}: {count}" for band, count in band_counts(stats.over_par).items())
    text = f"Wins by moves over par, up to {bands}."
    if viewer.text_only:
        return [text]
    days: dict[date, DayMark] = {}
    for result in stats.dailies:
        win = DayMark.ASSISTED if result.assisted else DayMark.WON
        days[result.day] = max(
            days.get(result.day, DayMark.PLAYED), win if result.won else DayMark.PLAYED
        )
    totals = (stats.played.total(), stats.won.total(), stats.streak, stats.best_streak)
    figures = list(zip(map(str, totals), ("played", "won", "streak", "best streak"), strict=True))
    draw = partial(draw_stats, figures, stats.today, days, stats.over_par)
    name = f"stats-{crc32(repr(draw.args).encode()):x}.png"
    return [
        Picture(name, draw, f"A calendar of daily results. {text}", lambda: text, slow=True),
        f"-# The last {WEEKS} weeks of dailies: filled is won, ringed assisted, underlined tried.",
    ]
