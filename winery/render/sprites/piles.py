"""A whole pile as one tile: its cards' rows, end to end."""

from functools import cache, lru_cache

from PIL import Image

from winery.engine.cards import Card
from winery.render.encoding.mosaic import Tile, rows_of
from winery.render.encoding.palette import CLOTH, Colour, blank
from winery.render.sprites import cards
from winery.render.sprites.cards import Pack
from winery.render.sprites.drawing import Sprite
from winery.render.sprites.suits import ink


@lru_cache(maxsize=1024)  # A move changes two piles, and the rest are drawn again as they were.
def pile_tile(
    pile: tuple[Card, ...],
    pack: Pack,
    width: int,
    strip: int,
    whole: bool,
    needed: tuple[Card, ...] = (),
) -> Tile:
    """`whole` is whether there is room for all of the top card. `needed` are marked if covered."""
    beneath, rows = None, list[bytes]()
    for card in pile[:-1]:
        marked = card in needed
        rows += _rows(card, pack, width, strip, beneath, marked)[:strip]
        beneath = ink(card.suit, pack.four_colour) if marked else cards.paper(card)
    rows += _rows(pile[-1], pack, width, None if whole else strip, beneath, False)
    return rows


@lru_cache(maxsize=2000)
def _rows(
    card: Card, pack: Pack, width: int, strip: int | None, beneath: Colour | None, marked: bool
) -> Tile:
    """The card on the cloth, with the paper of the one beneath showing in its top corners."""
    sprite = _sprite(card, pack, strip, marked) if strip else cards.face(card, pack)
    image = blank((width, sprite.image.height), CLOTH)
    if beneath:
        image.paste(_paper(beneath, pack.width))
    sprite.paste(image, 0, 0)
    return rows_of(image)


@lru_cache(maxsize=128)
def _sprite(card: Card, pack: Pack, strip: int, marked: bool) -> Sprite:
    return (cards.needed_stub if marked else cards.stub)(card, pack, strip)


@cache
def _paper(colour: Colour, width: int) -> Image.Image:
    paper = cards.blank_paper(colour, width, 3 * cards.CORNER).sprite().image
    return paper.crop((0, cards.CORNER, width, 2 * cards.CORNER))
