"""How many taps a win takes, over the lines of tests/cases/wins.tsv.

python -m benchmarks.taps
"""

from itertools import accumulate
from statistics import fmean

from tests.known import WINS, moves
from winery.engine.analysis.shortcuts import Kind, shortcuts
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import GAMES


def layout(position: Position) -> object:
    """The same whichever empty pile or cell was used."""
    return frozenset(position.piles), frozenset(position.cells), position.foundations


def taps(start: Position, line: list[Move], kinds: set[Kind]) -> int:
    """The fewest that win in no more moves than the line, keeping to its positions.

    A card's button is one tap, and two if a `→` button must follow. Autoplay is on.
    """
    positions = accumulate(line, Position.play, initial=start)
    on_line = {layout(position): index for index, position in enumerate(positions)}
    best: dict[object, int] = {}
    waiting = [(0, History(start))]
    while True:
        waiting.sort(key=lambda one: -one[0])
        count, history = waiting.pop()
        if history.position.is_won and len(history.moves) <= len(line):
            return count
        ways = [(1, one.moves) for one in shortcuts(history) if one.kind in kinds]
        for card in history.position.movable:
            ways += [(1 + (n > 0), (move,)) for n, move in enumerate(history.choices(card))]
        for cost, turn in ways:
            after = history.play_turn(turn, autoplay=True)
            key = layout(after.position)
            in_step = on_line.get(key, -1) >= len(after.moves)
            if in_step and best.get((key, turn), 1000) > count + cost:
                best[key, turn] = count + cost
                waiting.append((count + cost, after))


def main() -> None:
    for game in ("winery", "fortress"):
        wins = [
            (deal(GAMES[game], int(w["deal"])), moves(w["line"])) for w in WINS if w["game"] == game
        ]
        for name, kinds in (("none", set()), ("Finish", {Kind.FINISH}), ("all", set(Kind))):
            print(f"{game}, shortcuts {name}: {fmean(taps(*win, kinds) for win in wins):.1f} taps")


if __name__ == "__main__":
    main()
