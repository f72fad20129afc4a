"""Verdicts and their times for the games that are not plain, as a Markdown table.

python -m benchmarks.family [DEALS]

The times are also given as a ratio to Winery's in the same run.
"""

import sys
from statistics import fmean

from benchmarks.casual import heading, row
from winery.engine.rules import GAMES, WINERY
from winery.solver.answers import Verdict
from winery.solver.kernel.ranges import decide_deals
from winery.solver.rule_kinds import is_plain


def main(deals: int) -> None:
    heading("Game", *Verdict, "Mean search", "Against Winery", "Slowest")
    baseline = 0.0
    for rules in (WINERY, *(rules for rules in GAMES.values() if not is_plain(rules))):
        decide_deals(rules, range(1, 2))  # Compiles or loads the search.
        verdicts, _, seconds = zip(*decide_deals(rules, range(1, deals + 1)), strict=True)
        baseline = baseline or fmean(seconds)
        row(
            rules.name,
            *(f"{verdicts.count(verdict) / deals:.2%}" for verdict in Verdict),
            f"{1000 * fmean(seconds):.1f} ms",
            f"{fmean(seconds) / baseline:.1f}",
            f"{max(seconds):.2f} s",
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
