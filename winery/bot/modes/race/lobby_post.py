"""A race's post before the start."""

from discord import ButtonStyle, SelectOption
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row, rows
from winery.bot.display.screen import Part
from winery.bot.modes.race.post_parts import ROUNDS, SPRINT, describe_format, leaders, score_so_far
from winery.data.groups.entrants import Entrant
from winery.data.groups.races import Race
from winery.engine.rules import GAMES
from winery.play.modes.race.lobby import SERIES, TIME_LIMITS
from winery.play.modes.race.nights import can_repeat
from winery.play.modes.race.progress import LATEST_START
from winery.play.modes.race.report import RaceReport
from winery.words import tr, tr_count, tr_in


def lobby_parts(report: RaceReport, title: str) -> list[Part]:
    race, racers = report.state.race, report.state.entrants
    names = (f"{n}. {_racer(one, report)}" for n, one in enumerate(racers, 1))
    lines = leaders(names, len(racers))
    if race.round > 1:
        playing = markup.names_that_fit([markup.name(one.name) for one in racers], 300)
        lines = [_last_round(report), tr("In this round: {names}", names=playing)]
    if race.weekly and len(racers) < 2:
        lines.insert(0, "-# " + tr("It starts by itself if two or more have joined."))
    elif race.scheduled_at and len(racers) < 2:
        lapse = format_dt(race.scheduled_at + LATEST_START, "t")
        lines.insert(
            0, "-# " + tr("It lapses at {time} unless someone else has joined.", time=lapse)
        )
    if report.state.waits_for_cards:
        lines.insert(0, tr("**Finding the cards…** It starts by itself when they are ready."))
    elif when := race.scheduled_at:
        # Translators: {when} is a time from now, such as "in 5 minutes".
        starts = tr("**Starts {when}**", when=format_dt(when, "R"))
        lines.insert(0, markup.dotted(starts, race.round == 1 and format_dt(when, "F")))
    repeats = can_repeat(race) and not report.state.is_due_to_start
    return [
        title + "\n".join(lines),
        *score_so_far(report),
        "-# " + tr("From elsewhere: `/winery join {code}`", code=race.code),
        *([_terms_menu(race)] if race.round == 1 else ()),
        *rows(
            Control(Act.JOIN, race.id).button(tr("Join"), ButtonStyle.success),
            Control(Act.LEAVE, race.id).button(tr("Leave")),
            Control(Act.START, race.id).button(tr_in("race lobby", "Start"), ButtonStyle.primary),
        ),
        *rows(
            Control(Act.RACE, race.id).button(tr("Refresh")),
            Control(Act.SCHEDULE, race.id).button(tr_in("race lobby", "Schedule")),
            Control(Act.ASK_CANCEL, race.id).button(tr("Cancel")),
            *[Control(Act.EVERY_WEEK, race.id).button(tr("Every week"))] * repeats,
        ),
    ]


def _racer(entrant: Entrant, report: RaceReport) -> str:
    name = markup.name(entrant.name)
    return tr("{name} (host)", name=name) if entrant == report.state.host else name


def _terms_menu(race: Race) -> Row:
    """The post's heading says what is chosen now."""
    terms = {str(minutes or 0): describe_format(minutes) for minutes in (None, *TIME_LIMITS)}
    if GAMES[race.rules].is_open:
        terms[SPRINT] = describe_format(None, sprint=True)
    terms |= {f"{ROUNDS}{n}": _describe_series(n) for n in SERIES}
    options = (SelectOption(label=label, value=value) for value, label in terms.items())
    return Control(Act.RACE_FORMAT, race.id).menu(tr("Change how it is won"), options)


def _describe_series(rounds: int) -> str:
    if rounds == 1:
        return tr("One deal")
    # Translators: {count} is a number of rounds.
    return tr_count("A series of {count}", "A series of {count}", rounds)


def _last_round(report: RaceReport) -> str:
    firsts = markup.names_that_fit(
        [markup.name(one.name) for one in report.last_round if one.rank == 1], 200
    )
    last = report.state.race.round - 1
    if not firsts:
        return tr("Round {round} went to someone who has left.", round=last)
    return tr("Round {round} went to {names}.", round=last, names=firsts)
