"""Showing and switching games, and the buttons that refusals offer."""

from discord import ButtonStyle

from winery.bot.board.message import ALL_GAMES, board_screen, redrawn_board
from winery.bot.board.more import after_game_screen, base_screen, give_up_screen, more_screen
from winery.bot.board.my_games import games_page
from winery.bot.board.view import new_deal
from winery.bot.core.errors import refusal_screen
from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control, explains
from winery.bot.display.controls import Act, Button, Control, read_id, rows, show_my_game
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play.game.changes import GameOver, Stale
from winery.play.game.creating import TooManyGames
from winery.play.game.seats import (
    Elsewhere,
    NoGame,
    NotYours,
    find_seat,
    other_games,
    resume,
    take_seat,
)
from winery.play.modes import traits_of
from winery.play.modes.base import Seat
from winery.play.sending import posts
from winery.words import tr

_MAX_GAMES_IN_MENU = 10


@command("show", tr("Show your game again, or switch to another"))
@control(Act.SHOW, enrols=True)
async def show(request: Request) -> Screen:
    return await _with_switcher(request, await resume(request.club, request.caller), None)


@control(Act.BRING_DOWN)
async def bring_down(request: Request) -> Screen:
    return board_screen(await take_seat(request.club, request.caller, request.game_id))


@control(Act.SWITCH)
async def switch(request: Request) -> Screen:
    if request.game_id:
        await find_seat(request.club, request.caller, request.game_id)
    if request.chosen == ALL_GAMES:
        return await games_page(request, 0, Where.PRIVATE)
    seat = await take_seat(request.club, request.caller, read_id(request.chosen))
    in_place = seat.private == request.on_private_message and not traits_of(seat.game).shared
    return await _with_switcher(request, seat, Where.HERE if in_place else None)


@control(Act.BOARD)
async def back_to_board(request: Request) -> Screen:
    return redrawn_board(request, await take_seat(request.club, request.caller, request.game_id))


@control(Act.MORE)
async def more(request: Request) -> Screen:
    seat = await take_seat(request.club, request.caller, request.game_id)
    if seat.game.is_over:
        return redrawn_board(request, seat)
    return more_screen(seat)


@control(Act.ASK_BASE)
async def ask_base(request: Request) -> Screen:
    seat = await take_seat(request.club, request.caller, request.game_id)
    if seat.game.is_over or seat.game.position.has_base:
        return redrawn_board(request, seat)
    return base_screen(seat)


@control(Act.AFTER_GAME)
async def after_game(request: Request) -> Screen:
    return after_game_screen(await find_seat(request.club, request.caller, request.game_id))


@control(Act.ASK_GIVE_UP)
async def ask_give_up(request: Request) -> Screen:
    seat = await take_seat(request.club, request.caller, request.game_id)
    return redrawn_board(request, seat) if seat.game.is_over else give_up_screen(seat)


@explains(Stale)
def _too_late(request: Request, error: Stale) -> Answer:
    """A shared board is redrawn only if it has not just changed, to avoid hiding a newer edit."""
    seat, pressed = error.seat, request.interaction.message
    if not (traits_of(seat.game).shared and pressed and not request.on_private_message):
        where = Where.HERE if pressed else Where.PRIVATE
        return redrawn_board(request, seat, where, note=error.words)
    sentence = tr("The board had moved on, so that tap changed nothing.")
    refusal = Screen([sentence, *rows(bring_down_button(seat.game))])
    is_quiet = seat.now > seat.game.touched_at + posts.EDIT_DELAY
    return (board_screen(seat, Where.HERE), refusal) if is_quiet else refusal


def bring_down_button(game: Game) -> Button:
    return Control.on(game, Act.BRING_DOWN).button(tr("Bring the board down"))


@explains(NotYours)
def _not_yours(_request: Request, error: NotYours) -> Screen:
    own = [show_my_game()] if error.player.game_id else []
    return refusal_screen(
        error,
        *own,
        Control.on(error.game, Act.SAME_DEAL).button(tr("Play this deal")),
        Control(Act.NEW, detail=error.game.rules.id).button(tr("New deal"), ButtonStyle.success),
    )


@explains(NoGame, GameOver)
def _nothing_to_play(_request: Request, error: Refusal) -> Screen:
    if isinstance(error, GameOver) and error.game:
        return refusal_screen(error, new_deal(error.game))
    first = Control(Act.NEW, detail=WINERY.id)
    return refusal_screen(error, first.button(tr("New deal"), ButtonStyle.success))


@explains(Elsewhere, TooManyGames)
def _see_your_own(_request: Request, error: Refusal) -> Screen:
    return refusal_screen(error, show_my_game())


async def _with_switcher(request: Request, seat: Seat, where: Where | None) -> Screen:
    if traits_of(seat.game).shared:  # A shared board does not list one player's games.
        return board_screen(seat, where)
    return board_screen(
        seat, where, others=await other_games(request.club, seat, _MAX_GAMES_IN_MENU)
    )
