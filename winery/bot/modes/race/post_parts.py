"""Lines and buttons that a race's post shows at more than one stage."""

from collections.abc import Iterable

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control
from winery.bot.display.screen import Part
from winery.data.game.entrants import Entrant
from winery.data.game.games import Status
from winery.data.modes.race import Race
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.report import RaceReport
from winery.words import tr, tr_count

SPRINT = "sprint"
ROUNDS = "rounds "
"""With a number, an option of the menu that changes how a race is won."""
ASIDE = "aside"
"""On a button that is not on the post, and so must not redraw its own message as the post."""
_LEADERS = 10


def my_board(race: Race, detail: str = "") -> Button:
    return Control(Act.RACE_BOARD, race.id, detail=detail).button(
        tr("My board"), ButtonStyle.success
    )


def race_night_button() -> Button:
    """It shows the server's next race night privately, so it suits any message."""
    return Control(Act.RACE_NIGHT).button(tr("Race night"))


def winners(state: RaceState) -> list[str]:
    firsts = (one for rank, one in state.standings if rank == 1)
    return [markup.name(one.name) for one in firsts if one.status == Status.WON or one.solved]


def describe_format(minutes: int | None, sprint: bool = False) -> str:
    if sprint:
        return tr("Sprint: most puzzles in 3 minutes")
    if not minutes:
        return tr("First to finish")
    return tr_count("Fewest moves in {count} minute", "Fewest moves in {count} minutes", minutes)


def describe_points(count: int) -> str:
    return tr_count("{count} point", "{count} points", count)


def describe_solved(count: int) -> str:
    # Translators: {count} is a number of puzzles.
    return tr_count("{count} solved", "{count} solved", count)


def leaders(lines: Iterable[str], count: int) -> list[str]:
    shown = list(lines)[:_LEADERS]
    if count <= _LEADERS:
        return shown
    rest = tr_count(
        "and {count} more, {total} in all",
        "and {count} more, {total} in all",
        count - _LEADERS,
        total=count,
    )
    return [*shown, f"-# {rest}"]


def score_so_far(report: RaceReport, *, is_final: bool = False) -> list[Part]:
    if not report.scores:
        return []
    heading = tr("Final score") if is_final else tr("Score so far")
    lines = (
        f"{markup.place(one.rank, medal=one.points > 0)} {markup.name(one.name)} · "
        f"{describe_points(one.points)}"
        for one in report.scores
    )
    return ["\n".join([f"**{heading}**", *leaders(lines, len(report.scores))])]


def outcome(entrant: Entrant) -> str:
    if entrant.status != Status.WON:
        return ""
    # Translators: {count} is a number of moves.
    return " · " + tr_count("won in {count}", "won in {count}", entrant.moves)
