"""Listing, showing and switching a player's games, and the buttons that refusals offer."""

from discord import ButtonStyle

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control, explains, refusal_screen
from winery.bot.display import controls
from winery.bot.display.controls import MOST_OPTIONS, Act, Button, Control, rows, show_my_game
from winery.bot.display.screen import Screen, Where
from winery.bot.game import message
from winery.bot.game.message import board_screen, game_option, if_allowed, view_of
from winery.data.game.games import Game
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play import posts
from winery.play.game import seats
from winery.play.game.actions import Ability
from winery.play.game.creating import TooManyGames
from winery.play.game.my_games import all_games, clear, unfinished
from winery.play.game.seats import GameOver, NoGame, NotYours, Stale, find_seat, take_seat
from winery.play.modes import traits_of
from winery.play.modes.base import Seat
from winery.words import tr, tr_count, tr_in

_MAX_GAMES_IN_MENU = 10
_NEW_WINERY = Control(Act.NEW, detail=WINERY.id)


@control(Act.MY_GAMES, enrols=True)
async def show_my_games(request: Request) -> Screen:
    if not request.chosen:
        return await _games_page(request, 0, Where.PRIVATE)
    return await _games_page(request, request.number, Where.ASIDE)


@control(Act.OPEN_GAME)
async def open_game(request: Request) -> Screen:
    services, caller, game_id = request.services, request.caller, controls.read_id(request.chosen)
    seat = await find_seat(services, caller, game_id)
    game = seat.game
    if not game.is_over:
        where = Where.HERE if seat.private and not traits_of(game).shared else None
        return board_screen(await take_seat(services, caller, game_id), where)
    buttons = rows(
        *if_allowed(seat, Ability.REVIEW, Act.REVIEW, tr("Review"), ButtonStyle.success),
        *view_of(game).buttons_in_my_games(seat),
        *if_allowed(seat, Ability.SAME_DEAL, Act.SAME_DEAL, tr("Retry")),
        Control(Act.MY_GAMES, detail=request.control.detail or "0").back_button(),
    )
    text = "\n".join(filter(None, [message.heading(seat), *view_of(game).finish(seat).lines]))
    return Screen([text, *buttons], Where.ASIDE)


@control(Act.ASK_CLEAR_GAMES)
async def ask_which_to_clear(request: Request) -> Screen:
    games = await unfinished(request.services, request.caller, request.number, MOST_OPTIONS)
    if not games:
        return await _games_page(request, 0, Where.ASIDE, tr("You have no unfinished games."))
    menu = Control(Act.CLEAR_GAMES).menu(
        tr("Pick one or more"), map(game_option, games), several=True
    )
    back = _page(0).back_button(ButtonStyle.primary)
    question = tr("**Which games do you give up?** That is final.")
    return Screen([question, menu, *rows(back)], Where.ASIDE)


@control(Act.CLEAR_GAMES)
async def clear_games(request: Request) -> Screen:
    chosen = list(map(controls.read_id, request.all_chosen))
    cleared = await clear(request.services, request.caller, chosen)
    note = tr_count("Gave up {count} game.", "Gave up {count} games.", len(cleared))
    if len(cleared) < len(chosen):
        note += " " + tr("A ranked or shared one is given up on its board.")
    moved = {seat.game.rules.name: message.level_moved(seat) for seat in cleared if seat.new_level}
    note += "".join(f"\n**{game}** · {sentence}" for game, sentence in moved.items())
    return await _games_page(request, 0, Where.ASIDE, note)


async def _games_page(request: Request, skip: int, where: Where, note: str = "") -> Screen:
    found = await all_games(request.services, request.caller, skip, MOST_OPTIONS + 1)
    title = "## " + tr("My games")
    if not (games := found[:MOST_OPTIONS]):
        play = _NEW_WINERY.button(tr_in("start a game", "Play"), ButtonStyle.success)
        empty = tr("There are none here.")
        return Screen([f"{title}\n{empty}\n{note}".strip(), *rows(play)], where)
    span = tr_count(
        "{count} game, with any unfinished ones first.",
        "{count} games, with any unfinished ones first.",
        len(games),
    )
    if skip or found != games:
        span = tr(
            "Games {first} to {last}, with any unfinished ones first.",
            first=skip + 1,
            last=skip + len(games),
        )
    opens = Control(Act.OPEN_GAME, detail=str(skip))  # The page is for the way back.
    menu = opens.menu(tr("Resume, review or retry"), map(game_option, games))
    buttons = [_page(max(skip - MOST_OPTIONS, 0)).button(tr_in("page", "Previous"))] if skip else []
    if found != games:
        buttons.append(_page(skip + MOST_OPTIONS).button(tr_in("page", "Next")))
    if not games[0].is_over:
        buttons.append(Control(Act.ASK_CLEAR_GAMES, detail=str(skip)).button(tr("Give some up")))
    return Screen([f"{title}\n{span}\n{note}".strip(), menu, *rows(*buttons)], where)


def _page(skip: int) -> Control:
    return Control(Act.MY_GAMES, detail=str(skip))


@command("show", tr("Show your game again, or switch to another"))
@control(Act.SHOW, enrols=True)
async def show(request: Request) -> Screen:
    return await _with_switcher(request, await seats.resume(request.services, request.caller), None)


async def _with_switcher(request: Request, seat: Seat, where: Where | None) -> Screen:
    if traits_of(seat.game).shared:  # A shared board does not list one player's games.
        return board_screen(seat, where)
    games = await unfinished(request.services, request.caller, 0, _MAX_GAMES_IN_MENU + 1)
    others = [game for game in games if game.id != seat.game.id]
    return board_screen(seat, where, others=others[:_MAX_GAMES_IN_MENU])


@control(Act.BRING_DOWN)
async def bring_down(request: Request) -> Screen:
    return board_screen(await take_seat(request.services, request.caller, request.game_id))


@control(Act.SWITCH)
async def switch(request: Request) -> Screen:
    if request.game_id:
        await find_seat(request.services, request.caller, request.game_id)
    if request.chosen == message.ALL_GAMES:
        return await _games_page(request, 0, Where.PRIVATE)
    seat = await take_seat(request.services, request.caller, controls.read_id(request.chosen))
    in_place = seat.private == request.on_private_message and not traits_of(seat.game).shared
    return await _with_switcher(request, seat, Where.HERE if in_place else None)


@control(Act.BOARD)
async def back_to_board(request: Request) -> Screen:
    seat = await take_seat(request.services, request.caller, request.game_id)
    return message.redrawn_board(request, seat)


@explains(Stale)
def _too_late(request: Request, error: Stale) -> Answer:
    """Redraw the board, unless it is shared and has just changed: that could hide a newer edit."""
    seat, pressed = error.seat, request.interaction.message
    if not (traits_of(seat.game).shared and pressed and not request.on_private_message):
        where = Where.HERE if pressed else Where.PRIVATE
        return message.redrawn_board(request, seat, where, note=error.words)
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
    if isinstance(error, GameOver):
        return refusal_screen(error, message.new_deal(error.game))
    return refusal_screen(error, _NEW_WINERY.button(tr("New deal"), ButtonStyle.success))


@explains(seats.Elsewhere, TooManyGames)
def _see_your_own(_request: Request, error: Refusal) -> Screen:
    return refusal_screen(error, show_my_game())
