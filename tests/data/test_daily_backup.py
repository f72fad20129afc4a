from datetime import date

import pytest

from winery.data.storage.backup import back_up, back_up_daily, stored_revision
from winery.data.storage.database import open_database
from winery.engine.errors import Refusal


@pytest.fixture
async def url(database_url):
    async with open_database(database_url):
        yield database_url


def names(folder):
    return sorted(file.name for file in (folder / "backups").iterdir())


async def test_there_is_one_copy_a_day(url, tmp_path):
    copy = await back_up_daily(url, date(2026, 3, 1))
    assert copy == tmp_path / "backups" / "winery-daily-2026-03-01.db"
    assert stored_revision(copy) == stored_revision(tmp_path / "winery.db")
    assert await back_up_daily(url, date(2026, 3, 1)) is None


async def test_the_newest_seven_are_kept_and_other_backups_are_left(url, tmp_path):
    by_hand = back_up(tmp_path / "winery.db")
    (by_hand.parent / "winery-daily-2026-02-28.db.123.part").touch()
    for day in range(1, 10):
        await back_up_daily(url, date(2026, 3, day))
    kept = [f"winery-daily-2026-03-0{day}.db" for day in range(3, 10)]
    assert names(tmp_path) == [by_hand.name, *kept]


async def test_a_copy_that_fails_leaves_only_the_older_ones(url, tmp_path, monkeypatch):
    first = await back_up_daily(url, date(2026, 3, 1))
    monkeypatch.setattr(
        "winery.data.storage.backup.integrity_problem", lambda path: "a page is missing"
    )
    with pytest.raises(Refusal, match="a page is missing"):
        await back_up_daily(url, date(2026, 3, 2))
    assert names(tmp_path) == [first.name]


async def test_postgresql_is_not_copied():
    assert await back_up_daily("postgresql:///winery", date(2026, 3, 1)) is None
