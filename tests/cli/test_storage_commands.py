import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.released import SAMPLES, restored
from winery.data.storage.migrate import is_outdated
from winery.data.storage.sqlite_files import locked, stored_revision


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


def test_restore_takes_the_latest_backup_and_sets_an_empty_database_aside(winery, database):
    refusal = f"{database.parent / 'backups'} has no sound copy; name the file to restore.\n"
    assert winery("restore") == (2, "", refusal)
    copy = winery("backup")[1].strip()
    database.write_bytes(b"")
    ended = winery("restore")
    (aside,) = database.parent.glob("*-replaced")
    assert ended == (0, f"{database}\n", f"Restored {copy}.\nThe earlier database is in {aside}.\n")
    assert stored_revision(database) == "0004"


def test_restore_does_not_choose_between_a_large_copy_and_a_later_small_one(winery, database):
    large = Path(winery("backup", "data/backups/winery-20260301-120000.db")[1].strip()).resolve()
    with closing(sqlite3.connect(small := large.with_stem("winery-20260302-120000"))) as connection:
        connection.execute("CREATE TABLE facts (name)")
    refusal = f"The latest copy, {small}, is much smaller than {large}; name one.\n"
    assert winery("restore") == (2, "", refusal)
    assert winery("restore", large)[:2] == (0, f"{database}\n")


def test_nothing_is_restored_or_copied_under_a_running_bot(winery, database):
    winery("backup", "copy.db")
    refusal = 2, "", f"Another Winery is using {database}; stop it first.\n"
    with locked(database):
        assert winery("restore", "copy.db") == winery("copy-db", "sqlite:///new.db") == refusal


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["deal winery 1", "--help", "--version"])
def test_output_that_cannot_be_written_gets_a_sentence(arguments):
    command = [sys.executable, "-c", "from winery.cli.main import main; main()", *arguments.split()]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (2, "The command failed: No space left on device.\n")
