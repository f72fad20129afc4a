from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.engine.sweeps import sweep
from tests.known import POSITIONS, endgame, winning_line
from tests.render.pictures import compose
from winery.engine.cards import DECK, Card, Suit
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import read_board
from winery.engine.notation.typed_lines import play_line
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.render import cards, layout
from winery.render.board import Scene, draw_board

# Machado, Oliveira and Fernandes (2009), severity 1.0.
DEUTERANOPIA = (0.367, 0.861, -0.228, 0, 0.280, 0.673, 0.047, 0, -0.012, 0.043, 0.969, 0)
SIGHTS = {
    "greyscale": lambda image: image.convert("L"),
    "deuteranopia": lambda image: image.convert("RGB", DEUTERANOPIA).convert("L"),
}
PHONE = 340 / layout.WIDTH


def picture(scene):
    return Image.open(BytesIO(draw_board(scene))).convert("RGB")


def phone_sized(image):
    return image.resize((340, round(image.height * PHONE)), Image.Resampling.LANCZOS)


def on_a_phone(image, sight):
    return SIGHTS[sight](phone_sized(image))


def pile_of(height, ninth=DECK[-1]):
    others = [card for card in DECK if card != ninth]
    pile = (*others[:8], ninth, *others[8:])[:height]
    return Position(FORTRESS, (pile, *[()] * 9))


def strong_differences(one, other):
    return sum(ImageChops.difference(one, other).histogram()[64:])


@sweep("every", sample=20, full=1)
def test_pictures_are_eleven_by_seven_and_under_70_kb(every):
    won = play_line(History(deal(WINERY, 1)), winning_line("winery", 1), autoplay=True)
    positions = [won.position, *(deal(rules, 1) for rules in GAMES.values())]
    positions += [read_board(case["board"]) for case in POSITIONS]
    for position in positions[::every]:
        for four_colour in (False, True):
            data = draw_board(Scene(position, four_colour=four_colour))
            assert len(data) <= 70_000
            if max(map(len, position.piles)) <= 13:
                assert Image.open(BytesIO(data)).size == (1100, 700)


@pytest.mark.parametrize("height", [1, 6, 7, 9, 10, 13, 14, 18, 52])
def test_the_top_card_of_any_pile_is_on_the_canvas(height):
    plan = layout.BoardLayout(position := pile_of(height))
    _, top, tall = plan.box(position.places[0], position.piles[0][-1])
    assert top + tall <= picture(Scene(position)).height


@pytest.mark.parametrize("strip", cards.STRIPS)
@pytest.mark.parametrize("width", [106, 134])
def test_every_rank_and_suit_is_whole_within_its_strip(strip, width):
    for card in DECK:
        image = cards.card_top(card, cards.Pack(width=width), strip).image.convert("L")
        hidden = image.crop((8, strip + 2, width - 8, strip + 6))
        assert hidden.getextrema()[0] > 200, card


@sweep("deck", sample=[card for card in DECK if card.rank in (6, 8)], full=DECK)
def test_in_the_tallest_pile_on_a_phone_no_two_cards_look_alike(deck):
    strip, _ = layout.BoardLayout(pile_of(18)).spacing(18)
    top = layout.PILE_TOP + 8 * strip
    box = [round(edge * PHONE) for edge in (6, top, 6 + cards.WIDTH, top + strip)]
    shown = {card: phone_sized(picture(Scene(pile_of(18, card)))).crop(box) for card in deck}
    for sight, convert in SIGHTS.items():
        seen = {card: convert(image) for card, image in shown.items()}
        for one, other in combinations(deck, 2):
            assert strong_differences(seen[one], seen[other]) >= 4, (sight, one, other)


@pytest.mark.parametrize("sight", SIGHTS)
def test_the_last_move_shows_without_colour(sight):
    history = play_line(History(deal(WINERY, 1)), "8d", autoplay=True)
    marked = on_a_phone(picture(Scene.of(history)), sight)
    plain = on_a_phone(picture(Scene(history.position)), sight)
    assert strong_differences(marked, plain) > 300


def test_the_four_colour_deck_has_four_colours():
    def tint(suit, four_colour):
        pip = (
            cards.face(Card(5, suit), cards.Pack(four_colour))
            .image.convert("RGB")
            .crop((50, 98, 56, 104))
        )
        return tuple(ImageStat.Stat(pip).median)

    assert len({tint(suit, True) for suit in Suit}) == 4
    assert len({tint(suit, False) for suit in Suit}) == 2


def test_a_foundation_shows_how_far_it_has_come():
    pictures = {
        picture(Scene(endgame(WINERY, f"{rank}H"))).crop((600, 0, 1100, 130)).tobytes()
        for rank in "A23456789TJQK"
    }
    assert len(pictures) == 13


def test_the_file_holds_exactly_the_pixels_drawn():
    scene = Scene(deal(WINERY, 1))
    Image.open(BytesIO(draw_board(scene))).verify()
    assert picture(scene).tobytes() == compose(scene).convert("RGB").tobytes()
