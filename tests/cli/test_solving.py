import json

import pytest

from tests.known import POSITIONS, table, winning_line


def test_a_range_gives_a_json_line_for_each_deal(winery):
    status, out, err = winery("solve", "winery", "--deals", "1-3", "--json")
    rows = [json.loads(line) for line in out.splitlines()]
    assert (status, err) == (0, "")
    assert [(row["deal"], row["verdict"]) for row in rows] == [
        (1, "winnable"),
        (2, "lost"),
        (3, "winnable"),
    ]
    assert list(rows[0]) == ["deal", "verdict", "line", "proved_shortest", "seconds"]
    assert "Won in" in winery("replay", "winery", "--deal", 1, *rows[0]["line"])[1]


@pytest.mark.slow
def test_a_range_spread_over_workers_is_printed_in_order(winery, monkeypatch):
    monkeypatch.setattr("winery.cli.solving.usable_cores", lambda: 2)
    _, out, _ = winery("solve", "fortress", "--deals", "1-1000", "--jobs", 2)
    known = [row for row in table("verdicts.tsv") if row["game"] == "fortress"]
    *lines, total = out.splitlines()
    assert [line.split(" in ")[0] for line in lines] == [
        f"Deal {row['deal']}: {row['verdict']}" for row in known
    ]
    assert total == "209 winnable, 791 lost and 0 unknown."


def test_par_is_marked_when_proved(winery):
    length = len(winning_line("fortress", 3).split())
    _, out, _ = winery("solve", "fortress", "--deal", 3, "--par")
    assert out.startswith(f"Deal 3: winnable in {length} moves, proved shortest\n")


@pytest.mark.slow
def test_boards_may_repeat(winery, tmp_path):
    for name, case in zip("ab", POSITIONS, strict=False):
        (tmp_path / name).write_text(case["board"])
    _, out, _ = winery("solve", "winery", "--board", "a", "--board", "b", "--jobs", 1)
    assert out.splitlines()[-1] == "2 winnable, 0 lost and 0 unknown."


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("", "Give one of"),
        ("--deal 1 --deals 1-2", "Give one of"),
        ("--deals 9-1", "write 1-9"),
        ("--deals 0-5", "no deal 0"),
        ("--deals 1-2 --jobs 0", "from 1 up"),
        ("--deals many", "a range such as 1-100"),
    ],
)
def test_bad_input_exits_2_with_one_sentence(winery, arguments, sentence):
    status, out, err = winery("solve", "winery", *arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert sentence in err
