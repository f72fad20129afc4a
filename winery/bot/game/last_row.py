"""The last row under a board: shortcuts, corrections, and what a hint or a dead end leads to."""

from collections.abc import Callable

from discord import ButtonStyle

from winery.bot.display.controls import Act, Button, Control
from winery.data.game.games import Game
from winery.data.records import LAST_STEP
from winery.engine.analysis.shortcuts import Shortcut, ShortcutKind, shortcuts
from winery.engine.autoplay import is_safe
from winery.engine.moves import HOME
from winery.engine.notation.descriptions import describe_correction, describe_target
from winery.engine.position import Position
from winery.play.game.actions import Ability
from winery.play.modes.base import Allowed
from winery.words import tr_in


def last_row_buttons(
    game: Game, rights: Allowed, new_deal: Callable[[], Button], *, stuck: bool, autoplay: bool
) -> list[Button]:
    """Return the buttons for the last row, the most useful first."""
    hint = game.hint
    if hint and hint.back_to is not None and rights.may_go_back_to(hint.back_to):
        back = Control.on(game, Act.GO_BACK, str(hint.back_to))
        label = tr_in("board button", "Back to winnable")
        if hint.unasked:
            label = tr_in("board button", "Take it back")
        return [back.button(label, ButtonStyle.primary), *_review(game, rights)]
    give_up = Control.on(game, Act.ASK_GIVE_UP).button(tr_in("board button", "Give up"))
    if hint and hint.move is None:
        return [*_review(game, rights), give_up if rights.earliest_turn else new_deal()]
    if hint and hint.step == LAST_STEP:
        follow = Control.on(game, Act.FOLLOW, hint.move or "").button(
            tr_in("board button", "Play it"), ButtonStyle.primary
        )
        return [follow, *_shortcuts(game, ShortcutKind.FINISH)]
    instead = [] if hint else corrections(game, rights, autoplay)
    if not game.position.has_base:
        choose = Control.on(game, Act.ASK_BASE)
        may_move = Ability.MOVE in rights
        label = tr_in("board button", "Choose base")
        return [choose.button(label, ButtonStyle.success, enabled=may_move), *instead]
    if not stuck:
        return [*(_shortcuts(game, *ShortcutKind) if Ability.SHORTCUT in rights else ()), *instead]
    restart = Control.on(game, Act.RESTART).button(
        tr_in("board button", "Restart"), enabled=rights.may_go_back_to(0)
    )
    if rights.one_try:
        return [*instead[:2], restart, give_up]
    return [*instead[:1], *_review(game, rights), restart, new_deal()]


def _review(game: Game, rights: Allowed) -> list[Button]:
    if Ability.REVIEW not in rights:
        return []
    return [Control.on(game, Act.REVIEW).button(tr_in("board button", "Review"))]


def _shortcuts(game: Game, *kinds: ShortcutKind) -> list[Button]:
    return [
        Control.on(game, Act.SHORTCUT, one.kind).button(
            _shortcut_label(game.position, one),
            ButtonStyle.primary if one.kind is ShortcutKind.RUN else ButtonStyle.success,
        )
        for one in shortcuts(game.history)
        if one.kind in kinds
    ]


def _shortcut_label(position: Position, shortcut: Shortcut) -> str:
    match shortcut.kind:
        case ShortcutKind.FINISH:
            # Translators: A verb. It plays the rest of a game that is as good as won.
            return tr_in("board button", "Finish")
        case ShortcutKind.HOME:
            # Translators: Send this many cards home.
            return tr_in("board button", "Home ({cards})", cards=shortcut.cards)
        case ShortcutKind.RUN:
            target = describe_target(position, shortcut.moves[-1])
            # Translators: Move a run, a sequence of cards. {target} is such as "→ 9♠".
            return tr_in("board button", "Run {target}", target=target)


def corrections(game: Game, rights: Allowed, autoplay: bool) -> list[Button]:
    """Return the buttons that replace the last move. They are grey, so that none looks like a key.

    There is none for a card that autoplay would send home from anywhere.
    """
    before, last = game.history.previous, game.history.last_move
    if last is None or Ability.REDIRECT not in rights:
        return []
    return [
        Control.on(game, Act.INSTEAD, f"{move.code} {last.code}").button(
            describe_correction(before, last, move)
        )
        for move in game.history.alternatives()
        if not (autoplay and move.to != HOME and is_safe(before, move.card))
    ]
