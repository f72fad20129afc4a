"""Playing a game: moves by button or by typing, their suggestions, and hints."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from discord import ButtonStyle, Interaction, app_commands, ui
from discord.app_commands import Choice

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Row, UnknownControl, show_my_game
from winery.bot.display.screen import Part, Screen, SilentAnswer, Where
from winery.bot.game import status
from winery.bot.game.keypad import why_key_is_stuck
from winery.bot.game.message import board_screen, picture, redrawn_board
from winery.bot.game.more import OTHER_MOVE
from winery.data.game.games import Game, Status
from winery.engine.analysis.shortcuts import ShortcutKind
from winery.engine.errors import IllegalMove, Refusal, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import DRAW, MOVES, Move
from winery.engine.notation.descriptions import describe_move, describe_target
from winery.engine.notation.move_text import LONGEST_LINE, Drawing
from winery.engine.notation.typed_lines import play_line
from winery.engine.taps import base_choices, draws_to_next_playable, seen_stock_moves
from winery.engine.text import normalise
from winery.play.game import actions, advice
from winery.play.game.actions import Ability, Action
from winery.play.game.dealing import rate
from winery.play.game.seats import GameOver, NoGame, NotYours, Stale, act, find_seat, seat_in_play
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat
from winery.words import ENGLISH, Words, say, speaking, tr

_ARROW = re.compile("[-→>]+")
_MAX_LENGTH = 100
_MAX_CHOICES = 25
_NEW_MESSAGE = "anew"
"""The detail of a form that was opened from a refusal, so that its answer posts a new board."""


@control(Act.TAP, Act.BASE, Act.INSTEAD, OTHER_MOVE, Act.TAKE_BACK, Act.FROM_STOCK)
async def tap(request: Request) -> Answer:
    """Make the move of a key or a menu. A correction also names the move that it replaces."""
    move, *replaced = _moves_named(request)
    if not replaced and request.control.act != Act.INSTEAD:
        return await _act(request, actions.Tap(move))
    return await _act(request, actions.Redirect(move), replaced=next(iter(replaced), None))


@control(Act.NOTHING)
async def tap_stuck_card(request: Request) -> Screen:
    """Say why the card cannot move: on the board or, if others play on that too, in private."""
    game_id, seen = request.game_id, request.seen_revision
    seat = await seat_in_play(request.services, request.caller, game_id, seen)
    allowed(seat).require(Ability.MOVE)
    why = why_key_is_stuck(seat.game.position, request.chosen)
    if traits_of(seat.game).shared:
        raise IllegalMove(why)
    return redrawn_board(request, replace(seat, notice=markup.with_cards(why)))


@control(Act.FOLLOW)
async def follow(request: Request) -> Answer:
    game, seen, move = request.control.subject, request.control.revision, _moves_named(request)[0]
    seat = await advice.follow_hint(request.services, request.caller, game, seen, move)
    return _acknowledge(request, seat) if seat.action_pending else redrawn_board(request, seat)


@control(Act.SHORTCUT)
async def shortcut(request: Request) -> Answer:
    if request.game_id is None or request.chosen not in set(ShortcutKind):
        raise UnknownControl
    return await _act(request, actions.TakeShortcut(ShortcutKind(request.chosen)))


@command("undo", tr("Take back your last move"))
@control(Act.UNDO)
async def undo(request: Request) -> Answer:
    return await _act(request, actions.Undo())


@control(Act.REDO)
async def redo(request: Request) -> Answer:
    return await _act(request, actions.Redo())


@control(Act.RESTART)
async def restart(request: Request) -> Answer:
    return await _act(request, actions.Rewind(0), tr("Back at the deal. ↷ steps forward."))


@control(Act.GO_BACK)
async def go_back(request: Request) -> Answer:
    note = tr("Rewound. ↷ steps forward again.")
    return await _act(request, actions.Rewind(request.number), note)


@control(Act.GIVE_UP)
async def give_up(request: Request) -> Answer:
    return await _act(request, actions.GiveUp())


@command("hint", tr("Can this be won? Ask again for the card, then the move"))
@control(Act.HINT)
async def hint(request: Request) -> Screen:
    game_id, seen = request.game_id, request.seen_revision
    sure = bool(game_id) and request.chosen == "sure"
    seat = await advice.give_hint(request.services, request.caller, game_id, seen, consent=sure)
    board = redrawn_board(request, seat, Where.HERE if game_id else None)
    return replace(board, collapses_previous_board=True)


async def _act(
    request: Request, action: Action, note: str = "", *, replaced: Move | None = None
) -> Answer:
    """Apply the action and show the board. A control redraws its message; a command posts one."""
    services, game_id = request.services, request.game_id
    where = Where.HERE if game_id and request.control.detail != _NEW_MESSAGE else None
    seat = await act(services, request.caller, action, game_id, request.seen_revision)
    if seat.action_pending:
        return _acknowledge(request, seat)
    if isinstance(action, actions.Undo) and seat.game.history.undone:
        note = Words(partial(status.undone, seat.game))  # A shared board says it again.
    if replaced and replaced in (before := seat.game.history.previous).legal_moves():
        old = describe_move(before, replaced)
        note = tr("Replaced: {move}", move=Words(lambda: markup.cards(say(old))))
    if seat.game.is_over:
        advice.review_ahead(services, seat.game)
    afterwards = None
    if seat.game.status is Status.WON and not seat.game.rating:
        afterwards = partial(_finish_with_par, request, seat)
    elif seat.player.coach and not isinstance(action, actions.Undo | actions.Rewind):
        afterwards = partial(_coachs_warning, request, seat)
    screen = redrawn_board(request, seat, where, note=note)
    return replace(screen, collapses_previous_board=True, afterwards=afterwards)


async def _finish_with_par(request: Request, seat: Seat) -> Screen | None:
    """Draw the finish again, for a win that came before the solver had found its par."""
    with suppress(Refusal):  # The solver is busy.
        rating = await rate(request.services, seat.game, request.caller.id)
        return redrawn_board(request, replace(seat, game=replace(seat.game, rating=rating)))
    return None


async def _coachs_warning(request: Request, seat: Seat) -> Screen | None:
    warned = await advice.check_last_move(request.services, seat)
    return board_screen(warned, Where.HERE) if warned else None


def _acknowledge(request: Request, seat: Seat) -> Answer:
    """Answer a vote. One on the board itself gets no message, which would push the board up."""
    if request.interaction.message and not request.on_private_message:
        return SilentAnswer(seat.game.id)
    return Screen([tr("Your vote is in. The board shows the tally.")], Where.ASIDE)


def _moves_named(request: Request) -> list[Move]:
    codes = request.chosen.split(" ")
    if request.game_id is None or not all(code in MOVES for code in codes):
        raise UnknownControl
    return [MOVES[code] for code in codes]


async def _suggest_moves(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    """Suggest legal moves that complete the last typed word, once the others have been played."""
    request = Request(interaction)
    try:
        seat = await find_seat(request.services, request.caller)
    except Refusal:
        return []
    if seat.game.is_over or len(typed) > _MAX_LENGTH:
        return []
    return await asyncio.to_thread(_choices, seat.game, typed, seat.player.autoplay)


def _choices(game: Game, typed: str, autoplay: bool) -> list[Choice[str]]:
    prefix = re.split(r"[\s,;]", typed)[-1]
    before = typed.removesuffix(prefix).lstrip()
    choices = []
    with suppress(Refusal):
        history = play_line(game.history, before, autoplay=autoplay)
        # Once a card has turned up, any suggestion would tell which.
        if history.position.unseen == game.position.unseen:
            for move, name, word in _moves(history, prefix):
                if _matches_prefix(history, move, prefix) and len(before + name) <= _MAX_LENGTH:
                    choices.append(Choice(name=before + name, value=before + word))
    # Enter picks the first choice, so a line that may be valid goes first, as typed.
    with suppress(Refusal):
        if before and (
            game.position.unseen
            or play_line(game.history, typed, autoplay=autoplay) != game.history
        ):
            choices.insert(0, Choice(name=typed.strip(), value=typed.strip()))
    return choices[:_MAX_CHOICES]


def _moves(history: History, prefix: str) -> Iterator[tuple[Move, str, str]]:
    """Yield each move worth suggesting, with its name and what to type for it."""
    position = history.position
    own = [move for card in position.free_cards for move in history.choices(card)]
    for move in own + seen_stock_moves(position):
        yield move, describe_move(position, move), move.code
    if draws_to_next_playable(position.seen):
        name = tr("Draw to the next card that can be played")
        yield DRAW, name, Drawing.TO_NEXT_PLAYABLE.value
    if _ARROW.search(prefix):  # A card's name and Enter must not choose the base.
        for move in base_choices(position):
            rank = move.card.rank_label
            yield move, tr("Base {rank}: {card} goes home", rank=rank, card=move.card), move.code


def _matches_prefix(history: History, move: Move, prefix: str) -> bool:
    def simplified(text: str) -> str:
        return _ARROW.sub(">", normalise(text).replace(" ", ""))

    if move == DRAW:  # A whole `draw` is one card, so it is left as typed.
        return prefix.lower() != DRAW.code and any(
            word.value.startswith(prefix.lower()) for word in Drawing
        )
    position, typed = history.position, simplified(prefix)
    sources = (move.card.code, str(move.card), position.place_of(move.card).code)
    targets = [move.to.code, describe_target(position, move)]
    with speaking(ENGLISH):  # English words can be typed in any language.
        targets.append(describe_target(position, move))
    return any(simplified(f"{a}>{b}").startswith(typed) for a in sources for b in targets)


@command("move", tr("Play one move or a whole line"))
# Translators: The moves are typed as they stand. Change only "cell", to your word for the place.
@app_commands.describe(line=tr("For example: 8d 2h 8s>cell 3>4"))
@app_commands.rename(line="moves")
@app_commands.autocomplete(line=_suggest_moves)
async def type_line(request: Request, line: app_commands.Range[str, 1, LONGEST_LINE]) -> Answer:
    try:
        return await _act(request, actions.Line(line))
    except (NoGame, NotYours, GameOver):
        raise
    except Refusal as error:
        parts: list[Part] = [f"{markup.refusal(error)}\n-# " + tr("Nothing was moved.")]
        if request.game_id is None:
            if isinstance(error, IllegalMove | UnreadableMove):
                return Screen([*parts, Row(show_my_game())])
            raise
        # The form has closed, so show the typed line with a button that reopens it.
        retype = request.control._replace(act=Act.TYPE, detail=_NEW_MESSAGE)
        if isinstance(error, Stale):
            retype = retype._replace(revision=error.seat.game.revision)
            parts.append(picture(error.seat))
        parts.insert(1, markup.block(line[:3300]))
        return Screen([*parts, Row(retype.button(tr("Edit the moves"), ButtonStyle.primary))])


@control(Act.TYPE)
async def open_form(request: Request) -> ui.Modal:
    await find_seat(request.services, request.caller, request.game_id)
    return request.control._replace(act=Act.TYPED).form(
        tr("Type moves"),
        tr("Moves, in order"),
        tr("A card alone is a tap."),
        "8d 2h 7s>8d 3>4",
        request.text_shown_back,
    )


@control(Act.TYPED)
async def submit_form(request: Request) -> Answer:
    return await type_line(request, request.typed)
