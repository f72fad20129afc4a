"""A race's public message, from lobby to podium. It shows no move until the race is over."""

from contextlib import nullcontext
from functools import partial

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Follows, Part, Picture, Screen, Where, for_everyone
from winery.bot.game import status
from winery.bot.game.review import replay
from winery.bot.modes.puzzle.board import describe_solved
from winery.data.game.entrants import Entrant
from winery.data.game.games import Status
from winery.data.modes.race import Race, Stage
from winery.data.players.settings import Player
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.report import RaceReport, report_on_race
from winery.play.runtime.services import Caller, Services
from winery.render.podium import PodiumEntry, draw_podium
from winery.words import all_of, tr, tr_count, tr_in

OPTIONS = "race-options"
ASIDE = "aside"
"""The detail of a button that is not on the post, and must not redraw its message as the post."""
_LEADERS = 10
_BAR = 10


def my_board(race: Race, detail: str = "") -> Button:
    control = Control(Act.RACE_BOARD, race.id, detail=detail)
    return control.button(tr("My board"), ButtonStyle.success)


def rematch_button(race: Race) -> Button:
    return Control(Act.REMATCH, race.id).button(tr("Rematch"), ButtonStyle.success)


def race_night_button() -> Button:
    """Return a button that shows the server's next race night privately, from any message."""
    return Control(Act.RACE_NIGHT).button(tr("Race night"))


def winners(state: RaceState) -> list[str]:
    firsts = (one for rank, one in state.standings if rank == 1)
    return [markup.name(one.name) for one in firsts if _has_finished(one)]


async def race_screen(
    services: Services, state: RaceState, viewer: Caller | None, where: Where
) -> Screen:
    """Draw a private copy in its viewer's language, or with none, the post in the server's."""
    report = await report_on_race(services, state, viewer)
    with nullcontext() if viewer else for_everyone():
        return _screen(report, where)


def _screen(report: RaceReport, where: Where) -> Screen:
    state, race = report.state, report.state.race
    title = race_title(race)
    parts: list[Part]
    if race.stage == Stage.LOBBY:
        parts = _lobby_parts(report, title)
    elif race.stage == Stage.RUNNING:
        parts = _running(state, title)
    elif race.stage == Stage.FINISHED:
        parts = _results_parts(report, title)
    elif race.round > 1 and report.scores:
        parts = [title + tr("The series ended early."), *_score_so_far(report, is_final=True)]
        parts += [_podium(report, race.round - 1), *rows(rematch_button(race))]
    else:
        again = Control(Act.REMATCH, race.id).button(tr("New race"), ButtonStyle.success)
        buttons = [again, race_night_button()] if race.weekly else [again]
        parts = [title + _why_it_never_ran(state), *_score_so_far(report), *rows(*buttons)]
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
    follows = Follows(race.post, race.revision)
    return Screen(parts, where, follows, stays_current=race.wakes_at is not None)


def race_title(race: Race) -> str:
    level = status.level(race.level)
    if race.follows_racers and race.stage == Stage.LOBBY and level:
        level = tr("level {number}, to suit the racers", number=race.level)
    terms = markup.dotted(
        describe_format(race.minutes, race.sprint),
        not race.sprint and level,
        race.rounds > 1 and tr("round {round} of {rounds}", round=race.round, rounds=race.rounds),
        race.weekly and tr("every week"),
        tr("no hints"),
    )
    game = GAMES[race.rules].name
    name = tr("{game} race night", game=game) if race.weekly else tr("{game} race", game=game)
    return f"## 🏁 {name}\n-# {terms}\n"


