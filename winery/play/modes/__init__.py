"""The list of modes, and finding the one that a game is played in."""

from functools import cache
from typing import Any

from winery.data.game.games import Game, ModeName
from winery.play.modes.base import Allowed, Mode, Seat, Traits


@cache
def _modes() -> dict[ModeName, Mode[Any]]:
    # Imported here, because each mode uses `play.game`, which uses this module.
    from winery.play.modes.challenge import ChallengeMode
    from winery.play.modes.coop import CoopMode
    from winery.play.modes.daily.mode import DailyMode
    from winery.play.modes.lesson import LessonMode
    from winery.play.modes.puzzle.mode import PuzzleMode
    from winery.play.modes.puzzle.second_chance import SecondChanceMode
    from winery.play.modes.puzzle.sprint import SoloSprintMode
    from winery.play.modes.race.mode import RaceMode, RaceSprintMode
    from winery.play.modes.solo import SoloMode
    from winery.play.modes.vote import VoteMode

    return {
        ModeName.DAILY: DailyMode(),
        ModeName.RACE: RaceMode(),
        ModeName.SPRINT: RaceSprintMode(),
        ModeName.COOP: CoopMode(),
        ModeName.VOTE: VoteMode(),
        ModeName.CHALLENGE: ChallengeMode(),
        ModeName.LESSON: LessonMode(),
        ModeName.PUZZLE: PuzzleMode(),
        ModeName.SOLO_SPRINT: SoloSprintMode(),
        ModeName.SECOND_CHANCE: SecondChanceMode(),
        ModeName.SOLO: SoloMode(),
    }


def mode_named(name: ModeName) -> Mode[Any]:
    return _modes()[name]


def all_modes() -> list[Mode[Any]]:
    return list(_modes().values())


def modes_with(**traits: bool) -> list[ModeName]:
    """Return the modes with these traits, as in `modes_with(shared=False, whole_game=True)`."""
    return [name for name in ModeName if traits.items() <= vars(mode_named(name).traits).items()]


def traits_of(game: Game) -> Traits:
    return mode_named(game.mode).traits


def allowed(seat: Seat) -> Allowed:
    return mode_named(seat.game.mode).allowed(seat)
