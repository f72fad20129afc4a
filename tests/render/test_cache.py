from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from time import sleep
from types import SimpleNamespace

import pytest

from winery.bot.game.review import replay
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.rules import WINERY
from winery.render.replay import FileCache


def test_the_least_recently_used_files_make_room():
    recent, drawn = FileCache(10), []
    for key in "abacab":
        assert recent.get(key, lambda k=key: drawn.append(k) or k.encode() * 4) == key.encode() * 4
    assert drawn == list("abcb")


def test_a_file_larger_than_the_room_is_returned_but_not_kept():
    recent = FileCache(3)
    assert [recent.get("a", lambda: b"long"), recent.get("a", lambda: b"new")] == [b"long", b"new"]


def test_a_failure_is_not_kept():
    recent = FileCache(10)
    with pytest.raises(ZeroDivisionError):
        recent.get("a", lambda: 1 / 0)
    assert recent.get("a", lambda: b"a") == b"a"


def test_two_requests_at_once_draw_once():
    recent, drawn, together = FileCache(10), [], Barrier(2)

    def draw():
        drawn.append("a")
        sleep(0.05)
        return b"a"

    def ask(_):
        together.wait()
        return recent.get("a", draw)

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(ask, range(2))) == [b"a", b"a"]
    assert drawn == ["a"]


def test_a_replay_is_reused_only_for_the_same_cards_and_deck():
    def drawn(number, four_colour):
        player = SimpleNamespace(text_only=False, four_colour=four_colour)
        return replay(History(deal(WINERY, number)), "a game", player).draw()

    assert drawn(1, False) is drawn(1, False)
    assert len({drawn(1, False), drawn(1, True), drawn(2, False)}) == 3
