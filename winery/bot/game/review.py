"""`/winery review`: one private message that steps through a game and its better line."""

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Control, UnknownControl
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.game.message import board_screen, position_part
from winery.bot.game.more import question_screen
from winery.bot.game.review_page import Page, read_step, review_rows, review_text
from winery.data.players.settings import Player
from winery.engine.history import History
from winery.play.game import advice
from winery.play.game.fair_play import NeedsConsent
from winery.render.board import Scene
from winery.words import tr


@command("review", tr("Step through a game, and see the moves that mattered"))
@control(Act.REVIEW)
async def review(request: Request) -> Screen:
    return await _show(request, Where.PRIVATE)


@control(Act.REVIEW_STEP)
async def step(request: Request) -> Screen:
    return await _show(request, Where.ASIDE, read_step(request.chosen))


@control(Act.TRY_AGAIN)
async def try_again(request: Request) -> Screen:
    game, seen = request.control.subject, request.control.revision
    return board_screen(
        await advice.try_again(request.services, request.caller, game, seen, request.number)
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
    consent = bool(request.game_id) and request.chosen == "sure"
    try:
        seat, found = await advice.review(
            request.services, request.caller, request.game_id, consent=consent
        )
    except NeedsConsent as warning:
        sure = Control.on(warning.seat.game, Act.REVIEW, "sure").button(tr("Review anyway"))
        question = tr("**Review it now?**")
        return question_screen(warning.seat, f"{question} {warning.words}", sure)
    page = Page(seat.game, found, *at) if at else None
    if not (page and request.seen_revision == seat.game.revision and page.exists):
        page = Page.first(seat.game, found)
    return Screen([review_text(page), _board(page, seat.player), *review_rows(page)], where)


def _board(page: Page, player: Player) -> Part:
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
