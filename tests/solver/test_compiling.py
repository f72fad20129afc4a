"""The cache of machine code."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from winery.cli.doctor import _cache_advice
from winery.solver import code_cache
from winery.solver.process import WorkerProcess

ROOT = Path(__file__).parents[2]
PROGRAM = """
import resource, sys
if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
from winery.solver.kernel.compiling import compiled

@compiled
def triple(number):
    return 3 * number

print(triple(14), "loaded" if triple.__wrapped__.stats.cache_hits else "compiled")
"""
COMPILE = ("compile_part", ("easier game",))
"""The quickest part to compile. The job answers whether it was cached."""
COMPILED, LOADED = "42 compiled\n", "42 loaded\n"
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


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    code_cache.cache_root.cache_clear()
    yield tmp_path / "cache"
    code_cache.cache_root.cache_clear()


def test_a_change_anywhere_in_the_kernel_names_a_new_cache(tmp_path):
    names = []
    for source in ("LIMIT = 1", "LIMIT = 2", "LIMIT = 1"):
        (tmp_path / "bits.py").write_text(source)
        names.append(code_cache._kernel_hash(tmp_path))
    assert names[0] == names[2] != names[1]


@pytest.mark.slow
def test_a_damaged_cache_is_deleted_and_made_again(cache):
    worker = WorkerProcess()
    try:
        assert worker.run(*COMPILE) is False
        for ending, damage in (
            ("nbi", lambda data: data[: len(data) // 2]),
            ("nbc", lambda data: data.replace(b"ELF\2\1\1", bytes(6))),  # It crashes the worker.
        ):
            worker.discard()
            for file in cache.rglob(f"*.{ending}"):
                file.write_bytes(damage(file.read_bytes()))
            assert worker.run(*COMPILE) is False
        worker.discard()
        assert worker.run(*COMPILE) is True
    finally:
        worker.discard()


@posix_only
@pytest.mark.slow
def test_a_full_disk_still_compiles(run):
    assert [run("full"), run(), run()] == [COMPILED, COMPILED, LOADED]


@pytest.mark.slow
def test_a_read_only_cache_gives_way_to_a_folder_that_is_removed_at_exit(run, tmp_path):
    (tmp_path / "cache").touch()  # Unlike a folder's mode, this stops root too.
    assert [run(), run()] == [COMPILED, COMPILED]
    assert sorted(one.name for one in tmp_path.rglob("*")) == ["cache", "program.py", "temporary"]


@pytest.mark.slow
def test_with_a_read_only_cache_the_workers_share_a_temporary_one(cache):
    cache.touch()
    worker = WorkerProcess()
    for was_cached in (False, True):
        answer = worker.run(*COMPILE)
        worker.discard()
        assert answer is was_cached


def test_doctor_says_when_the_cache_cannot_take_the_code(cache):
    assert _cache_advice() == ""
    cache.rmdir()
    cache.touch()
    code_cache.cache_root.cache_clear()
    assert _cache_advice() == (
        f" Its cache, {cache}, is read-only or full, so it is compiled at every start; "
        "make room there, or set NUMBA_CACHE_DIR to another folder."
    )


def test_only_the_three_versions_last_used_keep_their_code(cache, monkeypatch):
    ours, not_ours = [digit * 16 for digit in "12345"], ["f" * 16, "notes"]
    for age, name in enumerate((*ours, *not_ours)):
        (cache / name / ("photos" if name == "f" * 16 else "kernel_0a")).mkdir(parents=True)
        os.utime(cache / name, (0, 1000 - age))
    for version, kept in (
        (ours[4], [*ours[:2], ours[4]]),
        ("6" * 16, [ours[0], ours[4], "6" * 16]),
    ):
        monkeypatch.setattr(code_cache, "_kernel_hash", lambda version=version: version)
        assert code_cache.open_cache() == cache / version
        assert sorted(one.name for one in cache.iterdir()) == [*kept, *not_ours]
