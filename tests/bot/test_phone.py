"""The keypad on a phone that is 360 dp wide, in every game and language."""

import re
from dataclasses import replace
from io import BytesIO
from itertools import groupby
from random import Random

import pytest
from discord import PartialEmoji
from PIL import Image

from tests.bot.test_settings_and_rules import switch
from tests.render.pictures import compose
from tests.shown import CARD_OF_EMOJI, visible
from winery.bot.display.controls import Act, Control, count_that_fit
from winery.bot.display.screen import FACES
from winery.bot.game.keypad import keypad, why_key_is_stuck
from winery.engine.cards import DECK
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import HOME, MOVES, Move, Zone
from winery.engine.notation.board_text import read_board
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import GAMES
from winery.play.game.seats import find_seat
from winery.play.modes import allowed
from winery.play.runtime.services import Caller
from winery.render import layout
from winery.render.board import Scene
from winery.render.cards import draw_key_face
from winery.render.palette import ROSE, SHELF
from winery.words import languages, speaking

EMOJI = {face: PartialEmoji(name=face.name, id=1) for face in FACES}


def random_play(rules, seed, moves=25):
    random, history = Random(seed), History(deal(rules, seed))
    for _ in range(moves):
        yield history
        legal = history.position.legal_moves()
        if history.turns and (not legal or random.random() < 0.15):
            history = history.undo()
        elif legal:
            history = history.play(random.choice(legal), autoplay=True)


def check_key(key, place, history):
    """It shows its own place's card, and looks able to move just if a tap would move it."""
    position, control = history.position, Control.read(key.custom_id)
    shown = CARD_OF_EMOJI[key.emoji.name] if key.emoji else visible(key.label)
    moves, top = history.choices_at(place), position.tops[place]
    if moves:
        assert (MOVES[control.detail], shown) == (moves[0], str(moves[0].card))
    elif top:
        assert (control.act, control.detail, shown) == (Act.NOTHING, place.code, str(top))
        wanted = re.findall(r"\w+[♣♦♥♠]", why_key_is_stuck(position, place.code))[1:]
        assert set(wanted).isdisjoint(str(pile[-1]) for pile in position.piles if pile)
    else:
        assert shown in "–×"
    if top and key.emoji:
        assert (key.disabled, key.emoji.name.endswith("_stuck")) == (False, not moves)
    else:
        assert key.disabled == (not moves)


@pytest.mark.slow
@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
async def test_keys_fit_stay_put_and_show_their_own_cards(room, one, rules):
    await one.slash("new", game=rules.id, deal=1)
    seat, shapes = await find_seat(room.services, Caller(one.id, "one")), set()
    places = [place for row in layout.key_rows(rules) for place in row]
    assert sorted(places) == sorted(seat.game.position.places)
    for seed, language in enumerate(languages(), 1):
        for history in random_play(rules, seed):
            now = replace(seat, game=replace(seat.game, history=history))
            for emoji in (EMOJI, {}):
                with speaking(language):
                    cards, *others = keypad(now.game, allowed(now), [])
                    rows = [row.children for row in cards.rows(emoji)]
                for row in (*rows, *(other.children for other in others)):
                    assert count_that_fit([visible(key.label or "") for key in row]) == len(row)
                shapes.add((*map(len, rows), len(others)))
                keys = [key for row in rows for key in row][bool(rules.stock) :]
                for key, place in zip(keys, places, strict=True):
                    check_key(key, place, history)
    (shape,) = shapes
    assert len(shape[:-1]) <= 3


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_the_picture_has_a_plate_under_the_piles_of_each_row_of_keys(rules):
    plan = layout.BoardLayout(position := deal(rules, 1))
    image, y = compose(Scene(position)).convert("RGB"), layout.LABEL_TOP + 3
    runs = groupby(range(image.width), lambda x: image.getpixel((x, y)) == ROSE)
    middles = [plan.left(slot) + plan.card_width // 2 for slot in range(rules.piles)]
    plates = [set(run) for is_plate, run in runs if is_plate]
    rows = [[one.slot for one in row if one.zone is Zone.PILE] for row in layout.key_rows(rules)]
    assert [[n for n, x in enumerate(middles) if x in plate] for plate in plates] == [
        row for row in rows if row
    ]


def test_a_stuck_face_is_dark_and_has_as_much_contrast_as_text_needs():
    for card in DECK[::5]:
        stuck, free = (
            Image.open(BytesIO(draw_key_face(card, False, is_stuck))).convert("L")
            for is_stuck in (True, False)
        )
        paper, ink = (value / 255 for value in stuck.crop((16, 16, 112, 112)).getextrema())
        assert (ink**2.2 + 0.05) / (paper**2.2 + 0.05) > 4.5
        assert free.getpixel((64, 8)) - stuck.getpixel((64, 8)) > 200


def test_an_emptied_reserve_is_not_drawn_or_described_as_a_free_cell():
    start = deal(GAMES["castles-end"], 1)
    position = start.play(Move(start.cells[0], HOME))
    slot = compose(Scene(position)).convert("RGB").crop((0, 0, 112, layout.LABEL_TOP))
    assert [colour for _, colour in slot.getcolors()] == [SHELF]
    assert (alt := describe_position(position)).startswith("Cell b: 6♥. Foundations")
    assert read_board(alt, position.rules) == position


async def test_an_emptied_reserve_has_a_crossed_key_and_no_line_on_a_text_board(one):
    await switch(one, "text_only")
    await one.slash("new", game="castles-end", deal=1)
    board = await one.slash("move", moves="2h>home")
    assert board.rows[0][:2] == ["×", "6♥"]
    assert re.findall("^ ([ab]): (.*)", board.text, re.MULTILINE) == [("b", "6♥")]
