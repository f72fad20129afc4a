"""A race's post before the start."""

from discord import ButtonStyle, SelectOption
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row, rows
from winery.bot.display.screen import Part
from winery.bot.modes.race.post_parts import ROUNDS, SPRINT, describe_format, leaders, score_so_far
from winery.data.groups.races import Race
from winery.engine.rules import GAMES
from winery.play.modes.race.lobby import SERIES, TIME_LIMITS
from winery.play.modes.race.nights import can_repeat
from winery.play.modes.race.progress import LATEST_START
from winery.play.modes.race.report import RaceReport


def lobby_parts(report: RaceReport, title: str) -> list[Part]:
    race, racers = report.state.race, report.state.entrants
    names = (
        f"{n}. {markup.name(one.name)}{' (host)' * (one == report.state.host)}"
        for n, one in enumerate(racers, 1)
    )
    lines = leaders(names, len(racers))
    if race.round > 1:
        playing = markup.names_that_fit([markup.name(one.name) for one in racers], 300)
        lines = [_last_round(report), f"In this round: {playing}"]
    if race.weekly and len(racers) < 2:
        lines.insert(0, "-# It starts by itself if two or more have joined.")
    elif race.scheduled_at and len(racers) < 2:
        lapse = format_dt(race.scheduled_at + LATEST_START, "t")
        lines.insert(0, f"-# It lapses at {lapse} unless someone else has joined.")
    if when := race.scheduled_at:
        lines.insert(
            0,
            f"**Starts {format_dt(when, 'R')}**" + f" · {format_dt(when, 'F')}" * (race.round == 1),
        )
    return [
        title + "\n".join(lines),
        *score_so_far(report),
        f"-# From elsewhere: `/winery join {race.code}`",
        *([_terms_menu(race)] if race.round == 1 else ()),
        *rows(
            Control(Act.JOIN, race.id).button("Join", ButtonStyle.success),
            Control(Act.LEAVE, race.id).button("Leave"),
            Control(Act.START, race.id).button("Start", ButtonStyle.primary),
        ),
        *rows(
            Control(Act.RACE, race.id).button("Refresh"),
            Control(Act.SCHEDULE, race.id).button("Schedule"),
            Control(Act.ASK_CANCEL, race.id).button("Cancel"),
            *[Control(Act.EVERY_WEEK, race.id).button("Every week")] * can_repeat(race),
        ),
    ]


def _terms_menu(race: Race) -> Row:
    """The post's heading says what is chosen now."""
    terms = {str(minutes or 0): describe_format(minutes) for minutes in (None, *TIME_LIMITS)}
    if GAMES[race.rules].is_open:
        terms[SPRINT] = describe_format(None, sprint=True)
    terms |= {f"{ROUNDS}{n}": f"A series of {n}" if n > 1 else "One deal" for n in SERIES}
    options = (SelectOption(label=label, value=value) for value, label in terms.items())
    return Control(Act.RACE_FORMAT, race.id).menu("Change how it is won", options)


def _last_round(report: RaceReport) -> str:
    firsts = markup.names_that_fit(
        [markup.name(one.name) for one in report.last_round if one.rank == 1], 200
    )
    return f"Round {report.state.race.round - 1} went to {firsts or 'someone who has left'}."
