"""Changing a game, by button or by typing."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from discord import ButtonStyle, app_commands, ui

from winery.bot.board import status
from winery.bot.board.message import board_screen, picture, redrawn_board
from winery.bot.board.more import give_up_screen
from winery.bot.board.suggestions import suggest_moves
from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Row, UnknownControl, show_my_game
from winery.bot.display.screen import Part, Screen, SilentAnswer, Where
from winery.data.playing.games import Status
from winery.engine.analysis.shortcuts import ShortcutKind
from winery.engine.errors import IllegalMove, Refusal, UnreadableMove
from winery.engine.moves import MOVES, Move
from winery.engine.notation.move_text import LONGEST_LINE
from winery.play.game import coach
from winery.play.game.actions import (
    Action,
    GiveUp,
    Line,
    Redirect,
    Redo,
    Rewind,
    TakeShortcut,
    Tap,
    Undo,
)
from winery.play.game.advice import follow_hint
from winery.play.game.changes import GameOver, Stale, act, seat_in_play
from winery.play.game.dealing import rate
from winery.play.game.seats import NoGame, NotYours, find_seat
from winery.play.modes.base import Seat
from winery.words import Words, tr

_NEW_MESSAGE = "anew"
"""Marks a form that was opened from a refusal, so its answer must post a new board."""


@control(Act.TAP, Act.TAKE_BACK, Act.BASE)
async def tap(request: Request) -> Answer:
    return await _act(request, Tap(_move(request)))


@control(Act.FROM_STOCK)
async def play_from_stock(request: Request) -> Answer:
    return await _act(request, Line(_move(request).code))


@control(Act.FOLLOW)
async def follow(request: Request) -> Answer:
    game, seen = request.control.game, request.control.revision
    seat = await follow_hint(request.club, request.caller, game, seen, _move(request))
    return _acknowledge(request, seat) if seat.action_pending else redrawn_board(request, seat)


@control(Act.SHORTCUT)
async def shortcut(request: Request) -> Answer:
    if request.game_id is None or request.chosen not in set(ShortcutKind):
        raise UnknownControl
    return await _act(request, TakeShortcut(ShortcutKind(request.chosen)))


@control(Act.INSTEAD)
async def instead(request: Request) -> Answer:
    return await _act(request, Redirect(_move(request)))


@command("undo", tr("Take back your last move"))
@control(Act.UNDO)
async def undo(request: Request) -> Answer:
    return await _act(request, Undo())


@control(Act.REDO)
async def redo(request: Request) -> Answer:
    return await _act(request, Redo())


@control(Act.RESTART)
async def restart(request: Request) -> Answer:
    return await _act(request, Rewind(0), tr("Back at the deal. Redo still works."))


@control(Act.GO_BACK)
async def go_back(request: Request) -> Answer:
    return await _act(request, Rewind(request.number), tr("Went back to where it could be won"))


@control(Act.GIVE_UP)
async def give_up(request: Request) -> Answer:
    if request.control.detail:  # An old "Vote: give up", which may have lapsed long ago.
        return give_up_screen(
            await seat_in_play(request.club, request.caller, request.game_id, None)
        )
    return await _act(request, GiveUp())


@command("move", tr("Play one move or a whole line"))
# Translators: The moves are typed as they stand. Change only "cell", to your word for the place.
@app_commands.describe(line=tr("For example: 8d 2h 8s>cell 3>4"))
@app_commands.rename(line="moves")
@app_commands.autocomplete(line=suggest_moves)
async def type_line(request: Request, line: app_commands.Range[str, 1, LONGEST_LINE]) -> Answer:
    try:
        return await _act(request, Line(line))
    except (NoGame, NotYours, GameOver):
        raise
    except Refusal as error:
        parts: list[Part] = [f"{markup.refusal(error)}\n-# " + tr("Nothing was moved.")]
        if request.game_id is None:
            if isinstance(error, IllegalMove | UnreadableMove):
                return Screen([*parts, Row(show_my_game())])
            raise
        # The form has closed, so show the typed line with a button that reopens it.
        retype = request.control._replace(act=Act.RETYPE, detail=_NEW_MESSAGE)
        if isinstance(error, Stale):
            retype = retype._replace(revision=error.seat.game.revision)
            parts.append(picture(error.seat))
        parts.insert(1, markup.block(line[:3300]))
        return Screen([*parts, Row(retype.button(tr("Edit the moves"), ButtonStyle.primary))])


@control(Act.TYPE, Act.RETYPE)
async def open_form(request: Request) -> ui.Modal:
    await find_seat(request.club, request.caller, request.game_id)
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


async def _act(request: Request, action: Action, note: str = "") -> Answer:
    """A control redraws its own message; a command posts a new board."""
    club, seen, where = request.club, None, None
    if request.game_id:
        seen, where = (
            request.control.revision,
            None if request.control.detail == _NEW_MESSAGE else Where.HERE,
        )
    seat = await act(club, request.caller, action, request.game_id, seen)
    if seat.action_pending:
        return _acknowledge(request, seat)
    if isinstance(action, Undo) and seat.game.history.undone:
        note = Words(partial(status.undone, seat.game))  # A shared board says it again.
    screen = _with_par_to_come(request, seat, redrawn_board(request, seat, where, note=note))
    screen = replace(screen, collapses_previous_board=True)
    if isinstance(action, Undo | Rewind) or not coach.is_on(seat):
        return screen

    async def warning() -> Screen | None:
        warned = await coach.check_last_move(club, seat)
        return board_screen(warned, Where.HERE) if warned else None

    return replace(screen, afterwards=warning)


def _with_par_to_come(request: Request, seat: Seat, screen: Screen) -> Screen:
    """A win can come before the solver has found its par. The finish is then drawn again."""
    if seat.game.rating or seat.game.status is not Status.WON:
        return screen

    async def with_par() -> Screen | None:
        with suppress(Refusal):  # The solver is busy.
            rating = await rate(request.club, seat.game, request.caller.id)
            return redrawn_board(request, replace(seat, game=replace(seat.game, rating=rating)))
        return None

    return replace(screen, afterwards=with_par)


def _acknowledge(request: Request, seat: Seat) -> Answer:
    """A press on the board itself gets no message, which would push the board up the screen."""
    if request.interaction.message and not request.on_private_message:
        return SilentAnswer(seat.game.id)
    return Screen([tr("Your vote is in. The board shows the tally.")], Where.ASIDE)


def _move(request: Request) -> Move:
    if request.game_id is None or request.chosen not in MOVES:
        raise UnknownControl
    return MOVES[request.chosen]
