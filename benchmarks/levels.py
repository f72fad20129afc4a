"""Where simulated players of several strengths settle under the level rule, as a Markdown table.

python -m benchmarks.levels [GAMES]

Each player starts at level 1 and plays the shipped spares: `WARM_UP` games that are not counted,
then GAMES that are, 300 unless given.
"""

import sys
from random import Random
from statistics import fmean, median_low
from typing import NamedTuple

from benchmarks.casual import MAIN_GAMES, NUMBERED_LEVELS, heading, made_spares, row
from winery.engine.autoplay import safe_moves
from winery.engine.deals import deal
from winery.engine.history import History, Turn
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.play.players.levels import PlayerLevel
from winery.solver.calibration import calibration
from winery.solver.kernel.best_first import Limits, Searcher
from winery.solver.kernel.casual import HELD_OUT, Simulator
from winery.solver.kernel.grading import SHORT_SIGHTED
from winery.solver.kernel.nodes import EXHAUSTED, GAVE_UP

WARM_UP = 30
TURNS_BETWEEN_LOOKS = 8
MOST_UNDONE = 8
"""A player who is stuck undoes up to this many turns, and restarts if they are stuck again."""


class Strength(NamedTuple):
    presses: int
    """The player gives up after this many. A move, an undo and a restart are one press each."""
    foresight: int = 0
    """How many positions the player considers when they look ahead for a win."""


STRENGTHS = {
    "hasty": Strength(presses=60),
    "beginner": Strength(presses=80),
    "casual": Strength(presses=100),
    "patient": Strength(presses=250),
    "thoughtful": Strength(presses=100, foresight=200),
    "strong": Strength(presses=200, foresight=1000),
    "expert": Strength(presses=400, foresight=30_000),
}


class Game(NamedTuple):
    level: int
    won: bool


def play_deal(start: Position, strength: Strength, random: Random) -> History:
    """Play with autoplay and undo, until the game is won or the player's presses are used up.

    The moves are the held-out model's, until the player looks ahead and sees a win or a loss.
    """
    history, presses_left, restarts_next = History(start), strength.presses, False
    while True:
        for turn in _turns_to_try(history.position, strength, random)[:presses_left]:
            history = history.play(turn[0], autoplay=True)
            presses_left -= 1
        played = len(history.turns)
        undone = played if restarts_next else min(random.randint(1, MOST_UNDONE), played)
        presses_left -= 1 if restarts_next else undone
        if history.position.is_won or presses_left <= 0 or not played:
            return history
        history, restarts_next = history.rewind(played - undone), not restarts_next


def _turns_to_try(position: Position, strength: Strength, random: Random) -> list[Turn]:
    """The turns up to a win, a dead end, a repeated position or a loss that the player foresees."""
    opening = safe_moves(position)
    turns = [tuple(opening)] if opening else []
    simulator = Simulator(position, random)
    playout, seen = simulator.replay(simulator.taps(HELD_OUT)), set()
    for number, before in enumerate(playout.positions()):
        if (cards := (frozenset(before.piles), frozenset(before.cells))) in seen:
            break
        seen.add(cards)
        if strength.foresight and number % TURNS_BETWEEN_LOOKS == 0 and not before.is_won:
            searcher = Searcher(before)
            limits = Limits(strength.foresight, seed=random.getrandbits(10) << 52)
            if (outcome := searcher.run(SHORT_SIGHTED, limits)) == EXHAUSTED:
                break
            if outcome != GAVE_UP:
                return turns + _as_turns(searcher, outcome)
        turns += playout.turns[number : number + 1]
    return turns


def _as_turns(searcher: Searcher, won_node: int) -> list[Turn]:
    history, line = History(searcher.position), searcher.line(won_node)
    while not history.position.is_won:
        history = history.play(line[len(history.moves)], autoplay=True)
    return list(history.turns)


def spare_deals(rules: Rules) -> dict[int, list[Position]]:
    """The deals that ship with the package, for each level that the game has."""
    spares = calibration(rules).spare_deals
    return made_spares(rules) | {
        level: [deal(rules, number) for number, par in spares if par.difficulty is difficulty]
        for level, difficulty in NUMBERED_LEVELS.items()
    }


def play_series(rules: Rules, strength: Strength, games: int, random: Random) -> list[Game]:
    """Start at level 1, and play each game at the level that the rule gives."""
    deals, player, played = spare_deals(rules), PlayerLevel(), []
    for _ in range(games):
        won = play_deal(random.choice(deals[player.level]), strength, random).position.is_won
        played.append(Game(player.level, won))
        player = player.after(player.level, sorted(deals), won=won)
    return played


def settle(rules: Rules, name: str, games: int) -> tuple[int, float]:
    """The player's median level and their share of wins, after the warm-up."""
    series = play_series(rules, STRENGTHS[name], WARM_UP + games, Random(f"{rules.id} {name}"))
    counted = series[WARM_UP:]
    return median_low(game.level for game in counted), fmean(game.won for game in counted)


def main(games: int) -> None:
    columns = [f"{rules.name}: {what}" for rules in MAIN_GAMES for what in ("level", "won")]
    heading("Player", "Presses", "Looks ahead", *columns)
    for name, strength in STRENGTHS.items():
        results = [settle(rules, name, games) for rules in MAIN_GAMES]
        cells = [cell for level, won in results for cell in (level, f"{won:.0%}")]
        row(name.title(), strength.presses, f"{strength.foresight:,}", *cells)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
