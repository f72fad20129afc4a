"""A race's post once it is over."""

from functools import partial

from discord import ButtonStyle

from winery.bot.board.replay import replay
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Part, Picture
from winery.bot.modes.race.post_parts import leaders, score_so_far, winners
from winery.data.groups.entrants import Entrant
from winery.data.groups.races import Race
from winery.data.playing.games import Status
from winery.data.playing.players import Player
from winery.engine.rules import GAMES
from winery.engine.text import counted, listed
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.report import RaceReport
from winery.render.podium import PodiumEntry, draw_podium


def results_parts(report: RaceReport, title: str) -> list[Part]:
    race, parts = report.state.race, list[Part]()
    parts.append(title + _places(report.state, public=report.viewer is None))
    if race.score_id:
        parts += score_so_far(report, "Final score" if race.rounds > 1 else "Score so far")
    if race.rounds > 1 and report.scores:
        places = [
            PodiumEntry(one.rank, one.name, counted(one.points, "point"))
            for one in report.scores
            if one.rank <= 3
        ]
        draw = partial(
            draw_podium, "Race night", f"{GAMES[race.rules].name}, {race.rounds} rounds", places
        )
        parts.append(
            Picture(
                f"podium-{race.id:x}-{len(report.scores)}.png",
                draw,
                "The series' podium.",
                lambda: "-# Well raced.",
                slow=True,
            )
        )
    elif game := report.winning_game:
        parts.append(replay(game.history, "the winner's game", Player(game.owner_id)))
    return [*parts, *rows(Control(Act.REMATCH, race.id).button("Rematch", ButtonStyle.success))]


def _places(state: RaceState, *, public: bool) -> str:
    """In public it names those who finished or have a medal, and counts the rest."""
    standings, names = state.standings, winners(state)
    what = " the last round" * (state.race.rounds > 1)
    if len(names) > 3:
        headline = f"**{len(names)} racers tie!**"
    elif names:
        headline = f"**{listed(names)} {'wins' if len(names) == 1 else 'tie'}{what}!**"
    elif not standings or standings[0][0] > 1:
        headline = "**The winner has left.**"
    elif state.race.sprint:
        headline = "**Nobody solved a puzzle,** so it is a tie."
    else:
        headline = "**Nobody finished,** so cards home decide."
    named = [
        (rank, one)
        for rank, one in standings
        if not public or _has_finished(one) or (rank <= 3 and _earns_a_medal(one, state.race))
    ]
    lines = (
        f"{markup.place(rank, medal=_earns_a_medal(one, state.race))} "
        f"{markup.name(one.name)} · {_result(one, state.race)}"
        for rank, one in named
    )
    unnamed = len(standings) - len(named)
    rest = [f"-# {unnamed} more raced." if named else f"-# {unnamed} raced."] if unnamed else []
    return "\n".join([headline, *leaders(lines, len(named)), *rest])


def _has_finished(entrant: Entrant) -> bool:
    return entrant.status == Status.WON or entrant.solved > 0


def _earns_a_medal(entrant: Entrant, race: Race) -> bool:
    if race.sprint:
        return entrant.solved > 0
    return entrant.moves > 0 and entrant.status != Status.GIVEN_UP


def _result(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        return f"{entrant.solved} solved"
    if entrant.status == Status.WON:
        return markup.dotted(counted(entrant.moves, "move"), markup.duration(entrant.seconds))
    if entrant.status == Status.PLAYING and not entrant.moves:
        return "no moves"
    return markup.dotted(
        markup.cards_home(entrant.cards_home), entrant.status == Status.GIVEN_UP and "gave up"
    )
