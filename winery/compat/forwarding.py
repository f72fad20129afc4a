"""Old import paths. Whatever a release offered still imports, with a `DeprecationWarning`.

`paths` says where each name went. The modules beside this one have those whose arguments changed.
"""

import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType

from winery.compat.paths import MOVED


def _forward(old: str, name: str) -> object:
    homes = MOVED[old]
    if name == "__all__":
        module = import_module(f"winery.{homes.get('*', old)}")
        return [one for one in {*vars(module), *homes} if one[0] not in "_*"]
    if not name.startswith("__") and (home := homes.get(name) or homes.get("*")):
        new = f"winery.{home}" if ":" in home else f"winery.{home}:{name}"
        found = resolve_name(new)
        if old.startswith(("bot.", "data.", "play.")):  # They give live classes their old members.
            import_module("winery.compat.games")
            import_module("winery.compat.play")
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
