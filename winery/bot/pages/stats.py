"""A player's record."""

from collections import Counter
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
from winery.data.records import LAST_MADE_LEVEL
from winery.engine.text import counted
from winery.play.players.game_record import GameRecord, Trend
from winery.play.players.settings import preferences
from winery.play.players.stats import Stats, read_stats
from winery.render.charts import DayMark, draw_stats

_GAMES_IN_DETAIL = 2
_LEVELS_SHOWN = 4
"""The highest that have been played."""
_TRENDS = {
    Trend.HARDER_DEALS: "📈 Improving: recent wins are at higher levels.",
    Trend.EASIER_DEALS: "Recent wins are at lower levels than before.",
    Trend.FEWER_MOVES: "📈 Improving: recent wins waste fewer moves.",
    Trend.MORE_MOVES: "Recent wins take more moves than before.",
    Trend.STEADY: "Steady: recent wins are much like earlier ones.",
}


@command("stats", "Wins by game and level, and whether you are improving")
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
    detailed = sorted(stats.by_game, key=lambda rules: -stats.played[rules.id])[:_GAMES_IN_DETAIL]
    for rules, record in stats.by_game.items():
        won = f"won {record.won.total()} of {record.played.total()}"
        lines.append(f"**{rules.name}** · level {record.level} · {won}")
        if rules in detailed:
            lines += _details(record)
    for mode, part in stats.by_mode.items():
        lines += view_named(mode).stats_lines(part)
    if len(lines) == 1:
        return [f"{lines[0]}\nNo games yet."]
    return ["\n".join(lines), _charts(stats, viewer)]


def _details(record: GameRecord) -> list[str]:
    levels = sorted(filter(None, record.played))[-_LEVELS_SHOWN:]
    by_level = (f"Level {level}: {record.won[level]} of {record.played[level]}" for level in levels)
    lines = [len(levels) > 1 and markup.dotted(*by_level), record.trend and _TRENDS[record.trend]]
    return [f"-# {line}" for line in lines if line]


def _charts(stats: Stats, viewer: Player) -> Part:
    """Someone who has won only at the low levels is not shown par."""
    wins = sum((record.won for record in stats.by_game.values()), Counter[int]())
    by_level = None if stats.over_par else {n: wins[n] for n in range(1, LAST_MADE_LEVEL + 1)}
    totals = {
        "played": stats.played.total(),
        "won": stats.won.total(),
        "won in a row": stats.wins_in_a_row,
        "day streak": stats.streak.current,
    }
    text = (
        f"Games won in a row: {stats.wins_in_a_row}. "
        f"Daily streak: {counted(stats.streak.current, 'day')}."
    )
    if stats.over_par:
        text += f" A win takes {fmean(stats.over_par):.1f} moves more than par, on average."
    if viewer.text_only:
        return text
    days = {result.day: DayMark.WON for result in stats.results if result.won}
    figures = [(str(total), label) for label, total in totals.items()]
    draw = partial(draw_stats, figures, stats.today, days, stats.over_par, by_level)
    name = f"stats-{crc32(repr(draw.args).encode()):x}.png"
    return Picture(name, draw, f"A calendar of dailies won. {text}", lambda: text, slow=True)
