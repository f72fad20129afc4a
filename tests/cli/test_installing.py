"""The scripts, with stand-ins for pip and `winery`, and what `pyproject.toml` asks for."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.loopback.process import ROOT, clean_environment

PYTHON = f"""#!/bin/sh
case "$*" in
"-m pip install"*) for last; do :; done; echo "$last" >>installs; exit "${{PIP_STATUS:-0}}" ;;
-m*) ;;
*) exec {shlex.quote(sys.executable)} "$@" ;;
esac
"""
WINERY = '#!/bin/sh\necho winery "$@"\n'


@pytest.fixture
def run(tmp_path):
    """`scripts/run` in a copy. Gives its status, output and errors, and all that was installed."""
    if sys.platform == "win32":
        pytest.skip("needs a POSIX shell")
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name, text in ("python", PYTHON), ("winery", WINERY):
        (tmp_path / ".venv/bin" / name).write_text(text)
        (tmp_path / ".venv/bin" / name).chmod(0o755)
    for name in "pyproject.toml", "constraints.txt":
        (tmp_path / name).touch()

    def run(*arguments, **settings):
        ran = subprocess.run(
            [tmp_path / "scripts/run", *arguments],
            env=clean_environment(tmp_path, PYTHONPATH=str(ROOT), **settings),
            capture_output=True,
            text=True,
        )
        return ran.returncode, ran.stdout, ran.stderr, (tmp_path / "installs").read_text().split()

    return run


@pytest.mark.parametrize(
    ("settings", "arguments", "demo"),
    [
        ("DISCORD_TOKEN=abc", [], False),
        ("DISCORD_TOKEN=abc\nWINERY_LOG_LEVEL=loud", [], False),
        ("DISCORD_TOKEN=abc", ["demo", "--no-browser"], True),
        ("DISCORD_TOKEN=", [], True),
        ("DISCORD_TOKEN=", ["doctor"], False),
    ],
)
@pytest.mark.slow
def test_the_demos_libraries_are_installed_only_for_the_demo(
    run, tmp_path, settings, arguments, demo
):
    (tmp_path / ".env").write_text(settings)
    status, out, _, installs = run(*arguments)
    assert (status, out.split()) == (0, ["winery", *arguments])
    assert installs == [".[postgres]", *[".[demo,postgres]"] * demo]


def test_a_failed_install_gets_one_sentence_and_is_repeated_until_it_works(run):
    status, out, err, _ = run("doctor", PIP_STATUS="1")
    _installing, sentence = err.splitlines()
    assert (status, out) == (2, "")
    assert re.fullmatch(
        r"The install failed: either the network is down, or a library has no build for "
        r"Python 3\.\S+ on \w+ \w+\. The README lists what is supported\.",
        sentence,
    )
    run("doctor")
    assert run("doctor") == (0, "winery doctor\n", "", [".[postgres]"] * 2)


def plain(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    return {
        plain(one): one for one in project["dependencies"] + extras["demo"] + extras["postgres"]
    }


def test_every_library_that_is_imported_is_asked_for():
    imported = set()
    for path in (ROOT / "winery").rglob("*.py"):
        imported.update(
            re.findall(r"(?m)^ *(?:from (?=\S+ import )|import )(\w+)", path.read_text("utf-8"))
        )
    providers, declared = packages_distributions(), requirements()
    libraries = imported - sys.stdlib_module_names - {"winery"}
    assert {"aiohttp", "discord", "psycopg"} <= libraries
    assert {
        one for one in libraries if declared.keys().isdisjoint(map(plain, providers[one]))
    } == set()


def test_a_library_whose_insides_are_used_has_an_upper_bound():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.partition("## Under the libraries")[2].partition("\n## ")[0]
    libraries = list(map(plain, re.findall(r"(?m)^\| `[^|]+\| (\S+) \|", table)))
    assert "discord-py" in libraries
    assert [one for one in libraries if not re.search("<|==", requirements()[one])] == []
