"""Lines and buttons that a race's post shows at more than one stage."""

from collections.abc import Iterable

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control
from winery.bot.display.screen import Part
from winery.data.groups.entrants import Entrant
from winery.data.groups.races import Race
from winery.data.playing.games import Status
from winery.engine.text import counted
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.report import RaceReport

SPRINT = "sprint"
ROUNDS = "rounds "
"""With a number, an option of the menu that changes how a race is won."""
ASIDE = "aside"
"""On a button that is not on the post, and so must not redraw its own message as the post."""
_LEADERS = 10


def my_board(race: Race, detail: str = "") -> Button:
    return Control(Act.RACE_BOARD, race.id, detail=detail).button("My board", ButtonStyle.success)


def race_night_button() -> Button:
    """It shows the server's next race night privately, so it suits any message."""
    return Control(Act.RACE_NIGHT).button("Race night")


def winners(state: RaceState) -> list[str]:
    firsts = (one for rank, one in state.standings if rank == 1)
    return [markup.name(one.name) for one in firsts if one.status == Status.WON or one.solved]


def describe_format(minutes: int | None, sprint: bool = False) -> str:
    if sprint:
        return "Sprint: most puzzles in 3 minutes"
    return f"Fewest moves in {minutes} minutes" if minutes else "First to finish"


def leaders(lines: Iterable[str], count: int) -> list[str]:
    return [
        *list(lines)[:_LEADERS],
        *[f"-# and {count - _LEADERS} more, {count} in all"] * (count > _LEADERS),
    ]


def score_so_far(report: RaceReport, heading: str = "Score so far") -> list[Part]:
    lines = (
        f"{markup.place(one.rank, medal=one.points > 0)} {markup.name(one.name)} · "
        f"{counted(one.points, 'point')}"
        for one in report.scores
    )
    return (
        ["\n".join([f"**{heading}**", *leaders(lines, len(report.scores))])]
        if report.scores
        else []
    )


def outcome(entrant: Entrant) -> str:
    return f" · won in {entrant.moves}" if entrant.status == Status.WON else ""
