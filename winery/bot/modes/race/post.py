"""A race's public message, from lobby to podium.

It never shows a move until the race is over.
"""

from discord import ButtonStyle, SelectOption
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row, rows
from winery.bot.display.screen import Follows, Part, Screen, Where, for_everyone
from winery.bot.game import status
from winery.bot.modes.race.post_parts import (
    ASIDE,
    ROUNDS,
    SPRINT,
    describe_format,
    describe_solved,
    leaders,
    my_board,
    outcome,
    race_night_button,
    score_so_far,
    winners,
)
from winery.bot.modes.race.results_post import results_parts
from winery.data.game.entrants import Entrant
from winery.data.modes.race import Race, Stage
from winery.data.records import level_of
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
from winery.play.modes.race.lobby import SERIES, TIME_LIMITS
from winery.play.modes.race.nights import can_repeat
from winery.play.modes.race.progress import LATEST_START, RaceState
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


_BAR = 10


def race_screen(report: RaceReport, where: Where) -> Screen:
    """A private copy is in its viewer's language, and the post itself is in the server's."""
    if report.viewer:
        return _screen(report, where)
    with for_everyone():
        return _screen(report, where)


def _screen(report: RaceReport, where: Where) -> Screen:
    state, race = report.state, report.state.race
    title = _title(race)
    parts: list[Part]
    if race.stage == Stage.LOBBY:
        parts = lobby_parts(report, title)
    elif race.stage == Stage.RUNNING:
        parts = _running(state, title)
    elif race.stage == Stage.FINISHED:
        parts = results_parts(report, title)
    else:
        again = Control(Act.REMATCH, race.id).button(tr("New race"), ButtonStyle.success)
        buttons = [again, race_night_button()] if race.weekly else [again]
        parts = [title + _why_it_never_ran(state), *score_so_far(report), *rows(*buttons)]
    if race.score_id:
        parts += [
            tr_count(
                "You: #{rank} with {count} point",
                "You: #{rank} with {count} points",
                one.points,
                rank=one.rank,
            )
            for one in report.scores
            if one.player_id == report.viewer
        ]
    is_waiting = race.stage == Stage.LOBBY and race.round == 1
    if is_waiting and report.viewer and (state.entrant(report.viewer) or not race.weekly):
        parts.append(
            "-# " + tr("You will be told when it starts.")
            if report.viewer_will_be_called
            else "-# " + tr("Keep an eye on this: I may not be able to call you when it starts.")
        )
    if report.viewer and race.stage == Stage.FINISHED and state.entrant(report.viewer):
        parts += rows(Control(Act.RACE_BOARD, race.id, detail=ASIDE).button(tr("My board")))
    return Screen(
        parts, where, Follows(race.post, race.revision), stays_current=race.wakes_at is not None
    )


def _title(race: Race) -> str:
    terms = markup.dotted(
        describe_format(race.minutes, race.sprint),
        not race.sprint and status.level(level_of(race.difficulty)),
        race.rounds > 1 and tr("round {round} of {rounds}", round=race.round, rounds=race.rounds),
        race.weekly and tr("every week"),
        tr("no hints"),
    )
    game = GAMES[race.rules].name
    name = tr("{game} race night", game=game) if race.weekly else tr("{game} race", game=game)
    return f"## 🏁 {name}\n-# {terms}\n"


def _why_it_never_ran(state: RaceState) -> str:
    if state.race.stage == Stage.ABANDONED:
        return tr("This one was called off.")
    if len(state.entrants) < 2:
        return tr("This one lapsed, as it did not have two players.")
    return tr("This one lapsed, as I could not start it on time.")


def _running(state: RaceState, title: str) -> list[Part]:
    race, ends = state.race, format_dt(state.ends_at, "R")
    assert race.starts_at
    if state.is_counting_down:
        clock = tr("**Starts {when}.** Then press My board.", when=format_dt(race.starts_at, "R"))
    elif race.closes_at and (names := winners(state)):
        # Translators: {when} is a time from now, such as "in 5 minutes".
        clock = tr("**{name} wins!** The rest stop {when}.", name=names[0], when=ends)
    elif race.closes_at:
        clock = tr("**Someone wins!** The rest stop {when}.", when=ends)
    elif state.is_timed:
        clock = tr("**Go!** Time is up {when}.", when=ends)
    else:
        clock = tr("**Go!** Press My board.")
    lines = (
        f"{_bar(one, race)} {markup.name(one.name)}{outcome(one)}" for _, one in state.standings
    )
    # A double tap on Start must hit nothing harmful, so a racer gives up on their own board.
    buttons = rows(
        my_board(race),
        Control(Act.JOIN, race.id).button(tr("Join")),
        Control(Act.RACE, race.id).button(tr("Refresh")),
    )
    return [title + "\n".join([clock, *leaders(lines, len(state.entrants))]), *buttons]


def _bar(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        padding = " " * (entrant.solved < 10)
        return f"`{padding}{describe_solved(entrant.solved)}`"
    full = _BAR * entrant.cards_home // len(DECK)
    return f"`{'█' * full}{'░' * (_BAR - full)} {entrant.cards_home:2}`"