def _lobby_parts(report: RaceReport, title: str) -> list[Part]:
    race, racers = report.state.race, report.state.entrants
    names = [markup.name(one.name) for one in racers]
    if race.round > 1:
        playing = tr("In this round: {names}", names=markup.names_that_fit(names, 300))
        lines = [_last_round(report), playing]
    else:
        if report.state.host:
            names[0] = tr("{name} (host)", name=names[0])
        lines = _leaders([f"{n}. {name}" for n, name in enumerate(names, 1)])
    if race.weekly and len(racers) < 2:
        lines.insert(0, "-# " + tr("It starts by itself if two or more have joined."))
    elif race.scheduled_at and len(racers) < 2:
        lapse = format_dt(report.state.lapses_at, "t")
        warning = tr("It lapses at {time} unless someone else has joined.", time=lapse)
        lines.insert(0, f"-# {warning}")
    if starts := when_it_starts(report.state):
        lines.insert(0, starts)
    return [
        title + "\n".join(lines),
        *_score_so_far(report),
        "-# " + tr("From elsewhere: `/winery join {code}`", code=race.code),
        *rows(
            Control(Act.JOIN, race.id).button(tr("Join"), ButtonStyle.success),
            Control(Act.START, race.id).button(tr_in("race lobby", "Start"), ButtonStyle.primary),
            Control(OPTIONS, race.id).button(tr("More")),
        ),
    ]


def when_it_starts(state: RaceState) -> str:
    if state.waits_for_cards:
        return tr("**Finding the cards…** It starts by itself when they are ready.")
    if (when := state.race.scheduled_at) is None:
        return ""
    # Translators: {when} is a time from now, such as "in 5 minutes".
    starts = tr("**Starts {when}**", when=format_dt(when, "R"))
    return markup.dotted(starts, state.race.round == 1 and format_dt(when, "F"))


def _last_round(report: RaceReport) -> str:
    firsts = [markup.name(one.name) for one in report.last_round if one.rank == 1]
    last = report.state.race.round - 1
    if not firsts:
        return tr("Round {round} went to someone who has left.", round=last)
    names = markup.names_that_fit(firsts, 200)
    return tr("Round {round} went to {names}.", round=last, names=names)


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
    lines = [_progress(one, race) for _, one in state.standings]
    # A double tap on Start must hit nothing harmful, so a racer gives up on their own board.
    buttons = rows(
        my_board(race),
        Control(Act.JOIN, race.id).button(tr("Join")),
        Control(Act.RACE, race.id).button(tr("Refresh")),
    )
    return [title + "\n".join([clock, *_leaders(lines)]), *buttons]


def _progress(entrant: Entrant, race: Race) -> str:
    name = markup.name(entrant.name)
    if race.sprint:
        return f"`{' ' * (entrant.solved < 10)}{describe_solved(entrant.solved)}` {name}"
    full = _BAR * entrant.cards_home // len(DECK)
    line = f"`{'█' * full}{'░' * (_BAR - full)} {entrant.cards_home:2}` {name}"
    # Translators: {count} is a number of moves.
    won = tr("won in {count}", count=entrant.moves)
    return markup.dotted(line, entrant.status == Status.WON and won)


def _results_parts(report: RaceReport, title: str) -> list[Part]:
    race = report.state.race
    parts: list[Part] = [title + _places(report.state, public=report.viewer is None)]
    if race.score_id:
        parts += _score_so_far(report, is_final=race.rounds > 1)
    if race.rounds > 1 and report.scores:
        parts.append(_podium(report, race.rounds))
    elif game := report.winning_game:
        # Translators: the {caption} of "An animated replay: {caption}."
        parts.append(replay(game.history, tr("the winner's game"), Player(game.owner_id)))
    return [*parts, *rows(rematch_button(race))]


def _podium(report: RaceReport, rounds: int) -> Picture:
    race = report.state.race
    places = [
        PodiumEntry(one.rank, one.name, markup.points(one.points))
        for one in report.scores
        if one.rank <= 3
    ]
    # Translators: drawn in a picture, under its title.
    subtitle = tr_count(
        "{game}, {count} round", "{game}, {count} rounds", rounds, game=GAMES[race.rules].name
    )
    return Picture(
        f"podium-{race.id:x}-{len(report.scores)}.png",
        partial(draw_podium, tr("Race night"), subtitle, places),
        tr("The series' podium."),
        lambda: "-# " + tr("Well raced."),
    )


