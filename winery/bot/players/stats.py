"""`/winery stats`: a player's record, as text and as charts."""

from collections import Counter
from functools import partial
from itertools import accumulate, chain
from statistics import fmean
from zlib import crc32

from discord import Member, User, app_commands

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Part, Picture, Screen, Where, for_everyone
from winery.bot.game.message import VIEWS
from winery.bot.modes.daily.parts import play_button
from winery.data.game.games import Status
from winery.data.players.settings import Player
from winery.engine.deals import LAST_MADE_LEVEL
from winery.engine.rules import Rules
from winery.play.players.settings import preferences
from winery.play.players.stats import GameRecord, Stats, Trend, read_rivalry, read_stats
from winery.render.charts import draw_stats
from winery.words import number, say, tr, tr_count

_LINES_ON_FIRST_PAGE = 8
_LEVELS_SHOWN = 4
"""How many levels of a game are listed, from the highest played. The rest are summed."""
_IMPROVING = (Trend.HARDER_DEALS, Trend.FEWER_MOVES)


@command("stats", tr("Wins by game and level, and whether you are improving"))
@app_commands.describe(player=tr("Whose (yours unless you say)"))
async def show(request: Request, player: User | None = None) -> Screen:
    """Show stats in private. Only their owner can show them to the channel."""
    whose, buttons = player or request.interaction.user, [play_button()]
    parts, has_more = await _first_page(request, whose)
    if has_more:
        buttons.append(Control(Act.MORE_STATS, whose.id).button(tr("More")))
    if whose.id == request.caller.id and request.caller.server_id:
        buttons.append(Control(Act.SHARE_STATS).button(tr("Show everyone")))
    return Screen([*parts, *rows(*buttons)])


@control(Act.MORE_STATS)
async def show_the_rest(request: Request) -> Screen:
    _, rest = _pages(await read_stats(request.services, request.caller, request.control.subject))
    return Screen(["\n".join(["## " + tr("More stats"), *rest]), *rows(play_button())])


@control(Act.SHARE_STATS)
async def share(request: Request) -> Answer:
    """Post the stats, and replace the private copy so that its button is not pressed twice."""
    done = Screen([tr("Your stats are shown below.")], Where.HERE)
    with for_everyone():
        parts, _ = await _first_page(request, request.interaction.user)
        return done, Screen([*parts, *rows(play_button())], Where.PUBLIC)


async def _first_page(request: Request, whose: User | Member) -> tuple[list[Part], bool]:
    """Return the first page of stats, and whether another follows."""
    stats = await read_stats(request.services, request.caller, whose.id)
    heading = "## " + tr("Stats for {name}", name=markup.name(whose.display_name))
    if whose.id != (caller := request.caller).id:
        rivalry = await read_rivalry(request.services, caller.id, whose.id, caller.server_id)
        heading = "\n".join([heading, *markup.rivalry(rivalry, caller.name, whose.display_name)])
    lines, rest = _pages(stats)
    if not lines:
        return [f"{heading}\n" + tr("No games yet.")], False
    charts = _charts(stats, await preferences(request.services, request.caller))
    return ["\n".join([heading, *lines]), charts], bool(rest)


def _pages(stats: Stats) -> tuple[list[str], list[str]]:
    """Return the lines that fit a phone above the picture, and the rest. No subject is split."""
    subjects = [_game_lines(rules, record) for rules, record in stats.by_game.items()]
    if games := stats.retries:
        won, played = games[Status.WON], games.total()
        retried = tr("**Retries**, counted apart · won {won} of {played}", won=won, played=played)
        subjects.append([retried])
    subjects += [VIEWS[mode].stats_lines(part) for mode, part in stats.by_mode.items()]
    if games := stats.imported:
        won, played = games[Status.WON], games.total()
        subjects.append([tr("**Imported** · won {won} of {played}", won=won, played=played)])
    count = sum(lines <= _LINES_ON_FIRST_PAGE for lines in accumulate(map(len, subjects)))
    return list(chain(*subjects[:count])), list(chain(*subjects[count:]))


def _game_lines(rules: Rules, record: GameRecord) -> list[str]:
    won = tr("won {won} of {played}", won=record.won.total(), played=record.played.total())
    lines = [markup.dotted(f"**{rules.name}**", won, tr("now level {level}", level=record.level))]
    levels = sorted(filter(None, record.played))[-_LEVELS_SHOWN:]
    by_level = [
        tr("Level {level}: {won} of {played}", level=n, won=record.won[n], played=record.played[n])
        for n in levels
    ]
    if rest := record.played.keys() - levels:
        wins, played = (sum(counts[n] for n in rest) for counts in (record.won, record.played))
        by_level.append(tr("Others: {won} of {played}", won=wins, played=played))
    if len(by_level) > 1:
        lines.append(f"-# {markup.dotted(*by_level)}")
    if record.trend:
        lines.append(f"-# {'📈 ' * (record.trend in _IMPROVING)}{say(record.trend.value)}")
    return lines


def _charts(stats: Stats, viewer: Player) -> Part:
    """Return the charts. Someone who has won only at the low levels sees levels in place of par."""
    wins = sum((record.won for record in stats.by_game.values()), Counter[int]())
    played = sum(record.played.total() for record in stats.by_game.values())
    by_level = {str(n): wins.pop(n, 0) for n in range(1, LAST_MADE_LEVEL)}
    by_level[f"{LAST_MADE_LEVEL}+"] = wins.total()
    totals = [
        # Translators: These four are drawn in a picture: the number, and its caption under it.
        tr("{count}\nplayed", count=played),
        tr("{count}\nwon", count=sum(by_level.values())),
        tr("{count}\nwon in a row", count=stats.wins_in_a_row),
        tr("{count}\nday streak", count=stats.streak.current),
    ]
    text = _charts_as_text(stats)
    if viewer.text_only:
        return text
    figures = [total.partition("\n")[::2] for total in totals]
    draw = partial(draw_stats, figures, stats.today, stats.days_won, stats.over_par, by_level)
    name = f"stats-{crc32(repr(draw.args).encode()):x}.png"
    alt = tr("A calendar of dailies won.")
    return Picture(name, draw, f"{alt} {text}", lambda: text)


def _charts_as_text(stats: Stats) -> str:
    sentences = [
        tr("Games won in a row: {wins}.", wins=stats.wins_in_a_row),
        tr_count("Daily streak: {count} day.", "Daily streak: {count} days.", stats.streak.current),
    ]
    if stats.over_par:
        average = number(fmean(stats.over_par.keys(), list(stats.over_par.values())), 1)
        sentences.append(
            tr("A win takes {average} moves more than par, on average.", average=average)
        )
    return " ".join(sentences)
