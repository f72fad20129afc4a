import json
from contextlib import nullcontext

import pytest

from winery.engine.cards import CARDS


@pytest.fixture(autouse=True)
def one_worker(monkeypatch, solver):
    monkeypatch.setattr("winery.cli.solving.Solver", lambda: nullcontext(solver))


def test_the_json_line_sends_the_goal_home(winery, tmp_path):
    status, out, err = winery("puzzle", "fortress", "--seed", 1, "--difficulty", "medium", "--json")
    puzzle = json.loads(out)
    assert (status, err, list(puzzle)) == (0, "", ["board", "goal", "taps", "line"])
    assert puzzle["taps"] == len(puzzle["line"]) == 7
    (tmp_path / "board").write_text(puzzle["board"])
    _, out, _ = winery("replay", "fortress", "--board", "board", "--json", *puzzle["line"])
    assert f"{puzzle['goal']}>f" in json.loads(out)["moves"]


@pytest.mark.parametrize(("seed", "taps"), [(0, 3), (1, 4), (2, 5), (-1, 5)])
def test_plain_output_is_easy_unless_told(winery, seed, taps):
    puzzle = json.loads(winery("puzzle", "winery", "--seed", seed, "--json")[1])
    assert winery("puzzle", "winery", "--seed", seed)[1] == (
        f"{puzzle['board']}\nGet {CARDS[puzzle['goal']]} home in {taps} taps.\n"
        f"Answer: {' '.join(puzzle['line'])}\n"
    )


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("winery", "Missing option '--seed'."),
        ("winery --seed x", "Invalid value for '--seed'"),
        ("chess --seed 1", "There is no game called"),
        ("winery --seed 1 --difficulty gentle", "takes easy, medium, hard or expert, not"),
    ],
)
def test_bad_input_gets_one_sentence(winery, arguments, sentence):
    status, out, err = winery("puzzle", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert sentence in err
