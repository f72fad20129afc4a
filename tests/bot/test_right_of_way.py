"""A replay's thread stands aside while taps are handled."""

import asyncio

from tests.known import winning_line
from winery.bot.core.right_of_way import RightOfWay
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.rules import WINERY
from winery.engine.typed import play_line
from winery.render.replay import draw_replay


async def test_a_replay_goes_on_when_the_last_tap_is_done(monkeypatch):
    monkeypatch.setattr("winery.bot.core.right_of_way._LONGEST_PAUSE", None)
    way = RightOfWay()
    with way.claimed():
        with way.claimed():
            replay = asyncio.create_task(asyncio.to_thread(way.give_way))
        done, _ = await asyncio.wait([replay], timeout=0.05)
        assert done == set()
    assert await replay is None


def test_a_tap_that_never_ends_only_slows_a_replay():
    opening = " ".join(winning_line("winery", 3).split()[:4])
    game = play_line(History(deal(WINERY, 3)), opening, autoplay=False)
    way, steps = RightOfWay(), []
    with way.claimed():
        replay = draw_replay(game, pause=lambda: steps.append(way.give_way()))
    assert (replay, len(steps)) == (draw_replay(game), 4)
