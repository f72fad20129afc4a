"""A race's public message, from lobby to podium. It shows no move until the race is over."""

from contextlib import nullcontext
from functools import partial

from discord import ButtonStyle, SelectOption
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.bot.display.screen import Follows, Part, Picture, Screen, Where, for_everyone
from winery.bot.game import status
from winery.bot.game.review import replay
from winery.bot.modes.puzzle.sprint import describe_solved
from winery.data.game.entrants import Entrant
from winery.data.game.games import Status
from winery.data.modes.race import Race, Stage
from winery.data.players.settings import Player
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
from winery.play.modes.race.lobby import TIME_LIMITS
from winery.play.modes.race.nights import can_repeat
from winery.play.modes.race.progress import LATEST_START, RaceState
from winery.play.modes.race.report import RaceReport, report_on_race
from winery.play.runtime.services import Caller, Services
from winery.render.podium import PodiumEntry, draw_podium
from winery.words import all_of, tr, tr_count, tr_in

SPRINT = "sprint"
SERIES_OPTIONS = {f"rounds {rounds}": rounds for rounds in (1, 3, 5)}
"""With `SPRINT` and the time limits, the values in the menu that changes how a race is won."""
ASIDE = "aside"
"""The detail of a button that is not on the post, and must not redraw its message as the post."""
_LEADERS = 10
_BAR = 10


def my_board(race: Race, detail: str = "") -> Button:
    control = Control(Act.RACE_BOARD, race.id, detail=detail)
    return control.button(tr("My board"), ButtonStyle.success)


def race_night_button() -> Button:
    """Return a button that shows the server's next race night privately, from any message."""
    return Control(Act.RACE_NIGHT).button(tr("Race night"))


def winners(state: RaceState) -> list[str]:
    firsts = (one for rank, one in state.standings if rank == 1)
    return [markup.name(one.name) for one in firsts if one.status == Status.WON or one.solved]


async def race_screen(
    services: Services, state: RaceState, viewer: Caller | None, where: Where
) -> Screen:
    """Draw a private copy in its viewer's language, or with none, the post in the server's."""
    report = await report_on_race(services, state, viewer)
    with nullcontext() if viewer else for_everyone():
        return _screen(report, where)


def _screen(report: RaceReport, where: Where) -> Screen:
    state, race = report.state, report.state.race
    title = _title(race)
    parts: list[Part]
    if race.stage == Stage.LOBBY:
        parts = _lobby_parts(report, title)
    elif race.stage == Stage.RUNNING:
        parts = _running(state, title)
    elif race.stage == Stage.FINISHED:
        parts = _results_parts(report, title)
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


def _title(race: Race) -> str:
    terms = markup.dotted(
        _describe_format(race.minutes, race.sprint),
        not race.sprint and status.level(race.level),
        race.rounds > 1 and tr("round {round} of {rounds}", round=race.round, rounds=race.rounds),
        race.weekly and tr("every week"),
        tr("no hints"),
    )
    game = GAMES[race.rules].name
    name = tr("{game} race night", game=game) if race.weekly else tr("{game} race", game=game)
    return f"## 🏁 {name}\n-# {terms}\n"


