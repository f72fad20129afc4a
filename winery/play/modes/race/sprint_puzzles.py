"""A sprint's sequence of puzzles, and dealing one of them to a racer."""

from dataclasses import dataclass

from winery.data.groups.races import load_race_puzzles
from winery.data.playing.games import ModeName
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.puzzles import TAPS_BY_GRADE, Puzzle
from winery.engine.rules import Rules
from winery.play.modes.puzzle.rules import as_a_deal
from winery.play.modes.state import GameState
from winery.play.runtime.club import Club

SPRINT_PUZZLES = 24
_PUZZLES_OF_EACH_LENGTH = 6


@dataclass(frozen=True)
class SprintState(GameState):
    mode = ModeName.SPRINT
    goal: str
    """The code of the card to send home."""
    race_id: int
    index: int
    """Its place in the sequence, from 0."""


def taps_in_sprint(index: int) -> int:
    return TAPS_BY_GRADE["easy"][0] + index // _PUZZLES_OF_EACH_LENGTH


async def find_sprint_puzzles(club: Club, rules: Rules, player: int | None) -> list[Puzzle]:
    return [
        await club.solver.find_puzzle(rules, taps, str(club.random.random()), player)
        for taps in map(taps_in_sprint, range(SPRINT_PUZZLES))
    ]


async def sprint_puzzle(
    connection: Connection, race_id: int, index: int
) -> tuple[Deal, SprintState]:
    puzzle = (await load_race_puzzles(connection, race_id))[index]
    return as_a_deal(puzzle), SprintState(puzzle.goal.code, race_id, index)
