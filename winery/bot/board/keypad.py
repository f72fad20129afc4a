"""The buttons under a board. Each stays in the same place from move to move."""

from collections.abc import Callable

from discord import ButtonStyle

from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.data.playing.games import Game
from winery.data.records import LAST_STEP
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.autoplay import is_safe
from winery.engine.moves import HOME, Place
from winery.engine.notation.descriptions import describe_target
from winery.engine.taps import Landing, landing
from winery.play.game.actions import Ability
from winery.play.modes.base import Allowed
from winery.render.sprites.pile_labels import KEYS_IN_A_ROW

_STYLES = {
    Landing.HOME: ButtonStyle.success,
    Landing.BUILD: ButtonStyle.primary,
    Landing.EMPTY: ButtonStyle.secondary,
    Landing.CELL: ButtonStyle.secondary,
}


def keypad(game: Game, rights: Allowed, last_row: list[Button]) -> list[Row]:
    """The number of rows never changes, since that would scroll the chat between two taps.

    Buttons of `last_row` that do not fit one row are left out, so offer them under More too.
    """
    keys = [_key(game, place, Ability.MOVE in rights) for place in game.position.places]
    tools = Row(
        Control.on(game, Act.UNDO).button("Undo", enabled=Ability.UNDO in rights),
        Control.on(game, Act.REDO).button("Redo", enabled=Ability.REDO in rights),
        Control.on(game, Act.HINT).button("Hint", enabled=Ability.HINT in rights),
        Control.on(game, Act.MORE).button("More"),
    )
    last_row = last_row or [Control.on(game, Act.RULES, game.rules.id).button("Rules")]
    cards = (Row(*keys[n : n + KEYS_IN_A_ROW]) for n in range(0, len(keys), KEYS_IN_A_ROW))
    return [*cards, tools, rows(*last_row)[0]]


def last_row_buttons(
    game: Game, rights: Allowed, new_deal: Callable[[], Button], *, stuck: bool, autoplay: bool
) -> list[Button]:
    """The buttons for the last row, the most useful first."""
    hint = game.hint
    if hint and hint.back_to is not None:
        back = Control.on(game, Act.GO_BACK, str(hint.back_to))
        label = "Take it back" if hint.unasked else "Back to winnable"
        return [back.button(label, ButtonStyle.primary), *_review(game, rights)]
    if hint and hint.move is None:
        return [*_review(game, rights), new_deal()]
    if hint and hint.step == LAST_STEP:
        follow = Control.on(game, Act.FOLLOW, hint.move or "").button(
            "Play it", ButtonStyle.primary
        )
        return [follow, *_shortcuts(game, ShortcutKind.FINISH)]
    instead = [] if hint else alternatives(game, autoplay)
    if not stuck:
        return [*(_shortcuts(game, *ShortcutKind) if Ability.SHORTCUT in rights else ()), *instead]
    restart = Control.on(game, Act.RESTART).button("Restart", enabled=Ability.UNDO in rights)
    if rights.one_try:
        return [*instead[:2], restart, Control.on(game, Act.ASK_GIVE_UP).button("Give up")]
    return [*instead[:1], *_review(game, rights), restart, new_deal()]


def _review(game: Game, rights: Allowed) -> list[Button]:
    return [Control.on(game, Act.REVIEW).button("Review")] if Ability.REVIEW in rights else []


def _shortcuts(game: Game, *kinds: ShortcutKind) -> list[Button]:
    return [
        Control.on(game, Act.SHORTCUT, one.kind).button(
            "Finish"
            if one.kind is ShortcutKind.FINISH
            else f"{one.kind.capitalize()} ({one.cards})",
            ButtonStyle.primary if one.kind is ShortcutKind.RUN else ButtonStyle.success,
        )
        for one in shortcuts(game.history)
        if one.kind in kinds
    ]


def _key(game: Game, place: Place, may_move: bool) -> Button:
    card = game.position.tops[place]
    if may_move and card and (moves := game.history.choices(card)):
        style = _STYLES[landing(game.position, moves[0].to)]
        return Control.on(game, Act.TAP, moves[0].code).button(str(card), style)
    return Control.on(game, Act.NOTHING, place.code).button(str(card or "–"), enabled=False)


def alternatives(game: Game, autoplay: bool) -> list[Button]:
    """The `→` buttons. There are none for a card that autoplay would send home from anywhere."""
    before = game.history.previous
    return [
        Control.on(game, Act.INSTEAD, move.code).button(
            describe_target(before, move), _STYLES[landing(before, move.to)]
        )
        for move in game.history.alternatives()
        if not (autoplay and move.to != HOME and is_safe(before, move.card))
    ]