def _lobby_parts(report: RaceReport, title: str) -> list[Part]:
    race, racers = report.state.race, report.state.entrants
    lines = _leaders([f"{n}. {_racer(one, report)}" for n, one in enumerate(racers, 1)])
    if race.round > 1:
        playing = markup.names_that_fit([markup.name(one.name) for one in racers], 300)
        lines = [_last_round(report), tr("In this round: {names}", names=playing)]
    if race.weekly and len(racers) < 2:
        lines.insert(0, "-# " + tr("It starts by itself if two or more have joined."))
    elif race.scheduled_at and len(racers) < 2:
        lapse = format_dt(race.scheduled_at + LATEST_START, "t")
        warning = tr("It lapses at {time} unless someone else has joined.", time=lapse)
        lines.insert(0, f"-# {warning}")
    if report.state.waits_for_cards:
        lines.insert(0, tr("**Finding the cards…** It starts by itself when they are ready."))
    elif when := race.scheduled_at:
        # Translators: {when} is a time from now, such as "in 5 minutes".
        starts = tr("**Starts {when}**", when=format_dt(when, "R"))
        lines.insert(0, markup.dotted(starts, race.round == 1 and format_dt(when, "F")))
    repeats = can_repeat(race) and not report.state.is_due_to_start
    return [
        title + "\n".join(lines),
        *_score_so_far(report),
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
    """Return the menu of formats. It marks none, as the post's heading says which is chosen."""
    terms = {str(minutes or 0): _describe_format(minutes) for minutes in (None, *TIME_LIMITS)}
    if GAMES[race.rules].is_open:
        terms[SPRINT] = _describe_format(None, sprint=True)
    terms |= {value: _describe_series(rounds) for value, rounds in SERIES_OPTIONS.items()}
    options = (SelectOption(label=label, value=value) for value, label in terms.items())
    return Control(Act.RACE_FORMAT, race.id).menu(tr("Change how it is won"), options)


def _describe_series(rounds: int) -> str:
    if rounds == 1:
        return tr("One deal")
    # Translators: {count} is a number of rounds.
    return tr_count("A series of {count}", "A series of {count}", rounds)


def _last_round(report: RaceReport) -> str:
    firsts = [markup.name(one.name) for one in report.last_round if one.rank == 1]
    last = report.state.race.round - 1
    if not firsts:
        return tr("Round {round} went to someone who has left.", round=last)
    return tr(
        "Round {round} went to {names}.", round=last, names=markup.names_that_fit(firsts, 200)
    )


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
    lines = [
        f"{_bar(one, race)} {markup.name(one.name)}{_outcome(one)}" for _, one in state.standings
    ]
    # A double tap on Start must hit nothing harmful, so a racer gives up on their own board.
    buttons = rows(
        my_board(race),
        Control(Act.JOIN, race.id).button(tr("Join")),
        Control(Act.RACE, race.id).button(tr("Refresh")),
    )
    return [title + "\n".join([clock, *_leaders(lines)]), *buttons]


def _bar(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        padding = " " * (entrant.solved < 10)
        return f"`{padding}{describe_solved(entrant.solved)}`"
    full = _BAR * entrant.cards_home // len(DECK)
    return f"`{'█' * full}{'░' * (_BAR - full)} {entrant.cards_home:2}`"


def _results_parts(report: RaceReport, title: str) -> list[Part]:
    race = report.state.race
    parts: list[Part] = [title + _places(report.state, public=report.viewer is None)]
    if race.score_id:
        parts += _score_so_far(report, is_final=race.rounds > 1)
    if race.rounds > 1 and report.scores:
        places = [
            PodiumEntry(one.rank, one.name, _describe_points(one.points))
            for one in report.scores
            if one.rank <= 3
        ]
        # Translators: drawn in a picture, under its title.
        subtitle = tr_count(
            "{game}, {count} round",
            "{game}, {count} rounds",
            race.rounds,
            game=GAMES[race.rules].name,
        )
        draw = partial(draw_podium, tr("Race night"), subtitle, places)
        parts.append(
            Picture(
                f"podium-{race.id:x}-{len(report.scores)}.png",
                draw,
                tr("The series' podium."),
                lambda: "-# " + tr("Well raced."),
            )
        )
    elif game := report.winning_game:
        # Translators: the {caption} of "An animated replay: {caption}."
        parts.append(replay(game.history, tr("the winner's game"), Player(game.owner_id)))
    return [*parts, *rows(Control(Act.REMATCH, race.id).button(tr("Rematch"), ButtonStyle.success))]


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
        others = tr_count("{count} more raced.", "{count} more raced.", unnamed)
    else:
        others = tr_count("{count} raced.", "{count} raced.", unnamed)
    rest = [f"-# {others}"] if unnamed else []
    return "\n".join([_headline(state), *_leaders(lines), *rest])


def _headline(state: RaceState) -> str:
    if names := winners(state):
        return _who_won(names, is_series=state.race.rounds > 1)
    if not state.standings or state.standings[0][0] > 1:
        return tr("**The winner has left.**")
    if state.race.sprint:
        return tr("**Nobody solved a puzzle,** so it is a tie.")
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
    return entrant.moves > 0 and entrant.status != Status.GIVEN_UP


def _result(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        return describe_solved(entrant.solved)
    if entrant.status == Status.WON:
        return markup.dotted(markup.moves(entrant.moves), markup.duration(entrant.seconds))
    if entrant.status == Status.PLAYING and not entrant.moves:
        return tr("no moves")
    return markup.dotted(
        markup.cards_home(entrant.cards_home), entrant.status == Status.GIVEN_UP and tr("gave up")
    )


def _describe_format(minutes: int | None, sprint: bool = False) -> str:
    if sprint:
        return tr("Sprint: most puzzles in 3 minutes")
    if not minutes:
        return tr("First to finish")
    return tr_count("Fewest moves in {count} minute", "Fewest moves in {count} minutes", minutes)


def _describe_points(count: int) -> str:
    return tr_count("{count} point", "{count} points", count)


def _leaders(lines: list[str]) -> list[str]:
    """Return the first few lines, and one that counts the rest."""
    if (count := len(lines)) <= _LEADERS:
        return lines
    rest = tr_count(
        "and {count} more, {total} in all",
        "and {count} more, {total} in all",
        count - _LEADERS,
        total=count,
    )
    return [*lines[:_LEADERS], f"-# {rest}"]


def _score_so_far(report: RaceReport, *, is_final: bool = False) -> list[Part]:
    if not report.scores:
        return []
    heading = tr("Final score") if is_final else tr("Score so far")
    lines = [
        f"{markup.place(one.rank, medal=one.points > 0)} {markup.name(one.name)} · "
        f"{_describe_points(one.points)}"
        for one in report.scores
    ]
    return ["\n".join([f"**{heading}**", *_leaders(lines)])]


def _outcome(entrant: Entrant) -> str:
    if entrant.status != Status.WON:
        return ""
    # Translators: {count} is a number of moves.
    return " · " + tr_count("won in {count}", "won in {count}", entrant.moves)
