"""A key for each place, as pictured: the cells or the stock in their own row, then the piles."""

from collections.abc import Collection, Sequence
from math import ceil

from discord import ButtonStyle

from winery.bot.display.card_emoji import Emoji, Face
from winery.bot.display.controls import Act, Button, Control, Row
from winery.bot.display.labels import MOST_FACES_IN_A_ROW, MOST_IN_A_ROW, as_wide_as_any_card
from winery.data.playing.games import Game
from winery.engine.moves import DRAW, WASTE, Place, Zone
from winery.engine.taps import Landing, draws_to_next_playable, landing
from winery.words import tr_in

STYLES = {
    Landing.HOME: ButtonStyle.success,
    Landing.BUILD: ButtonStyle.primary,
    Landing.EMPTY: ButtonStyle.secondary,
    Landing.CELL: ButtonStyle.secondary,
}


def card_keys(
    game: Game,
    emoji: Emoji,
    *,
    may_move: bool = True,
    four_colour: bool = False,
    needed: Collection[Place] = (),
) -> list[Row]:
    """Without `emoji` the keys have labels. Given `needed` places, only their rows are kept."""
    return [
        Row(
            *([_draw_key(game, may_move)] if WASTE in row else []),
            *(_key(game, place, emoji, may_move, four_colour) for place in row),
        )
        for row in _rows(game.position.places, MOST_FACES_IN_A_ROW if emoji else MOST_IN_A_ROW)
        if not needed or any(place in needed for place in row)
    ]


def _rows(places: Sequence[Place], most: int) -> list[list[Place]]:
    cells = [place for place in places if place.zone is not Zone.PILE]
    piles = [place for place in places if place.zone is Zone.PILE]
    length = ceil(len(piles) / ceil(len(piles) / most))
    rows = [piles[n : n + length] for n in range(0, len(piles), length)]
    return [cells, *rows] if cells else rows


def _draw_key(game: Game, may_move: bool) -> Button:
    enabled = may_move and bool(draws_to_next_playable(game.position.seen))
    # Translators: Turn over cards from the stock.
    label = tr_in("board button", "Draw")
    return Control.on(game, Act.TAP, DRAW.code).button(label, enabled=enabled)


def _key(game: Game, place: Place, emoji: Emoji, may_move: bool, four_colour: bool) -> Button:
    """It shows the card that would move, which for a run is the deepest."""
    card = game.position.tops[place]
    if moves := game.history.choices_at(place) if may_move else []:
        card = moves[0].card
        control = Control.on(game, Act.TAP, moves[0].code)
        style = STYLES[landing(game.position, moves[0].to)]
    else:
        control, style = Control.on(game, Act.NOTHING, place.code), ButtonStyle.secondary
    if emoji:
        return control.emoji_button(emoji[Face(card, four_colour)], style, enabled=bool(moves))
    return control.button(as_wide_as_any_card(card), style, enabled=bool(moves))
