"""Makes a deal of one of the levels 1 to 6, which are easier than nearly every shuffle."""

from collections.abc import Iterator
from random import Random

from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.answers import Solution
from winery.solver.kernel.dealing.candidates import Target, deals_won_at, gentle_deals
from winery.solver.kernel.dealing.openings import survives_openings
from winery.solver.kernel.shortening import shortest
from winery.solver.rule_kinds import is_plain

GENTLE_LEVEL = 1
TARGETS = {
    2: Target(win_rate=0.78, min_quirky=0.77),
    3: Target(win_rate=0.63, min_quirky=0.65),
    4: Target(win_rate=0.48, min_quirky=0.52),
    5: Target(win_rate=0.33, min_quirky=0.37),
    6: Target(win_rate=0.17, min_quirky=0.20),
}

_MIN_MOVES_ASIDE = 12
"""Moves of the shortest win that do not go home."""


def make_at_level(rules: Rules, level: int, random: Random) -> tuple[Position, Solution]:
    """The deal and its par, which is proved if the game `is_plain`."""
    while True:
        if position := next(filter(survives_openings, _candidates(rules, level, random)), None):
            par = shortest(position)
            moves_aside = sum(move.to != HOME for move in par.line)
            if (par.proved_shortest or not is_plain(rules)) and moves_aside >= _MIN_MOVES_ASIDE:
                return position, par


def _candidates(rules: Rules, level: int, random: Random) -> Iterator[Position]:
    if level == GENTLE_LEVEL:
        return gentle_deals(rules, random)
    return deals_won_at(TARGETS[level], rules, random)