def _places(state: RaceState, *, public: bool) -> str:
    """List the places. In public, name those who finished or have a medal, and count the rest."""
    standings = state.standings
    named = [
        (rank, one)
        for rank, one in standings
        if not public or _has_finished(one) or (rank <= 3 and _earns_a_medal(one, state.race))
    ]
    lines = [
        f"{markup.place(rank, medal=_earns_a_medal(one, state.race))} "
        f"{markup.name(one.name)} · {_result(one, state.race)}"
        for rank, one in named
    ]
    unnamed = len(standings) - len(named)
    if named:
        others = tr("{count} more raced.", count=unnamed)
    else:
        others = tr("{count} raced.", count=unnamed)
    rest = [f"-# {others}"] if unnamed else []
    return "\n".join([_headline(state), *_leaders(lines), *rest])


def _headline(state: RaceState) -> str:
    if names := winners(state):
        return _who_won(names, is_series=state.race.rounds > 1)
    if not state.standings or state.standings[0][0] > 1:
        return tr("**The winner has left.**")
    if state.race.sprint:
        return tr("**Nobody solved a puzzle,** so it is a tie.")
    if len({one.status for one in state.entrants if one.moves}) > 1:
        return tr("**Nobody finished.** Playing on beats giving up, and then cards home decide.")
    return tr("**Nobody finished,** so cards home decide.")


def _who_won(names: list[str], *, is_series: bool) -> str:
    if len(names) > 3:
        return tr_count("**{count} racer ties!**", "**{count} racers tie!**", len(names))
    if len(names) > 1:
        if is_series:
            return tr("**{names} tie the last round!**", names=all_of(names))
        return tr("**{names} tie!**", names=all_of(names))
    if is_series:
        return tr("**{name} wins the last round!**", name=names[0])
    return tr("**{name} wins!**", name=names[0])


def _has_finished(entrant: Entrant) -> bool:
    return entrant.status == Status.WON or entrant.solved > 0


def _earns_a_medal(entrant: Entrant, race: Race) -> bool:
    if race.sprint:
        return entrant.solved > 0
    return entrant.moves > 0 and (entrant.status != Status.GIVEN_UP or entrant.rank == 1)


def _result(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        return describe_solved(entrant.solved)
    if entrant.status == Status.WON:
        moves, time = markup.moves(entrant.moves), markup.duration(entrant.seconds)
        return markup.dotted(moves, time, entrant.assisted and tr("assisted"))
    if entrant.status == Status.PLAYING and not entrant.moves:
        return tr("no moves")
    return markup.dotted(
        markup.cards_home(entrant.cards_home), entrant.status == Status.GIVEN_UP and tr("gave up")
    )


def describe_format(minutes: int | None, sprint: bool = False) -> str:
    if sprint:
        return tr("Sprint: most puzzles in 3 minutes")
    if not minutes:
        return tr("First to finish")
    return tr_count("Fewest moves in {count} minute", "Fewest moves in {count} minutes", minutes)


def _leaders(lines: list[str]) -> list[str]:
    """Return the first few lines, and one that counts the rest."""
    if (count := len(lines)) <= _LEADERS:
        return lines
    rest = tr("and {count} more, {total} in all", count=count - _LEADERS, total=count)
    return [*lines[:_LEADERS], f"-# {rest}"]


def _score_so_far(report: RaceReport, *, is_final: bool = False) -> list[Part]:
    if not report.scores:
        return []
    heading = tr("Final score") if is_final else tr("Score so far")
    lines = [
        f"{markup.place(one.rank, medal=one.points > 0)} {markup.name(one.name)} · "
        f"{markup.points(one.points)}"
        for one in report.scores
    ]
    return ["\n".join([f"**{heading}**", *_leaders(lines)])]
