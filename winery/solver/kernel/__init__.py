"""The searches, compiled by Numba. No other package imports Numba or NumPy.

Start at `jobs`, which lists what the worker can be asked. The other modules fall into four parts:

- Verdicts: `solving`, `best_first`, `runs_search`, `easier_game`, `rank_counts` and `ranges`.
- Shortest wins: `shortening`, `proof`, `compounds` and `lower_bound`.
- Levels and puzzles: `grading`, `made_deals`, `casual`, `preferences` and `puzzles`.
- What they share: `bits`, `rules`, `encoding`, `nodes`, `memory` and `compiling`.
"""
