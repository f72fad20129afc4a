"""A race's public message, from lobby to podium. It never shows a move until the race is over."""

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.board import status
from winery.bot.display import markup
from winery.bot.display.audience import for_everyone
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Part, Screen, Where
from winery.bot.modes.race.lobby_post import lobby_parts
from winery.bot.modes.race.post_parts import (
    ASIDE,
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
from winery.data.groups.entrants import Entrant
from winery.data.groups.races import Race, Stage
from winery.data.records import level_of
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.report import RaceReport
from winery.words import tr, tr_count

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
