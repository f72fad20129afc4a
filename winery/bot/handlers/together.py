"""`/winery race`, `join` and `coop`, and challenges."""

from winery.bot.call import Answer, Call
from winery.bot.controls import UnknownControl
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen
from winery.bot.screens.challenge import challenge_screen
from winery.bot.screens.race import race_screen
from winery.engine.errors import Refusal
from winery.engine.rules import find_rules
from winery.play.seats import take_seat
from winery.play.together import lobby, starting
from winery.play.together.challenge import Challenge
from winery.play.together.race import Field


async def race(call: Call, game: str, difficulty: str | None) -> Screen:
    field = await lobby.open_lobby(call.club, call.caller, find_rules(game), difficulty)
    return race_screen(field, Where.PUBLIC)


async def join_by_code(call: Call, code: str) -> Screen:
    race_id = await lobby.find_race(call.club, code)
    return await _show(call, await lobby.join(call.club, call.caller, race_id), Where.PRIVATE)


async def join(call: Call) -> Screen:
    return await _show(call, await lobby.join(call.club, call.caller, call.control.game))


async def leave(call: Call) -> Screen:
    return await _show(call, await lobby.leave(call.club, call.caller, call.control.game))


async def start(call: Call) -> Screen:
    return await _show(call, await lobby.start(call.club, call.caller, call.control.game))


async def choose_format(call: Call) -> Screen:
    if call.number not in (0, *lobby.TIME_LIMITS):
        raise UnknownControl
    race_id, minutes = call.control.game, call.number or None
    return await _show(call, await lobby.set_time_limit(call.club, call.caller, race_id, minutes))


async def refresh(call: Call) -> Screen:
    where = Where.PRIVATE if call.chosen == "aside" else Where.HERE
    return await _show(call, await lobby.look(call.club, call.control.game), where)


async def race_board(call: Call) -> Answer:
    """The press brings the standings up to date too, which may be the only way they can be."""
    field = await lobby.look(call.club, call.control.game)
    entrant = field.entrant(call.caller.id)
    if entrant is None or entrant.game_id is None:
        raise Refusal("You are not in this race, but you can watch, and join the rematch.")
    board = board_screen(await take_seat(call.club, call.caller, entrant.game_id))
    return await _show(call, field), board


async def rematch(call: Call) -> Screen:
    field, is_new = await lobby.rematch(call.club, call.caller, call.control.game)
    return race_screen(field, Where.PUBLIC if is_new else Where.PRIVATE)


async def _show(call: Call, field: Field, where: Where = Where.HERE) -> Screen:
    return race_screen(field, where, await lobby.winning_game(call.club, field))


async def coop(
    call: Call, game: str, difficulty: str | None, deal: int | None, take_turns: bool
) -> Screen:
    rules = find_rules(game)
    return board_screen(
        await starting.start_coop(call.club, call.caller, rules, deal, difficulty, take_turns)
    )


async def another_coop(call: Call) -> Screen:
    last = (await take_seat(call.club, call.caller, call.game_id)).game
    difficulty = last.rating.difficulty if last.rating else None
    return await coop(
        call, last.rules.id, difficulty, None, bool(last.coop and last.coop.take_turns)
    )


async def challenge(call: Call) -> Screen:
    posted = await starting.post_challenge(call.club, call.caller, call.game_id)
    return challenge_screen(posted, Where.PUBLIC)


async def take_challenge(call: Call) -> Answer:
    seat = await starting.take_challenge(call.club, call.caller, call.control.game)
    assert isinstance(seat.context, Challenge)
    return challenge_screen(seat.context, Where.HERE), board_screen(seat)
