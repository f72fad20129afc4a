import json
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from tests.compatibility.names import parameters

RELEASED = Path(__file__).parent / "released"
MODULES = [
    pytest.param(path, names, id=f"{record.stem}-{path}")
    for record in sorted(RELEASED.glob("*.json"))
    for path, names in json.loads(record.read_text()).items()
]

pytestmark = pytest.mark.filterwarnings("ignore:winery.* has moved:DeprecationWarning")


def broken_promises(then, now):
    """The old parameters that are gone, out of place or newly required, and new required ones."""
    broken = []
    for place, old in enumerate(then):
        name = old.strip(":=")
        forms = {f"{name}=", f":{name}=", old, old.lstrip(":")}
        by_name = old.startswith((":", "*"))
        if not forms & set(now if by_name else [n for n in now[place : place + 1] if n[0] != ":"]):
            broken.append(old)
    known = {old.strip(":=") for old in then}
    return broken + [n for n in now if n.strip(":") not in known and n[-1] != "=" and n[0] != "*"]


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (["a", "b=", "new=", ":c="], []),
        (["b=", "a=", ":c="], ["a", "b="]),
        (["a", "b", ":c="], ["b="]),
        (["a", "b=", ":c=", ":new"], [":new"]),
        (["a", ":b="], ["b=", ":c="]),
    ],
)
def test_a_changed_signature_is_noticed(now, broken):
    assert broken_promises(["a", "b=", ":c="], now) == broken


@pytest.mark.parametrize(("path", "names"), MODULES)
def test_a_released_name_imports_from_its_old_path_and_takes_its_old_arguments(path, names):
    module = import_module(path)
    for name, then in names.items():
        now = parameters(reduce(getattr, name.split("."), module))
        assert then is None or broken_promises(then, now) == [], name


@pytest.mark.parametrize("program", sorted(RELEASED.glob("*.py")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_program_written_for_a_release_still_runs(program, tmp_path, solver):
    ran = subprocess.run([sys.executable, program], cwd=tmp_path, capture_output=True, text=True)
    printed_then = program.with_suffix(".txt").read_text().replace("Move 1 of 1, ", "")  # Reworded.
    assert (ran.returncode, ran.stdout) == (0, printed_then), ran.stderr


def test_an_old_path_warns_and_names_the_new_one():
    with pytest.warns(DeprecationWarning, match=r"moved to winery\.play\.modes\.coop\.team:Team$"):
        assert import_module("winery.play.together.coop").Crew.__name__ == "Team"


@pytest.mark.parametrize("path", ["engine.words", "engine.move_text", "engine.history"])
def test_importing_everything_from_an_old_path_gives_its_released_names(path):
    imported = {}
    exec(f"from winery.{path} import *", imported)
    released = json.loads((RELEASED / "6020519.json").read_text())[f"winery.{path}"]
    assert {name for name in released if "." not in name} - imported.keys() == set()
