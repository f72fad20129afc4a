import re
import sys
from pathlib import Path

import pytest

from benchmarks.memory import peaks
from winery.engine.deals import deal
from winery.engine.rules import GAMES
from winery.solver.answers import Verdict
from winery.solver.client import Solver

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc")]


async def test_with_no_setting_the_bot_and_its_worker_stay_under_400_mb(monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # A forked bot would hold the tests' memory too.
    found = {part: (total, worker) async for part, total, worker in peaks(cold=True)}
    assert list(found) == ["dailies", "hints", "replays"]
    assert all(100 < worker < 230 and total < 400 for total, worker in found.values()), found


def test_the_worker_gives_back_the_memory_of_a_long_search():
    with Solver(small_host=True) as solver:
        hard = solver.submit("solve", deal(GAMES["good-measure"], 27)).result()
        status = Path(f"/proc/{solver.worker.pid}/status").read_text()
    peak, now = map(int, re.findall(r"Vm(?:HWM|RSS):\s*(\d+) kB", status))
    assert hard.verdict is Verdict.UNKNOWN
    assert peak - now > 30_000
