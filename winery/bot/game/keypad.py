"""The buttons under a board. Each stays in the same place from move to move.

A phone's row holds four keys. Filling the rows gives every game three at most, so the picture and
the keypad fit one screen, and the picture groups its pile numbers as the rows do. A row for the
cells alone would cost a fourth row. Numbers written above the keys cost two, and do not line up.

Android fades a disabled emoji until it cannot be read, so a card that cannot move keeps a live key
and has a dark face. With its usual face it would look like a card that can go to a cell. A disabled
label can still be read, and has no room for any other mark, so a key with a label is disabled.
"""

from collections.abc import Collection

from discord import ButtonStyle, ui

from winery.bot.display.controls import (
    Act,
    Button,
    Control,
    Row,
    UnknownControl,
    as_wide_as_any_card,
    count_that_fit,
)
from winery.bot.display.screen import CardKeys, Emoji, Face, Part
from winery.data.game.games import Game
from winery.engine.moves import DRAW, WASTE, Place, Zone
from winery.engine.position import Position
from winery.engine.taps import Landing, draws_to_next_playable, landing
from winery.play.game.actions import Ability
from winery.play.modes.base import Allowed
from winery.render.layout import key_rows
from winery.words import one_of, tr, tr_in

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
            for row in key_rows(game.rules)
            if not needed or any(place in needed for place in row)
        ]

    last_row = last_row or [
        Control.on(game, Act.RULES, game.rules.id).button(tr_in("board button", "Rules"))
    ]
    fitting = count_that_fit([button.label or "" for button in last_row])
    return [CardKeys(card_keys), _tools(game, rights), Row(*last_row[:fitting])]


def _draw_key(game: Game, may_move: bool) -> Button:
    enabled = may_move and bool(draws_to_next_playable(game.position.seen))
    # Translators: Turn over cards from the stock.
    label = tr_in("board button", "Draw")
    return Control.on(game, Act.TAP, DRAW.code).button(label, enabled=enabled)


def _key(game: Game, place: Place, emoji: Emoji, may_move: bool, four_colour: bool) -> Button:
    """Return a place's key. It shows the card that would move, which for a run is the deepest."""
    card, rules = game.position.tops[place], game.rules
    if moves := game.history.choices_at(place) if may_move else []:
        card = moves[0].card
        control = Control.on(game, Act.TAP, moves[0].code)
        style = STYLES[landing(game.position, moves[0].to)]
    else:
        control, style = Control.on(game, Act.NOTHING, place.code), ButtonStyle.secondary
    refills = rules.refills_cells if place.zone is Zone.CELL else rules.refills
    stuck = not (moves if card else refills)
    if emoji:
        face = emoji[Face(card, four_colour, stuck)]
        return ui.Button(custom_id=control.id, emoji=face, style=style, disabled=not card)
    name = str(card or ("×" if stuck else "–"))
    return control.button(as_wide_as_any_card(name), style, enabled=bool(moves))


def why_key_is_stuck(position: Position, code: str) -> str:
    """Say in a line why the top card of the place with this code cannot move."""
    if not (card := {place.code: top for place, top in position.tops.items()}.get(code)):
        raise UnknownControl
    if position.rules.base_comes_first and not position.has_base:
        return tr("No card can move until you choose the base.")
    if bases := sorted(position.rules.bases[card]):
        return tr("{card} needs a pile that ends in {cards}.", card=card, cards=one_of(bases))
    return tr("{card} cannot move yet. It goes on no other card.", card=card)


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
