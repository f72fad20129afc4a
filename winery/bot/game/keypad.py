"""The buttons under a board. Each stays in the same place from move to move.

A phone's row holds four keys. Filling the rows gives every game three at most, so the picture and
the keypad fit one screen, and the picture groups its pile numbers as the rows do. A row for the
cells alone would cost a fourth row. Numbers written above the keys cost two, and do not line up.

Android fades a disabled emoji until it cannot be read, so a card that cannot move keeps a live key
and has a dark face. With its usual face it would look like a card that can go to a cell. A disabled
label can still be read, and has no room for any other mark, so a key with a label is disabled.
"""

from collections.abc import Callable, Collection

from discord import ButtonStyle, ui

from winery.bot.display import controls
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, that_fit
from winery.bot.display.screen import CardKeys, Emoji, Face, Part
from winery.data.game.games import Game
from winery.data.records import LAST_STEP
from winery.engine.analysis.shortcuts import Shortcut, ShortcutKind, shortcuts
from winery.engine.autoplay import is_safe
from winery.engine.moves import DRAW, HOME, WASTE, Place, Zone
from winery.engine.notation.descriptions import describe_correction, describe_target
from winery.engine.position import Position
from winery.engine.taps import Landing, choices_at, draws_to_next_playable, landing
from winery.play.game.actions import Ability
from winery.play.modes.base import Allowed
from winery.render.layout import key_rows
from winery.words import one_of, tr, tr_in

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
            for row in key_rows(game.rules)
            if not needed or any(place in needed for place in row)
        ]

    last_row = last_row or [
        Control.on(game, Act.RULES, game.rules.id).button(tr_in("board button", "Rules"))
    ]
    return [CardKeys(card_keys), _tools(game, rights), Row(*that_fit(last_row))]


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
        style = _STYLES[landing(game.position, moves[0].to)]
        if rules.moves_runs and not choices_at(game.position, place):
            style = ButtonStyle.secondary  # Blue would invite a swap that gains nothing.
    else:
        control, style = Control.on(game, Act.NOTHING, place.code), ButtonStyle.secondary
    refills = rules.refills_cells if place.zone is Zone.CELL else rules.refills
    stuck = not (moves if card else refills)
    if emoji:
        face = emoji[Face(card, four_colour, stuck)]
        return ui.Button(custom_id=control.id, emoji=face, style=style, disabled=not card)
    name = str(card or ("×" if stuck else "–"))
    return control.button(controls.as_wide_as_any_card(name), style, enabled=bool(moves))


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
