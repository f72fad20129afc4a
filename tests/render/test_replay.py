from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageChops, ImageSequence

from tests.known import endgame, winning_line
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY
from winery.engine.taps import all_choices
from winery.render.board import Scene, compose
from winery.render.layout import BoardLayout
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
    data = draw_replay(history)
    assert len(data) < 3_000_000
    *_, (last, _) = frames(data)
    assert same(last, compose(Scene.of(history), last.height))


def frames(data):
    for frame in ImageSequence.Iterator(Image.open(BytesIO(data))):
        yield frame.convert("RGB"), frame.info["duration"]


def same(frame, board):
    return frame.tobytes() == board.convert("RGB").tobytes()


def wander(game, count):
    history, random = History(deal(GAMES[game], 4)), Random(2)
    while len(history.moves) < count:
        moves = all_choices(history.position)
        history = history.play(random.choice(moves), autoplay=False) if moves else history.undo()
    return history


def assert_rests_show(history, counts, four_colour=False):
    """The frames that are held are the boards after these numbers of moves, and no others."""
    rests = (f for f, held in frames(draw_replay(history, four_colour=four_colour)) if held > 60)
    for frame, count in zip(rests, counts, strict=True):
        scene = Scene.of(History(history.start, history.turns[:count]), four_colour=four_colour)
        assert same(frame, compose(scene, frame.height)), count


def test_every_move_of_a_win_comes_to_rest_on_its_board():
    won = play_line(History(deal(WINERY, 1)), winning_line("winery", 1), autoplay=False)
    assert_rests_show(won, range(85))


def test_eight_piles_in_four_colours_come_to_rest_on_their_boards():
    assert_rests_show(wander("citadel", 20), range(21), four_colour=True)


def test_a_long_game_shows_every_second_move_and_the_last():
    assert_rests_show(wander("winery", 161), [*range(0, 161, 2), 161])


@pytest.mark.parametrize("start", [deal(WINERY, 1), endgame(WINERY)], ids=["dealt", "won"])
def test_a_game_without_moves_is_one_frame(start):
    assert_rests_show(History(start), [0])


def test_a_card_flies_and_leaves_no_trail():
    history = play_line(History(deal(WINERY, 1)), "8d", autoplay=False)
    shown = list(frames(draw_replay(history)))
    assert [held for _, held in shown] == [1500, 60, 60, 60, 4000]
    (one, _), (two, _), (three, _) = shown[1:4]
    plan, card = BoardLayout(history.start), history.last_move.card
    x0, x1 = plan.left(history.start.place_of(card).slot), plan.left(9)
    for before, after, shares in ((one, two, (0.25, 0.55)), (two, three, (0.55, 0.85))):
        left, _, right, _ = ImageChops.difference(before, after).getbbox()
        start, end = (round(x0 + (x1 - x0) * share) for share in shares)
        assert (left, right) == (start, end + 106)
