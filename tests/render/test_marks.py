from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from tests.known import POSITIONS, endgame, winning_line
from tests.render.test_board import SIGHTS, on_a_phone, picture, pile_of, strong_differences
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import read_board
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY
from winery.engine.taps import choices, landing
from winery.render import layout
from winery.render.board import Scene, draw_board
from winery.render.encoding.palette import (
    BLACK,
    BLUE,
    GREEN,
    IVORY,
    PARCHMENT,
    RED,
    ROSE,
    SHADOW,
    SHELF,
)
from winery.render.sprites.pile_labels import GREY, button_colour


def marked(scene):
    """Each card whose paper is not light, and its colour."""
    image, plan, found = picture(scene), layout.BoardLayout(scene.position), {}
    for column, pile in enumerate(scene.position.piles):
        strip, _ = plan.spacing(len(pile))
        for depth, card in enumerate(pile):
            colour = image.getpixel((plan.left(column) + 5, layout.PILE_TOP + depth * strip + 20))
            if colour not in (IVORY, PARCHMENT):
                found[card.code] = colour
    return found


def test_only_the_buried_cards_needed_next_are_marked():
    position = endgame(WINERY, "JH KS", "QS KH QH", "KC", "KD")
    assert marked(Scene(position, marks_needed=True)) == {"JH": RED, "QS": BLACK}
    assert marked(Scene(position)) == {}


def test_in_the_tightest_pile_marks_keep_the_four_colours():
    scene = Scene(pile_of(18), four_colour=True, marks_needed=True)
    assert marked(scene) == {"AC": GREEN, "AD": BLUE, "AH": RED, "AS": BLACK}


@pytest.mark.parametrize("sight", SIGHTS)
def test_a_mark_shows_on_a_phone_without_colour(sight):
    scene = Scene(endgame(WINERY, "QH KH"))
    plain, shown = (picture(replace(scene, marks_needed=on)) for on in (False, True))
    assert strong_differences(on_a_phone(plain, sight), on_a_phone(shown, sight)) > 300


def key_colours(position):
    image, plan = picture(Scene(position, keys=True)), layout.BoardLayout(position)
    piles = [image.getpixel((plan.left(i) + 12, 154)) for i in range(len(position.piles))]
    return piles, [image.getpixel((plan.left(i) + 16, 96)) for i in range(len(position.cells))]


def test_numbers_and_letters_take_the_colours_of_their_buttons():
    position = endgame(WINERY, "JH", "JS QS", "KH", "KS KD", "KC", cells="QH")
    assert key_colours(position) == (
        [GREEN, BLUE, GREY, GREEN, GREEN, *[SHELF] * 5],
        [BLUE, SHADOW],
    )


def test_a_key_has_the_colour_of_what_a_tap_does():
    won = play_line(History(deal(WINERY, 1)), winning_line("winery", 1), autoplay=False)
    for position in won.positions() + [read_board(case["board"]) for case in POSITIONS]:
        for card in filter(None, position.tops.values()):
            moves = choices(position, card)
            colour = (GREEN, BLUE, GREY, GREY)[landing(position, moves[0].to)] if moves else None
            assert button_colour(position, card) == colour


def test_a_card_that_cannot_move_has_no_key():
    position = endgame(GAMES["good-measure"], "QH KH", "KS")
    assert key_colours(position)[0][:2] == [SHELF, GREEN]


@pytest.mark.parametrize(("game", "x"), [("winery", 440), ("winery", 876), ("citadel", 548)])
def test_a_rail_parts_the_keypads_rows(game, x):
    image = picture(Scene(deal(GAMES[game], 1), keys=True))
    assert [image.getpixel((x, y)) for y in (140, 300, 690)] == [ROSE] * 3


@pytest.mark.parametrize("sight", SIGHTS)
def test_among_keys_both_ends_of_the_last_move_show(sight):
    scene = Scene.of(play_line(History(deal(WINERY, 1)), "8d", autoplay=True), keys=True)
    for without in (replace(scene, left=None), replace(scene, moved=())):
        numbers = (on_a_phone(picture(s), sight).crop((0, 40, 340, 55)) for s in (scene, without))
        assert strong_differences(*numbers) > 30


def test_a_fully_marked_board_is_under_70_kb():
    won = play_line(History(deal(WINERY, 1)), winning_line("winery", 1), autoplay=True)
    for history in [won, won.rewind(5), *(History(deal(rules, 1)) for rules in GAMES.values())]:
        data = draw_board(Scene.of(history, four_colour=True, marks_needed=True, keys=True))
        assert len(data) <= 70_000
        assert Image.open(BytesIO(data)).size == (1100, 700)
