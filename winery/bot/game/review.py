"""Looking back at a game: `/winery review`, which steps through it, and animated replays."""

import re
from functools import partial
from hashlib import blake2b

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Row, UnknownControl
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.game.message import board_screen, new_deal, position_part, title, visibility
from winery.bot.game.review_page import Page, read_step, review_rows, review_text
from winery.data.players.settings import Player
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.play.game import advice
from winery.play.game.actions import Ability
from winery.play.modes import traits_of
from winery.play.modes.base import Seat
from winery.render.board import Scene
from winery.render.replay import FileCache, draw_replay
from winery.words import current_language, tr, tr_in

_MAX_TEXT_LENGTH = 1000
_GIF_CACHE = FileCache(6_000_000)


@command("review", tr("Step through a game, and see the moves that mattered"))
@control(Act.REVIEW)
async def review(request: Request) -> Screen:
    return await _show(request, Where.PRIVATE)


@control(Act.REVIEW_STEP)
async def step(request: Request) -> Screen:
    return await _show(request, Where.ASIDE, read_step(request.chosen))


@control(Act.TRY_AGAIN)
async def try_again(request: Request) -> Screen:
    if not (found := re.fullmatch("([0-9]{1,4})(?:,([0-9]{1,4}))?", request.chosen)):
        raise UnknownControl
    game, seen = request.control.subject, request.control.revision
    turns, within = map(int, found.groups("0"))
    return board_screen(
        await advice.try_again(request.services, request.caller, game, seen, turns, within)
    )


@control(Act.TRY_BETTER)
async def take_over_better_line(request: Request) -> Screen:
    seat, found = await advice.review(request.services, request.caller, request.game_id)
    page = Page(seat.game, found, *read_step(request.chosen))
    if not (seat.game.is_over and page.exists):
        raise UnknownControl
    history = History(seat.game.history.start, tuple((move,) for move in page.moves[: page.played]))
    return board_screen(await advice.start_copy(request.services, seat, history))


async def _show(request: Request, where: Where, at: tuple[int, int | None] | None = None) -> Screen:
    """Show a page, or the first if none is given or the game has changed since its button."""
    game_id, sure = request.game_id, bool(request.game_id) and request.chosen == "sure"
    seat, found = await advice.review(request.services, request.caller, game_id, consent=sure)
    page = Page(seat.game, found, *at) if at else None
    if not (page and request.seen_revision == seat.game.revision and page.exists):
        page = Page.first(seat.game, found)
    return Screen([review_text(page), page_board(page, seat.player), *review_rows(page)], where)


def page_board(page: Page, player: Player) -> Part:
    """Draw the page. An arrow is slow, so only a move that mattered and its better one have it."""
    move, is_own = next(iter(page.coming), None), page.along is None
    scene = Scene(
        page.position,
        page.coming[:1],
        four_colour=player.four_colour,
        advice=move,
        arrow=page.moment is not None and not page.along,
        played=is_own,
    )
    place = f"{page.at}" if is_own else f"{page.at}-{page.along}"
    return position_part(scene, player, f"review-{page.game.id:x}-{page.game.revision}-at-{place}")


@control(Act.REPLAY)
async def replay_game(request: Request) -> Screen:
    seat = await advice.seat_to_show(
        request.services, request.caller, request.game_id, Ability.REPLAY
    )
    shared = traits_of(seat.game).shared
    whose = tr_in("whose replay", "Everyone") if shared else markup.name(request.caller.name)
    where = Where.PRIVATE if shared or request.on_private_message else visibility(seat)
    return _replay_screen(seat, seat.game.history, whose, where)


@control(Act.REPLAY_PAR)
async def replay_solution(request: Request) -> Screen:
    seat, history = await advice.par_line(request.services, request.caller, request.game_id)
    is_par = seat.game.par == len(history.moves)
    whose = tr_in("whose replay", "Par") if is_par else tr_in("whose replay", "Solution")
    return _replay_screen(seat, history, whose, Where.PRIVATE)


def _replay_screen(seat: Seat, history: History, whose: str, where: Where) -> Screen:
    caption = f"{whose}, {markup.moves(len(history.moves))}"
    text = f"**{title(seat.game)}** · {caption}"
    return Screen([text, replay(history, caption, seat.player), Row(new_deal(seat.game))], where)


def replay(history: History, caption: str, player: Player) -> Part:
    line = write_moves(history.moves)
    text = markup.block(line if len(line) < _MAX_TEXT_LENGTH else line[:_MAX_TEXT_LENGTH] + "…")
    if player.text_only:
        return text
    draw = partial(draw_replay, history, four_colour=player.four_colour)
    first, last = (write_board(one.seen) for one in (history.start, history.position))
    game = f"{history.start.rules.id} {first} {last} {line}"
    name = f"replay-{blake2b(game.encode(), digest_size=12).hexdigest()}-{player.four_colour:d}.gif"

    def drawn() -> bytes:
        return _GIF_CACHE.get(f"{current_language()}-{name}", draw)

    alt = tr("An animated replay: {caption}.", caption=caption)
    return Picture(name, drawn, alt, lambda: text)
