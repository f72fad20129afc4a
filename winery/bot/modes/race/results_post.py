"""A race's post once it is over."""

from functools import partial

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Part, Picture
from winery.bot.game.replay import replay
from winery.bot.modes.race.post_parts import (
    describe_points,
    describe_solved,
    leaders,
    score_so_far,
    winners,
)
from winery.data.game.entrants import Entrant
from winery.data.game.games import Status
from winery.data.modes.race import Race
from winery.data.players.settings import Player
from winery.engine.rules import GAMES
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.report import RaceReport
from winery.render.podium import PodiumEntry, draw_podium
from winery.words import all_of, tr, tr_count


def results_parts(report: RaceReport, title: str) -> list[Part]:
    race, parts = report.state.race, list[Part]()
    parts.append(title + _places(report.state, public=report.viewer is None))
    if race.score_id:
        parts += score_so_far(report, is_final=race.rounds > 1)
    if race.rounds > 1 and report.scores:
        places = [
            PodiumEntry(one.rank, one.name, describe_points(one.points))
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
                slow=True,
            )
        )
    elif game := report.winning_game:
        # Translators: the {caption} of "An animated replay: {caption}."
        parts.append(replay(game.history, tr("the winner's game"), Player(game.owner_id)))
    return [*parts, *rows(Control(Act.REMATCH, race.id).button(tr("Rematch"), ButtonStyle.success))]


def _places(state: RaceState, *, public: bool) -> str:
    """In public it names those who finished or have a medal, and counts the rest."""
    standings = state.standings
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
    if named:
        others = tr_count("{count} more raced.", "{count} more raced.", unnamed)
    else:
        others = tr_count("{count} raced.", "{count} raced.", unnamed)
    rest = [f"-# {others}"] if unnamed else []
    return "\n".join([_headline(state), *leaders(lines, len(named)), *rest])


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
