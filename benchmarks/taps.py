"""Counts the taps needed to play the wins in tests/cases/wins.tsv, with and without shortcuts.

For Klondike and Martha it counts those of a casual player's wins at each level, and how many win.
python -m benchmarks.taps
"""

from itertools import accumulate
from random import Random
from statistics import fmean

from benchmarks.key_presser import press_keys
from tests.known import WINS, moves
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.engine.rules import GAMES, KLONDIKE, Rules
from winery.solver.calibration import calibration


def position_key(position: Position) -> object:
    """Return a key that is the same whichever empty pile or cell a card was moved to."""
    return frozenset(position.piles), frozenset(position.cells), position.foundations


def taps(start: Position, line: list[Move], kinds: set[ShortcutKind]) -> int:
    """Return the fewest taps that win through the line's positions in no more moves than it takes.

    A card's button is one tap, or two if a `→` button must follow. Autoplay is on.
    """
    positions = accumulate(line, Position.play, initial=start)
    move_numbers = {position_key(position): index for index, position in enumerate(positions)}
    best: dict[object, int] = {}
    to_visit = [(0, History(start))]
    while True:
        to_visit.sort(key=lambda one: -one[0])
        count, history = to_visit.pop()
        if history.position.is_won and len(history.moves) <= len(line):
            return count
        options = [(1, one.moves) for one in shortcuts(history) if one.kind in kinds]
        for card in history.position.movable:
            options += [(1 + (n > 0), (move,)) for n, move in enumerate(history.choices(card))]
        for cost, turn in options:
            after = history.play_turn(turn, autoplay=True)
            key = position_key(after.position)
            keeps_up = move_numbers.get(key, -1) >= len(after.moves)
            if keeps_up and best.get((key, turn), 1000) > count + cost:
                best[key, turn] = count + cost
                to_visit.append((count + cost, after))


def casual_taps(rules: Rules, level: int, games_a_deal: int = 25) -> list[int | None]:
    random, spares = Random(level), calibration(rules).made_deals[level]
    return [press_keys(cards, random) for cards, _ in spares for _ in range(games_a_deal)]


def main() -> None:
    for rules in (KLONDIKE, GAMES["martha"]):
        for level in calibration(rules).made_deals:
            won = list(filter(None, games := casual_taps(rules, level)))
            print(
                f"{rules.id}, level {level}: {len(won) / len(games):.0%} won, {fmean(won):.1f} taps"
            )
    for game in ("winery", "fortress"):
        wins = [
            (deal(GAMES[game], int(w["deal"])), moves(w["line"])) for w in WINS if w["game"] == game
        ]
        for name, kinds in (
            ("none", set()),
            ("Finish", {ShortcutKind.FINISH}),
            ("all", set(ShortcutKind)),
        ):
            print(f"{game}, shortcuts {name}: {fmean(taps(*win, kinds) for win in wins):.1f} taps")


if __name__ == "__main__":
    main()
