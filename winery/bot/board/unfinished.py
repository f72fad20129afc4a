"""All of a player's unfinished games, a page at a time."""

from winery.bot.board.message import game_option
from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import MOST_OPTIONS, Act, Control, read_id, rows, show_my_game
from winery.bot.display.screen import Part, Screen, Where
from winery.engine.text import counted
from winery.play.game.unfinished import clear, unfinished


@control(Act.MY_GAMES)
async def turn_page(request: Request) -> Screen:
    return await games_page(request, request.number, Where.ASIDE)


@control(Act.CLEAR_GAMES)
async def clear_games(request: Request) -> Screen:
    chosen = list(map(read_id, request.all_chosen))
    cleared = await clear(request.club, request.caller, chosen)
    note = f"Gave up {counted(cleared, 'game')}."
    if cleared < len(chosen):
        note += " A ranked or shared one is given up on its board."
    return await games_page(request, 0, Where.ASIDE, note)


async def games_page(request: Request, skip: int, where: Where, note: str = "") -> Screen:
    found = await unfinished(request.club, request.caller, skip, MOST_OPTIONS + 1)
    games = found[:MOST_OPTIONS]
    span = f"{skip + 1} to {skip + len(games)}, the latest first." if games else "There are none."
    parts: list[Part] = [f"## Your unfinished games\n{span}\n{note}".strip()]
    if games:
        parts.append(Control(Act.SWITCH).menu("Open one", map(game_option, games)))
        clearing = Control(Act.CLEAR_GAMES)
        parts.append(clearing.menu("Give up any of these", map(game_option, games), several=True))
    newer = Control(Act.MY_GAMES, detail=str(max(skip - MOST_OPTIONS, 0)))
    older = Control(Act.MY_GAMES, detail=str(skip + MOST_OPTIONS))
    paging = [newer.button("Newer")] * bool(skip) + [older.button("Older")] * (found != games)
    return Screen([*parts, *rows(*paging, show_my_game())], where)
