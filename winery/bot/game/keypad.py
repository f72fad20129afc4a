"""The buttons under a board. Each stays in the same place from move to move."""

from collections.abc import Collection, Sequence
from math import ceil

from discord import ButtonStyle, ui

from winery.bot.display.controls import (
    MOST_IN_A_ROW,
    Act,
    Button,
    Control,
    Row,
    as_wide_as_any_card,
    count_that_fit,
)
from winery.bot.display.screen import CardKeys, Emoji, Face, Part
from winery.data.game.games import Game
from winery.engine.moves import DRAW, WASTE, Place, Zone
from winery.engine.taps import Landing, draws_to_next_playable, landing
from winery.play.game.actions import Ability
from winery.play.modes.base import Allowed
from winery.words import tr_in

STYLES = {
    Landing.HOME: ButtonStyle.success,
    Landing.BUILD: ButtonStyle.primary,
    Landing.EMPTY: ButtonStyle.secondary,
    Landing.CELL: ButtonStyle.secondary,
}


def keypad(
    game: Game,
    rights: Allowed,
    last_row: list[Button],
    *,
    four_colour: bool = False,
    needed: Collection[Place] = (),
) -> list[Part]:
    """Return the card keys, the tools and the last row. Given `needed`, only its rows have keys.

    The number of rows never changes, since that would scroll the chat between two taps. Buttons of
    `last_row` that do not fit one row are left out, so offer them under More too.
    """
    may_move = Ability.MOVE in rights

    def card_keys(emoji: Emoji) -> list[Row]:
        return [
            Row(
                *([_draw_key(game, may_move)] if WASTE in row else []),
                *(_key(game, place, emoji, may_move, four_colour) for place in row),
            )
            for row in _rows(game.position.places, MOST_IN_A_ROW)
            if not needed or any(place in needed for place in row)
        ]

    last_row = last_row or [
        Control.on(game, Act.RULES, game.rules.id).button(tr_in("board button", "Rules"))
    ]
    fitting = count_that_fit([button.label or "" for button in last_row])
    return [CardKeys(card_keys), _tools(game, rights), Row(*last_row[:fitting])]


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
    """Return a place's key. It shows the card that would move, which for a run is the deepest."""
    card = game.position.tops[place]
    if moves := game.history.choices_at(place) if may_move else []:
        card = moves[0].card
        control = Control.on(game, Act.TAP, moves[0].code)
        style = STYLES[landing(game.position, moves[0].to)]
    else:
        control, style = Control.on(game, Act.NOTHING, place.code), ButtonStyle.secondary
    if emoji:
        face = emoji[Face(card, four_colour)]
        return ui.Button(custom_id=control.id, emoji=face, style=style, disabled=not moves)
    return control.button(as_wide_as_any_card(card), style, enabled=bool(moves))


def _tools(game: Game, rights: Allowed) -> Row:
    """Return Undo, Hint, More and Redo. Redo comes and goes, so it is last.

    Four words are too wide for a phone, so Redo is an arrow.
    """
    # Translators: It shares a phone's row with Hint, More and ↷. If no word fits, write ↶.
    undo = tr_in("first of four buttons", "Undo")
    tools = [Control.on(game, Act.UNDO).button(undo, enabled=Ability.UNDO in rights)]
    if Ability.HINT in rights:
        tools.append(Control.on(game, Act.HINT).button(tr_in("board button", "Hint")))
    tools.append(Control.on(game, Act.MORE).button(tr_in("board button", "More")))
    if Ability.REDO in rights:
        tools.append(Control.on(game, Act.REDO).button("↷"))
    return Row(*tools)
