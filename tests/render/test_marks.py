from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from tests.known import endgame, winning_line
from tests.render.test_board import SIGHTS, on_a_phone, picture, pile_of, strong_differences
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY
from winery.render import layout
from winery.render.board import Scene, draw_board
from winery.render.palette import BLACK, BLUE, GREEN, IVORY, PARCHMENT, RED


def highlighted(scene):
    """Each card whose paper is not light, and its colour."""
    image, plan, found = picture(scene), layout.BoardLayout(scene.position), {}
    for column, pile in enumerate(scene.position.piles):
        strip, _ = plan.spacing(len(pile))
        for depth, card in enumerate(pile):
            colour = image.getpixel((plan.left(column) + 5, layout.PILE_TOP + depth * strip + 20))
            if colour not in (IVORY, PARCHMENT):
                found[card.code] = colour
    return found


def test_only_the_buried_cards_needed_next_are_highlighted():
    position = endgame(WINERY, "JH KS", "QS KH QH", "KC", "KD")
    assert highlighted(Scene(position, highlight_needed=True)) == {"JH": RED, "QS": BLACK}
    assert highlighted(Scene(position)) == {}


def test_in_the_tightest_pile_highlights_keep_the_four_colours():
    scene = Scene(pile_of(18), four_colour=True, highlight_needed=True)
    assert highlighted(scene) == {"AC": GREEN, "AD": BLUE, "AH": RED, "AS": BLACK}


@pytest.mark.parametrize("sight", SIGHTS)
def test_a_highlight_shows_on_a_phone_without_colour(sight):
    scene = Scene(endgame(WINERY, "QH KH"))
    plain, shown = (picture(replace(scene, highlight_needed=on)) for on in (False, True))
    assert strong_differences(on_a_phone(plain, sight), on_a_phone(shown, sight)) > 300


def test_a_fully_highlighted_board_is_under_70_kb():
    won = play_line(History(deal(WINERY, 1)), winning_line("winery", 1), autoplay=True)
    for history in [won, won.rewind(5), *(History(deal(rules, 1)) for rules in GAMES.values())]:
        data = draw_board(Scene.of(history, four_colour=True, highlight_needed=True))
        assert len(data) <= 70_000
        assert Image.open(BytesIO(data)).size == (1100, 700)
