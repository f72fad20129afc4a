from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageChops, ImageSequence

from tests.engine.sweeps import sweep
from tests.known import endgame, moves, winning_line
from tests.render.pictures import compose
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY
from winery.engine.taps import all_choices
from winery.render.board import Scene
from winery.render.layout import BoardLayout
from winery.render.replay import draw_replay


def win(last_moves, *, autoplay):
    """Return the end of the 84-move win of Winery deal 1 as a game of its own."""
    line = winning_line("winery", 1).split()
    start = deal(WINERY, 1).after(moves(" ".join(line[:-last_moves])))
    return play_line(History(start), " ".join(line[-last_moves:]), autoplay=autoplay)


@sweep("length", sample=12, full=84)
def test_a_replay_runs_from_the_deal_to_the_win_pixel_for_pixel(length):
    won = win(length, autoplay=True)
    data = draw_replay(won)
    assert len(data) < 3_000_000
    replay = Image.open(BytesIO(data))
    for frame, position in ((0, won.start), (replay.n_frames - 1, won.position)):
        replay.seek(frame)
        assert replay.convert("RGB").tobytes() == compose(Scene(position)).convert("RGB").tobytes()


@pytest.mark.slow
def test_the_longest_game_is_under_3_mb():
    history = play_line(
        History(deal(WINERY, 3)), winning_line("winery", 3)[:180].rsplit(" ", 1)[0], autoplay=False
    )
    assert_fits_and_ends_on_its_board(play_randomly(history, 2000, Random(1)), 3_000_000)


def test_a_replay_that_would_be_too_large_shows_fewer_frames(monkeypatch):
    history = wander("winery", 12)
    limit = len(draw_replay(history)) * 2 // 3
    monkeypatch.setattr("winery.render.replay.MAX_BYTES", limit)
    assert_fits_and_ends_on_its_board(history, limit)


def assert_fits_and_ends_on_its_board(history, limit):
    data = draw_replay(history)
    assert len(data) < limit
    replay = Image.open(BytesIO(data))
    replay.seek(replay.n_frames - 1)
    assert same(replay.convert("RGB"), compose(Scene.of(history), replay.height))


def frames(data, longer_than=0):
    for frame in ImageSequence.Iterator(Image.open(BytesIO(data))):
        if frame.info["duration"] > longer_than:
            yield frame.convert("RGB"), frame.info["duration"]


def same(frame, board):
    return frame.tobytes() == board.convert("RGB").tobytes()


def wander(game, count):
    return play_randomly(History(deal(GAMES[game], 4)), count, Random(2))


def play_randomly(history, count, random):
    while len(history.moves) < count:
        legal = all_choices(history.position)
        history = history.play(random.choice(legal), autoplay=False) if legal else history.undo()
    return history


def assert_rests_show(history, counts, four_colour=False):
    """Assert that the long frames are exactly the boards after these numbers of moves."""
    rests = frames(draw_replay(history, four_colour=four_colour), longer_than=60)
    for (frame, _), count in zip(rests, counts, strict=True):
        scene = Scene.of(History(history.start, history.turns[:count]), four_colour=four_colour)
        assert same(frame, compose(scene, frame.height)), count


@sweep("length", sample=12, full=84)
def test_every_move_of_a_win_comes_to_rest_on_its_board(length):
    assert_rests_show(win(length, autoplay=False), range(length + 1))


@sweep("length", sample=5, full=20)
def test_eight_piles_in_four_colours_come_to_rest_on_their_boards(length):
    assert_rests_show(wander("citadel", length), range(length + 1), four_colour=True)


@pytest.mark.slow
def test_a_long_game_shows_every_second_move_and_the_last():
    assert_rests_show(wander("winery", 161), [*range(0, 161, 2), 161])


def test_a_game_just_over_the_move_limit_shows_every_second_move_and_the_last(monkeypatch):
    monkeypatch.setattr("winery.render.replay._MAX_MOVES_SHOWN", 10)
    assert_rests_show(wander("winery", 11), [*range(0, 11, 2), 11])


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
