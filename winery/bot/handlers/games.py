"""Starting, showing and switching games."""

from winery.bot.call import Call
from winery.bot.controls import UnknownControl
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen
from winery.bot.screens.more import give_up_screen, more_screen
from winery.data.games import Mode
from winery.engine.rules import find_rules
from winery.play import solo
from winery.play.policy import Seat
from winery.play.seats import find_seat, other_games, resume, take_seat

_MENU_OPTIONS = 25


async def new(
    call: Call, game: str, deal: int | None, difficulty: str | None, private: bool | None
) -> Screen:
    seat = await solo.new_game(call.club, call.caller, find_rules(game), deal, difficulty, private)
    return board_screen(seat)


async def new_deal(call: Call) -> Screen:
    """From a board, the next game is as private as that one."""
    private = None
    if call.game_id:
        last = (await find_seat(call.club, call.caller, call.game_id)).game
        private = last.private if last.mode is Mode.SOLO else None
    game, _, difficulty = call.chosen.partition(" ")
    return await new(call, game, None, difficulty or None, private)


async def same_deal(call: Call) -> Screen:
    if call.game_id is None:
        raise UnknownControl
    if not call.on_private_message:
        await find_seat(call.club, call.caller, call.game_id)
    return board_screen(await solo.same_deal(call.club, call.caller, call.game_id))


async def show(call: Call) -> Screen:
    return await _with_switcher(call, await resume(call.club, call.caller), None)


async def bring_down(call: Call) -> Screen:
    return board_screen(await take_seat(call.club, call.caller, call.game_id))


async def switch(call: Call) -> Screen:
    try:
        game_id = int(call.chosen, 16) % 2**63
    except ValueError:
        raise UnknownControl from None
    await find_seat(call.club, call.caller, call.game_id)
    seat = await take_seat(call.club, call.caller, game_id)
    in_place = seat.private == call.on_private_message and not seat.game.coop
    return await _with_switcher(call, seat, Where.HERE if in_place else None)


async def back_to_board(call: Call) -> Screen:
    return board_screen(await take_seat(call.club, call.caller, call.game_id), Where.HERE)


async def more(call: Call) -> Screen:
    seat = await take_seat(call.club, call.caller, call.game_id)
    if seat.game.is_over:
        return board_screen(seat, Where.HERE)
    return more_screen(seat, await other_games(call.club, seat, _MENU_OPTIONS))


async def ask_give_up(call: Call) -> Screen:
    seat = await take_seat(call.club, call.caller, call.game_id)
    return board_screen(seat, Where.HERE) if seat.game.is_over else give_up_screen(seat)


async def _with_switcher(call: Call, seat: Seat, where: Where | None) -> Screen:
    if seat.game.coop:  # One player's menu has no place on a board that all of them share.
        return board_screen(seat, where)
    return board_screen(seat, where, others=await other_games(call.club, seat, _MENU_OPTIONS))
