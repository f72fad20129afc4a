"""Draws a whole pile as one tile, by joining the visible rows of pixels of its cards."""

from functools import cache, lru_cache

from PIL import Image

from winery.engine.cards import UNSEEN, Card
from winery.render.encoding.mosaic import Tile, rows_of
from winery.render.encoding.palette import CLOTH, Colour, blank
from winery.render.sprites import cards
from winery.render.sprites.cards import Pack
from winery.render.sprites.drawing import Sprite
from winery.render.sprites.suits import suit_colour


@lru_cache(maxsize=1024)  # A move changes at most two piles, so the others are cached.
def pile_tile(
    pile: tuple[Card, ...],
    pack: Pack,
    width: int,
    strip: int,
    whole: bool,
    needed: tuple[Card, ...] = (),
) -> Tile:
    """Draw a pile, with all of its top card if `whole`. Highlight covered cards in `needed`."""
    beneath, rows = None, list[bytes]()
    for card in pile[:-1]:
        marked = card in needed
        rows += _card_rows(card, pack, width, strip, beneath, marked)[
            : cards.BACK_STRIP if card == UNSEEN else strip
        ]
        beneath = suit_colour(card.suit, pack.four_colour) if marked else cards.paper_colour(card)
    rows += _card_rows(pile[-1], pack, width, None if whole else strip, beneath, False)
    return rows


@lru_cache(maxsize=2000)
def _card_rows(
    card: Card, pack: Pack, width: int, strip: int | None, beneath: Colour | None, marked: bool
) -> Tile:
    """Draw a card on the cloth, with the colour of the card beneath behind its top corners."""
    sprite = _card_top(card, pack, strip, marked) if strip else cards.face(card, pack)
    image = blank((width, sprite.image.height), CLOTH)
    if beneath:
        image.paste(_corner_background(beneath, pack.width))
    sprite.paste(image, 0, 0)
    return rows_of(image)


@lru_cache(maxsize=128)
def _card_top(card: Card, pack: Pack, strip: int, marked: bool) -> Sprite:
    return (cards.marked_card_top if marked else cards.card_top)(card, pack, strip)


@cache
def _corner_background(colour: Colour, width: int) -> Image.Image:
    paper = cards.blank_card_sheet(colour, width, 3 * cards.CORNER).sprite().image
    return paper.crop((0, cards.CORNER, width, 2 * cards.CORNER))
