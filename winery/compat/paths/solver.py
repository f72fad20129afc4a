"""Old paths under `winery.solver`."""

MOVED: dict[str, dict[str, str]] = {
    "solver.kernel.estimate": {"Weights": "compat.solver"},
    "solver.kernel.search": {
        "COSTLIEST": "solver.kernel.search.best_first:MAX_COST",
        "EXHAUSTED": "solver.kernel.memory",
        "GAVE_UP": "solver.kernel.memory",
        "Limits": "solver.kernel.search.best_first",
    },
    "solver.kernel.searcher": {"Searcher": "compat.solver"},
    "solver.kernel.solving": {
        "effort": "solver.kernel.dealing.effort",
        "shortest": "solver.kernel.shortening",
    },
    "solver.kernel.strategies": {
        "SHORT_SIGHTED": "compat.solver",
        "attempts": "compat.solver",
        "shortenings": "compat.solver",
    },
}
