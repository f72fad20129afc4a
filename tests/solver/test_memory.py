import sys

import pytest

from benchmarks.memory import peaks


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
async def test_with_no_setting_the_bot_and_its_worker_stay_under_400_mb(monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # A forked bot would hold the tests' memory too.
    found = {part: (total, worker) async for part, total, worker in peaks(cold=True)}
    assert list(found) == ["dailies", "hints", "replays"]
    assert all(100 < worker < 230 and total < 400 for total, worker in found.values()), found
