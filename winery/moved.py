"""Old import paths. Whatever a release offered still imports, with a `DeprecationWarning`.

Nothing in Winery itself uses these. `retired` has what no longer has a counterpart.
"""

import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType

MOVED: dict[str, dict[str, str]] = {
    # Old module: {old name, or * for the rest: new module, with :name if that changed too}.
    "bot.backoff": {"*": "play.installation"},
    "bot.client": {"*": "bot.core.client"},
    "bot.controls": {"*": "bot.core.controls"},
    "bot.door": {"Door": "bot.core.admission:Admission"},
    "bot.live": {"*": "bot.hosting.live"},
    "bot.posts": {"*": "bot.core.post_edits"},
    "bot.recaps": {"*": "bot.modes.daily.recap"},
    "bot.screen": {"*": "bot.core.screen"},
    "bot.screens": {},
    "bot.screens.keypad": {"*": "bot.retired"},
    "bot.settings": {"*": "bot.hosting.config"},
    "data.dailies": {"points_between": "data.retired"},
    "data.engines": {"*": "data.connecting"},
    "data.facts": {
        "read_fact": "data.installation:recall",
        "write_fact": "data.installation:remember",
        "settle_fact": "data.installation:remember_first",
    },
    "data.games": {"Mode": "data.games:ModeName"},
    "data.standings": {"set_scores": "data.retired"},
    "data.values": {"*": "data.records"},
    "play.chores": {"*": "play.background", "Chores": "play.background:BackgroundQueue"},
    "play.daily": {},
    "play.daily.attempts": {"*": "play.modes.daily.attempts", "attempt_mark": "play.retired"},
    "play.daily.days": {"*": "play.modes.daily.days", "start_of": "play.retired"},
    "play.daily.deals": {
        "*": "play.modes.daily.deals",
        "installation_secret": "play.marks",
        "live_day_of": "play.retired",
        "sign": "play.marks",
    },
    "play.daily.policy": {"DailyFinish": "play.modes.daily.mode", "DailyPolicy": "play.retired"},
    "play.daily.recaps": {"*": "play.modes.daily.recaps"},
    "play.daily.scoring": {"*": "play.modes.daily.scoring"},
    "play.daily.standings": {
        "*": "play.modes.daily.standings",
        "enrol": "play.people",
        "forget_finished_periods": "play.retired",
    },
    "play.daily.upkeep": {"keep_dailies": "play.modes.daily.deals", "tidy": "play.upkeep"},
    "play.hints": {"*": "play.advice", "NeedsConsent": "play.fair_play"},
    "play.moves": {
        "*": "play.retired",
        "GameOver": "play.games",
        "Stale": "play.games",
        "seat_in_play": "play.games",
        "redirect": "play.actions:Redirect",
        "rewind": "play.actions:Rewind",
        "tap": "play.actions:Tap",
        "type_line": "play.actions:Line",
    },
    "play.policies": {"POLICIES": "play.retired"},
    "play.policy": {
        "*": "play.modes.base",
        "Help": "play.actions:Ability",
        "Policy": "play.retired",
    },
    "play.review": {"*": "play.advice"},
    "play.seats": dict.fromkeys(("MOST_OPEN", "blank_game", "start_game"), "play.games"),
    "play.solo": {"*": "play.modes.solo"},
    "play.together": {},
    "play.together.challenge": {"*": "play.modes.challenge", "ChallengePolicy": "play.retired"},
    "play.together.coop": {
        "*": "play.modes.coop.motions",
        "is_in_charge": "play.modes.coop.team",
        "state": "play.modes.coop.team",
        "CoopPolicy": "play.retired",
        "Crew": "play.modes.coop.team:Team",
        "Elsewhere": "play.seats",
    },
    "play.together.lobby": {"*": "play.modes.race.lobby"},
    "play.together.posts": {"*": "play.posts"},
    "play.together.race": {
        "*": "play.modes.race.course",
        "Field": "play.modes.race.course:RaceState",
        "RacePolicy": "play.retired",
        "load_field": "play.modes.race.course:read_race",
    },
    "play.together.starting": {"*": "play.modes.challenge", "start_coop": "play.modes.coop"},
}


def _forward(old: str, name: str) -> object:
    homes = MOVED[old]
    if not name.startswith("__") and (home := homes.get(name) or homes.get("*")):
        new = f"winery.{home}" if ":" in home else f"winery.{home}:{name}"
        found = resolve_name(new)
        warnings.warn(f"winery.{old}.{name} has moved to {new}", DeprecationWarning, stacklevel=2)
        return found
    raise AttributeError(f"module 'winery.{old}' has no attribute {name!r}")


class _Forwarding(Loader):
    """Loads the module if it is still there, and has it look in the table for what it lacks."""

    def __init__(self, real: Loader | None) -> None:
        self._real = real

    def exec_module(self, module: ModuleType) -> None:
        if self._real:
            module.__loader__ = self._real
            self._real.exec_module(module)
        vars(module)["__getattr__"] = partial(_forward, module.__name__.removeprefix("winery."))


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, old = fullname.partition(".")
        if package != "winery" or old not in MOVED:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec is None or spec.loader is None:  # A leftover `__pycache__` folder has no loader.
            return ModuleSpec(fullname, _Forwarding(None), is_package=not MOVED[old])
        spec.loader = _Forwarding(spec.loader)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
