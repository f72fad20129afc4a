"""A whole pile as one image.

Cards are as wide as their pile, so its pixels are its cards' rows end to end. Joining those is
quicker than pasting each card, most of all in a thread, where every paste gives up the GIL.
"""

from functools import cache, lru_cache

from PIL import Image

from winery.engine.cards import Card, Suit
from winery.render import cards
from winery.render.cards import Pack
from winery.render.palette import CLOTH, blank

_PLAIN, _COURT = Card(2, Suit.SPADES), Card(13, Suit.SPADES)


def pile_image(pile: tuple[Card, ...], pack: Pack, strip: int, whole: bool) -> Image.Image:
    """`whole` is whether there is room for all of the top card."""
    beneath, parts = None, []
    for card in pile[:-1]:
        parts.append(_rows(card, pack, strip, beneath)[: strip * pack.width])
        beneath = _COURT if card.rank > 10 else _PLAIN
    parts.append(_rows(pile[-1], pack, None if whole else strip, beneath))
    pixels = b"".join(parts)
    return Image.frombuffer("P", (pack.width, len(pixels) // pack.width), pixels, "raw", "P", 0, 1)


@lru_cache(maxsize=2000)
def _rows(card: Card, pack: Pack, strip: int | None, beneath: Card | None) -> bytes:
    """The card on the cloth, with the paper of one like `beneath` showing in its top corners."""
    sprite = cards.stub(card, pack, strip) if strip else cards.face(card, pack)
    image = blank(sprite.image.size, CLOTH)
    if beneath:
        image.paste(_paper(beneath, pack.width))
    sprite.paste(image, 0, 0)
    return image.tobytes()


@cache
def _paper(card: Card, width: int) -> Image.Image:
    paper = cards.blank_card(card, width, 3 * cards.CORNER).sprite().image
    return paper.crop((0, cards.CORNER, width, 2 * cards.CORNER))
