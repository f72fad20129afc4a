from io import BytesIO
from random import Random

from PIL import Image

from tests.known import winning_line
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.rules import WINERY
from winery.engine.taps import all_choices
from winery.engine.typed import play_line
from winery.render.board import Scene, compose
from winery.render.replay import draw_replay


def test_a_replay_runs_from_the_deal_to_the_win_pixel_for_pixel():
    won = play_line(History(deal(WINERY, 1)), winning_line("winery", 1), autoplay=True)
    data = draw_replay(won)
    assert len(data) < 3_000_000
    replay = Image.open(BytesIO(data))
    for frame, position in ((0, won.start), (replay.n_frames - 1, won.position)):
        replay.seek(frame)
        assert replay.convert("RGB").tobytes() == compose(Scene(position)).convert("RGB").tobytes()


def test_the_longest_game_is_under_3_mb():
    history = play_line(
        History(deal(WINERY, 3)), winning_line("winery", 3)[:180].rsplit(" ", 1)[0], autoplay=False
    )
    random = Random(1)
    while len(history.moves) < 2000:
        moves = all_choices(history.position)
        history = history.play(random.choice(moves), autoplay=False) if moves else history.undo()
    assert len(draw_replay(history)) < 3_000_000
