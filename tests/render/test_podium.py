from functools import cache
from io import BytesIO

import pytest
from PIL import Image, ImageChops

from winery.render.palette import BRASS, CLOTH, GOLD, IVORY, PALETTE, SHELF, blend
from winery.render.podium import PodiumEntry, draw_podium

SILVER = blend(SHELF, IVORY, 0.75)
FIRST, SECOND, THIRD = (400, GOLD), (438, SILVER), (468, BRASS)


@cache
def podium(*ranks, name="Ada"):
    places = [PodiumEntry(rank, name, "412 points") for rank in ranks]
    return draw_podium("Champions", "Week of 2 March", places)


def pixels(png):
    return Image.open(BytesIO(png)).convert("RGB")


def changed(one, other):
    return ImageChops.difference(pixels(one), pixels(other)).getbbox()


@pytest.mark.parametrize("ranks", [(), (1,), (1, 2), (1, 2, 3), (1, 1, 1, 1, 1), (1, 20, 300)])
def test_it_is_a_small_picture_in_the_shared_palette(ranks):
    png = podium(*ranks, name="Wolfgang Amadeus Mozart of 1756!")
    image = Image.open(BytesIO(png))
    assert (image.size, bytes(image.getpalette())) == ((1100, 700), PALETTE)
    assert len(png) < 70_000


@pytest.mark.parametrize(
    ("ranks", "steps"),
    [
        ((1,), {290: FIRST}),
        ((1, 2), {130: FIRST, 570: SECOND}),
        ((1, 1), {130: FIRST, 570: FIRST}),
        ((1, 2, 3), {40: SECOND, 392: FIRST, 744: THIRD}),
        ((3, 1, 2), {40: SECOND, 392: FIRST, 744: THIRD}),
        ((1, 1, 3), {40: FIRST, 392: FIRST, 744: THIRD}),
        ((1, 2, 2), {40: SECOND, 392: FIRST, 744: SECOND}),
        ((1, 1, 1), {40: FIRST, 392: FIRST, 744: FIRST}),
    ],
)
def test_a_step_has_the_height_and_metal_of_its_rank(ranks, steps):
    image = pixels(podium(*ranks))
    for x, (top, metal) in steps.items():
        assert [image.getpixel((x, top + down)) for down in (-2, 6, 20)] == [CLOTH, metal, SHELF]


def test_places_after_the_third_are_only_counted():
    three, four, five = (podium(*[1] * count) for count in (3, 4, 5))
    assert changed(three, four)[1] > 650
    assert changed(four, five)[1] > 650


def test_every_text_shows():
    texts = ["Champions", "March", "Ada", "9 points"]
    variants = [texts, *([*texts[:at], "Other", *texts[at + 1 :]] for at in range(4))]
    drawn = {draw_podium(a, b, [PodiumEntry(1, name, score)]) for a, b, name, score in variants}
    assert len(drawn) == 5


@pytest.mark.parametrize("name", ["W" * 32, "WWWWWWW " * 4, "a " + "W" * 30, "Ǆ" * 32, "Å" * 500])
def test_a_long_name_stays_on_its_step(name):
    def with_third(third):
        return draw_podium(
            "", "", [PodiumEntry(1, "", ""), PodiumEntry(2, "", ""), PodiumEntry(3, third, "1 win")]
        )

    left, top, right, bottom = changed(with_third(name), with_third(""))
    assert 740 <= left < right <= 1064
    assert 482 <= top < bottom <= 648


@pytest.mark.parametrize(
    "name",
    [
        "   ",
        "葡萄酒",
        "李_明",
        "محمد علي",
        "Иван",
        "🍷👩‍👩‍👧",
        "\u0301\u0336",
        "\u200b\xad\0\n",
        "\ud800",
    ],
)
def test_the_place_stands_in_for_an_undrawable_name(name):
    assert podium(1, name=name) == podium(1, name="1st place")


def test_a_forgotten_name_is_a_former_player():
    assert podium(1, name="") == podium(1, name="Former player")


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("🍷 Ada 葡萄\nKing", "Ada King"),
        ("Z\u0336\u0353a\u0337\u035bl\u0334g\u0338o\u0335", "Zalgo"),
        ("𝓐𝓭𝓪", "Ada"),
        ("Ｗ" * 32, "W" * 32),
        ("Łukasz Dvořák", "Lukasz Dvorák"),
        ("Zoe\u0308", "Zoë"),
    ],
)
def test_what_can_be_drawn_of_a_name_is_kept(name, drawn):
    assert podium(1, name=name) == podium(1, name=drawn) != podium(1, name="1st place")


def test_accents_and_punctuation_that_the_font_has_are_drawn():
    assert len({podium(1, name=name) for name in ("Zoë", "Zoe", "^_^", "")}) == 4


def test_the_other_texts_drop_what_cannot_be_drawn():
    assert draw_podium("🏆", "三月", [PodiumEntry(1, "", "🍷")]) == draw_podium(
        "", "", [PodiumEntry(1, "", "")]
    )
