"""A review's buttons. Each keeps its place at every step, and exactly one is green."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from discord import ButtonStyle

from winery.bot.board.review.page import Page
from winery.bot.board.view import new_deal
from winery.bot.display.controls import (
    Act,
    Button,
    Control,
    Row,
    UnknownControl,
    rows,
    show_my_game,
)
from winery.play.game.findings import Outcome
from winery.words import tr_in

_STEP = re.compile(r"[a-z]+,([0-9]{1,4}),([0-9]{0,4})")


def review_rows(page: Page) -> list[Row]:
    game = page.game
    back = _step(page, "back", tr_in("review button", "Back"), page.back)
    forward, jump = _step(page, "next", tr_in("review button", "Next"), page.forward), _jump(page)
    retry, switch = _try_from_here(page), _switch_line(page)
    leave = new_deal(game) if game.is_over else show_my_game()
    leave.style = ButtonStyle.secondary

    if page.moment and page.along is None:
        best = switch
    elif page.along is not None and any(one.at > page.at for one in page.review.moments):
        best = forward if page.coming else jump
    else:
        best = forward if page.coming else leave
    best.style = ButtonStyle.success

    replay = Control.on(game, Act.REPLAY).button(
        tr_in("review button", "Replay"), enabled=bool(game.history.turns)
    )
    has_solution = bool(game.rating and game.rating.par) and not game.hides_cards
    solution = Control.on(game, Act.REPLAY_PAR).button(
        tr_in("review button", "Solution"), enabled=has_solution
    )
    return [
        Row(back, forward, jump),
        Row(retry, switch),
        *rows(replay, solution, leave),
    ]


def read_step(detail: str) -> tuple[int, int | None]:
    """The `at` and `along` of the page that a button leads to."""
    if not (found := _STEP.fullmatch(detail)):
        raise UnknownControl
    return int(found[1]), int(found[2]) if found[2] else None


def _step(page: Page, name: str, label: str, to: Page | None) -> Button:
    """`name` keeps the ids of two buttons apart when they lead to the same page."""
    at, along = (to or page).at, (to or page).along
    control = Control.on(
        page.game, Act.REVIEW_STEP, f"{name},{at},{'' if along is None else along}"
    )
    return control.button(label, enabled=to is not None)


def _jump(page: Page) -> Button:
    to, moves = page.jump, page.game.history.moves
    if to.at >= len(moves):
        label = tr_in("review button", "To the end")
    elif page.along is None:
        # Translators: Jump to the move with this number. It shares a row with Back and Next.
        label = tr_in("review button", "To move {number}", number=to.at + 1)
    else:
        label = tr_in("review button", "Your move {number}", number=to.at + 1)
    return _step(page, "jump", label, to if moves else None)


def _switch_line(page: Page) -> Button:
    if page.along is not None:
        return _step(page, "line", tr_in("review button", "Your game"), page.in_game(page.at))
    label = tr_in("review button", "Better move")
    if page.review.outcome is Outcome.WINNABLE:
        label = tr_in("review button", "The way on")
    return _step(page, "line", label, replace(page, along=0) if page.moment else None)


def _try_from_here(page: Page) -> Button:
    """It goes to the start of the turn, which differs only in the middle of a shortcut."""
    game, label = page.game, tr_in("review button", "Try from here")
    if page.along and game.is_over:
        control = Control.on(game, Act.TRY_BETTER, f"try,{page.at},{page.along}")
        return control.button(label, enabled=not page.position.is_won)
    turns = bisect_right(list(accumulate(map(len, game.history.turns))), page.at)
    is_current = not game.is_over and turns == len(game.history.turns)
    enabled = not (page.along or page.position.is_won or is_current)
    return Control.on(game, Act.TRY_AGAIN, str(turns)).button(label, enabled=enabled)
