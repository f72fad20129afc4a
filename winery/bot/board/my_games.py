"""All of a player's games, finished or not, a page at a time."""

from discord import ButtonStyle

from winery.bot.board.message import board_screen, game_option, heading
from winery.bot.board.view import retry_button, view_of
from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import MOST_OPTIONS, Act, Control, read_id, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.engine.rules import WINERY
from winery.play.game.actions import Ability
from winery.play.game.my_games import all_games, clear, unfinished
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes import allowed, traits_of
from winery.words import tr, tr_count, tr_in


@control(Act.MY_GAMES, enrols=True)
async def show(request: Request) -> Screen:
    if not request.chosen:
        return await games_page(request, 0, Where.PRIVATE)
    return await games_page(request, request.number, Where.ASIDE)


@control(Act.OPEN_GAME)
async def open_game(request: Request) -> Screen:
    club, caller, game_id = request.club, request.caller, read_id(request.chosen)
    seat = await find_seat(club, caller, game_id)
    game, rights = seat.game, allowed(seat)
    if not game.is_over:
        in_place = seat.private and not traits_of(game).shared
        return board_screen(
            await take_seat(club, caller, game_id), Where.HERE if in_place else None
        )
    review = Control.on(game, Act.REVIEW).button(tr("Review"), ButtonStyle.success)
    buttons = rows(
        *[review] * (Ability.REVIEW in rights),
        *[retry_button(game)] * (Ability.SAME_DEAL in rights),
        _page(request.control.revision).button(tr_in("to the previous screen", "Back")),
    )
    return Screen(
        ["\n".join(filter(None, [heading(seat), *view_of(game).finish(seat).lines])), *buttons],
        Where.ASIDE,
    )


@control(Act.ASK_CLEAR_GAMES)
async def ask_which_to_clear(request: Request) -> Screen:
    if not (games := await unfinished(request.club, request.caller, request.number, MOST_OPTIONS)):
        return await games_page(request, 0, Where.ASIDE, tr("You have no unfinished games."))
    menu = Control(Act.CLEAR_GAMES).menu(
        tr("Pick one or more"), map(game_option, games), several=True
    )
    back = _page(0).button(tr_in("to the previous screen", "Back"), ButtonStyle.primary)
    question = tr("**Which games do you give up?** That is final.")
    return Screen([question, menu, *rows(back)], Where.ASIDE)


@control(Act.CLEAR_GAMES)
async def clear_games(request: Request) -> Screen:
    chosen = list(map(read_id, request.all_chosen))
    cleared = await clear(request.club, request.caller, chosen)
    note = tr_count("Gave up {count} game.", "Gave up {count} games.", cleared)
    if cleared < len(chosen):
        note += " " + tr("A ranked or shared one is given up on its board.")
    return await games_page(request, 0, Where.ASIDE, note)


async def games_page(request: Request, skip: int, where: Where, note: str = "") -> Screen:
    found = await all_games(request.club, request.caller, skip, MOST_OPTIONS + 1)
    title = "## " + tr("My games")
    if not (games := found[:MOST_OPTIONS]):
        play = Control(Act.NEW, detail=WINERY.id).button(
            tr_in("start a game", "Play"), ButtonStyle.success
        )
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
    # The menu's revision holds the page, for the way back.
    menu = Control(Act.OPEN_GAME, 0, skip).menu(
        tr("Resume, review or retry"), map(game_option, games)
    )
    parts: list[Part] = [f"{title}\n{span}\n{note}".strip(), menu]
    buttons = [_page(max(skip - MOST_OPTIONS, 0)).button(tr_in("page", "Previous"))] if skip else []
    if found != games:
        buttons.append(_page(skip + MOST_OPTIONS).button(tr_in("page", "Next")))
    if not games[0].is_over:
        buttons.append(Control(Act.ASK_CLEAR_GAMES, detail=str(skip)).button(tr("Give some up")))
    return Screen([*parts, *rows(*buttons)], where)


def _page(skip: int) -> Control:
    return Control(Act.MY_GAMES, detail=str(skip))
