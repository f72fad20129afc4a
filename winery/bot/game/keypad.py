"""The buttons under a board. Each stays in the same place from move to move."""

from collections.abc import Callable, Collection, Sequence
from math import ceil

from discord import ButtonStyle, ui

from winery.bot.display.controls import (
    MOST_FACES_IN_A_ROW,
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
from winery.data.players.settings import Player
from winery.data.records import LAST_STEP
from winery.engine.analysis.shortcuts import Shortcut, ShortcutKind, shortcuts
from winery.engine.autoplay import is_safe
from winery.engine.moves import DRAW, HOME, WASTE, Place, Zone
from winery.engine.notation.descriptions import describe_move, describe_target
from winery.engine.rules import WINERY, Rules
from winery.engine.taps import Landing, draws_to_next_playable, landing
from winery.play.game.actions import Ability
from winery.play.modes.base import Allowed
from winery.words import tr, tr_in

_STYLES = {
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
            for row in _rows(game.position.places, MOST_FACES_IN_A_ROW if emoji else MOST_IN_A_ROW)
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
        style = _STYLES[landing(game.position, moves[0].to)]
    else:
        control, style = Control.on(game, Act.NOTHING, place.code), ButtonStyle.secondary
    if emoji:
        face = emoji[Face(card, four_colour)]
        return ui.Button(custom_id=control.id, emoji=face, style=style, disabled=not moves)
    return control.button(as_wide_as_any_card(card), style, enabled=bool(moves))


def _tools(game: Game, rights: Allowed) -> Row:
    """Return Undo, Hint, More and Redo. Redo comes and goes, so it is last."""
    # Translators: Undo, Hint, More and Redo share one row, which must fit a phone.
    undo = tr_in("board button", "Undo")
    tools = [Control.on(game, Act.UNDO).button(undo, enabled=Ability.UNDO in rights)]
    if Ability.HINT in rights:
        tools.append(Control.on(game, Act.HINT).button(tr_in("board button", "Hint")))
    tools.append(Control.on(game, Act.MORE).button(tr_in("board button", "More")))
    if Ability.REDO in rights:
        tools.append(Control.on(game, Act.REDO).button(tr_in("board button", "Redo")))
    return Row(*tools)


def last_row_buttons(
    game: Game, rights: Allowed, new_deal: Callable[[], Button], *, stuck: bool, autoplay: bool
) -> list[Button]:
    """Return the buttons for the last row, the most useful first."""
    hint = game.hint
    if hint and hint.back_to is not None:
        back = Control.on(game, Act.GO_BACK, str(hint.back_to))
        label = tr_in("board button", "Back to winnable")
        if hint.unasked:
            label = tr_in("board button", "Take it back")
        return [back.button(label, ButtonStyle.primary), *_review(game, rights)]
    if hint and hint.move is None:
        return [*_review(game, rights), new_deal()]
    if hint and hint.step == LAST_STEP:
        follow = Control.on(game, Act.FOLLOW, hint.move or "").button(
            tr_in("board button", "Play it"), ButtonStyle.primary
        )
        return [follow, *_shortcuts(game, ShortcutKind.FINISH)]
    instead = [] if hint else alternatives(game, autoplay)
    if not game.position.has_base:
        choose = Control.on(game, Act.ASK_BASE)
        may_move = Ability.MOVE in rights
        label = tr_in("board button", "Choose base")
        return [choose.button(label, ButtonStyle.success, enabled=may_move), *instead]
    if not stuck:
        return [*(_shortcuts(game, *ShortcutKind) if Ability.SHORTCUT in rights else ()), *instead]
    restart = Control.on(game, Act.RESTART).button(
        tr_in("board button", "Restart"), enabled=Ability.UNDO in rights
    )
    if rights.one_try:
        give_up = Control.on(game, Act.ASK_GIVE_UP).button(tr_in("board button", "Give up"))
        return [*instead[:2], restart, give_up]
    return [*instead[:1], *_review(game, rights), restart, new_deal()]


def _review(game: Game, rights: Allowed) -> list[Button]:
    if Ability.REVIEW not in rights:
        return []
    return [Control.on(game, Act.REVIEW).button(tr_in("board button", "Review"))]


def _shortcuts(game: Game, *kinds: ShortcutKind) -> list[Button]:
    return [
        Control.on(game, Act.SHORTCUT, one.kind).button(
            _shortcut_label(one),
            ButtonStyle.primary if one.kind is ShortcutKind.RUN else ButtonStyle.success,
        )
        for one in shortcuts(game.history)
        if one.kind in kinds
    ]


def _shortcut_label(shortcut: Shortcut) -> str:
    match shortcut.kind:
        case ShortcutKind.FINISH:
            # Translators: A verb. It plays the rest of a game that is as good as won.
            return tr_in("board button", "Finish")
        case ShortcutKind.HOME:
            # Translators: Send this many cards home.
            return tr_in("board button", "Home ({cards})", cards=shortcut.cards)
        case ShortcutKind.RUN:
            # Translators: Move a run, a sequence of this many cards.
            return tr_in("board button", "Run ({cards})", cards=shortcut.cards)


def alternatives(game: Game, autoplay: bool) -> list[Button]:
    """Return the `→` buttons, but none for a card that autoplay would send home from anywhere.

    One that would move another card of the run names that card.
    """
    before, last = game.history.previous, game.history.last_move
    return [
        Control.on(game, Act.INSTEAD, move.code).button(
            (describe_target if last and last.card == move.card else describe_move)(before, move),
            _STYLES[landing(before, move.to)],
        )
        for move in game.history.alternatives()
        if not (autoplay and move.to != HOME and is_safe(before, move.card))
    ]


def key_to_markings(player: Player, rules: Rules = WINERY) -> list[str]:
    """Explain the colours and highlights that this player's boards show, in up to four lines."""
    keys = [
        tr("A green button sends its card home, and a blue one puts it on another card."),
        tr("A grey button moves its card to a free cell or an empty pile. A faded one cannot move.")
        if rules.cells and rules.refills_cells
        else tr("A grey button moves its card to an empty pile. A faded one cannot move."),
    ]
    if player.text_only:
        return [*keys, tr("The cards that last moved are in [brackets].")]
    lines = [*keys, tr("A gold frame shows the last move, and a blue frame shows a hint.")]
    if player.marks:
        lines.append(tr("A card filled with its suit's colour goes home next, so dig it out."))
    return lines
