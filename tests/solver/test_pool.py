import pytest

from winery.solver import pool

VERSION_1 = "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/\n"
QUOTA, PERIOD = "cpu,cpuacct/cpu.cfs_quota_us", "cpu,cpuacct/cpu.cfs_period_us"


@pytest.mark.parametrize(
    ("groups", "files", "workers"),
    [
        (None, {}, 16),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 16),
        ("0::/", {"cpu.max": "100000 100000"}, 1),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/", {"cpu.max": "6400000 100000"}, 16),
        ("0::/", {"cpu.max": "800000 100000", "memory.max": 2**30}, 2),
        ("0::/", {"memory.max": 2**28}, 1),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        (VERSION_1, {QUOTA: -1, PERIOD: 100000, "memory/memory.limit_in_bytes": 2**63}, 16),
        (VERSION_1, {QUOTA: 200000, PERIOD: 100000}, 2),
        (VERSION_1, {"memory/docker/abc/memory.limit_in_bytes": 2**29}, 1),
    ],
)
def test_workers_fit_the_container(tmp_path, monkeypatch, groups, files, workers):
    for name, content in (files | ({"own": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}".strip() + "\n")
    monkeypatch.setattr(pool, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(pool, "_ALL_GROUPS", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    assert pool.usable_cores() == workers
