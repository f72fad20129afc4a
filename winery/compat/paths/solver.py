"""Old paths under `winery.solver`."""

MOVED: dict[str, dict[str, str]] = {}
