"""The cache of machine code, tried on one small function in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from winery.cli.doctor import _cache_advice
from winery.solver.cache_folders import cache_folders, cache_roots
from winery.solver.kernel.compiling import _source_hash

ROOT = Path(__file__).parents[2]
PROGRAM = """
import resource, sys
from winery.solver.kernel.compiling import compiled

@compiled
def triple(number):
    return 3 * number

if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(triple(14), "loaded" if triple.stats.cache_hits else "compiled")
"""
COMPILED, LOADED = "42 compiled\n", "42 loaded\n"
DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed in the middle": lambda data: data[:200] + bytes(200) + data[400:],
}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX limits and modes")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "temporary").mkdir()
    folders = {"NUMBA_CACHE_DIR": tmp_path / "cache", "TMPDIR": tmp_path / "temporary"}
    environment = os.environ | folders | {"PYTHONPATH": ROOT}
    return lambda *arguments: subprocess.check_output(
        [sys.executable, tmp_path / "program.py", *arguments], env=environment, text=True
    )


def test_a_change_in_any_subfolder_of_the_kernel_names_a_new_cache(tmp_path):
    module = tmp_path / "kernel" / "search" / "best_first.py"
    module.parent.mkdir(parents=True)
    names = []
    for source in ("LIMIT = 1", "LIMIT = 2", "LIMIT = 1"):
        module.write_text(source)
        names.append(_source_hash(tmp_path / "kernel"))
    assert names[0] == names[2] != names[1]


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_once(run, tmp_path, ending, damage):
    assert run() == COMPILED
    [file] = (tmp_path / "cache").rglob(f"*.{ending}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [run(), run()] == [COMPILED, LOADED]


@posix_only
@pytest.mark.slow
def test_a_full_disk_compiles_what_it_lacks_and_loads_what_it_has(run):
    assert [run("full"), run(), run("full")] == [COMPILED, COMPILED, LOADED]


@posix_only
@pytest.mark.slow
def test_a_cache_that_cannot_be_written_to_gives_way_to_one_temporary_folder(run, tmp_path):
    (tmp_path / "cache").touch()  # Unlike a folder's mode, this stops root too.
    assert [run(), run()] == [COMPILED, LOADED]
    assert [one.name for one in (tmp_path / "temporary").iterdir()] == [
        f"winery-solver-{os.getuid()}"
    ]


@posix_only
def test_doctor_says_where_the_code_goes_when_the_cache_cannot_take_it(tmp_path, monkeypatch):
    cache, spare = tmp_path / "cache", tmp_path / f"winery-solver-{os.getuid()}"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert _cache_advice() == ""
    cache.rmdir()
    cache.touch()
    advice = (
        f" Its cache, {cache}, is read-only or full, so new code is {{}}; "
        "make room there, or set NUMBA_CACHE_DIR to another folder."
    )
    assert _cache_advice() == advice.format(f"kept in {spare}")
    spare.chmod(0o777)
    assert cache_roots() == [cache]
    assert _cache_advice() == advice.format("compiled again and again")


def test_only_the_three_versions_last_used_keep_their_code(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache := tmp_path / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    ours, not_ours = [digit * 16 for digit in "12345"], ["f" * 16, "notes"]
    for age, name in enumerate((*ours, *not_ours)):
        (cache / name / ("photos" if name == "f" * 16 else "kernel_0a")).mkdir(parents=True)
        os.utime(cache / name, (0, 1000 - age))
    assert cache_folders(ours[4])[0] == cache / ours[4]
    assert sorted(one.name for one in cache.iterdir()) == [*ours[:2], ours[4], *not_ours]
    cache_folders("6" * 16)
    assert sorted(one.name for one in cache.iterdir()) == [ours[0], ours[4], *not_ours]
