import subprocess
import sys
from pathlib import Path

import pytest

from tests.released import SAMPLES, restored
from winery.data.storage.backup import stored_revision
from winery.data.storage.migrate import is_outdated


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", restored(SAMPLES[0], tmp_path / "data"))
    return tmp_path / "data" / "winery.db"


@pytest.mark.slow
def test_copy_db_migrates_the_copy_and_leaves_an_old_source_untouched(winery, database, tmp_path):
    before = database.read_bytes()
    assert winery("copy-db", "sqlite:///copy.db")[0] == 0
    assert (list(database.parent.iterdir()), database.read_bytes()) == ([database], before)
    assert not is_outdated(stored_revision(tmp_path / "copy.db"))


def test_copy_db_knows_its_source_under_another_name(winery, database):
    refusal = "The source and the target are the same database.\n"
    assert winery("copy-db", "sqlite:///data/winery.db") == (2, "", refusal)
    assert stored_revision(database) == "0004"


@pytest.mark.parametrize("name", ["x" * 300, "x" * 300 + "/copy.db"], ids=["file", "folder"])
def test_a_name_that_is_too_long_gets_a_sentence(winery, database, name):
    assert winery("backup", name) == (2, "", f"The backup to {name} failed: File name too long.\n")
    assert winery("restore", name)[0] == winery("copy-db", f"sqlite:///{name}")[0] == 2


def test_restore_never_overwrites(winery, database):
    winery("backup", "copy.db")
    refusal = f"{database} is in the way; stop the bot, and move or delete it.\n"
    assert winery("restore", "copy.db") == (2, "", refusal)
    database.unlink()
    assert winery("restore", "copy.db") == (0, f"{database}\n", "")
    assert stored_revision(database) == "0004"


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["deal winery 1", "--help", "--version"])
def test_output_that_cannot_be_written_gets_a_sentence(arguments):
    command = [sys.executable, "-c", "from winery.cli.main import main; main()", *arguments.split()]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (2, "The command failed: No space left on device.\n")
