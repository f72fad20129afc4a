"""One step of a review: where the player is in it, its words and its buttons.

The words never mention the picture, which may become text. Each button keeps its place at every
step, and exactly one is green.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Self

from discord import ButtonStyle

from winery.bot.display import controls, markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.game.message import new_deal, title
from winery.bot.game.status import move_with_reason
from winery.data.game.games import Game
from winery.engine.cards import DECK
from winery.engine.history import step_starts
from winery.engine.moves import Move
from winery.engine.position import Position
from winery.play.game.advice import Outcome, Review, solution_of
from winery.play.modes import traits_of
from winery.solver.answers import Moment
from winery.words import all_of, tr, tr_count, tr_in


@dataclass(frozen=True)
class Page:
    """A position, and the move that comes next."""

    game: Game
    review: Review
    at: int
    """How many of the game's own moves have been played."""
    along: int | None = None
    """How many moves of the better line have followed them. None in the game itself."""

    @classmethod
    def first(cls, game: Game, review: Review) -> Self:
        if review.moments:
            return cls(game, review, review.moments[0].at)
        stopped = review.outcome in (Outcome.WINNABLE, Outcome.UNKNOWN)
        return cls(game, review, len(game.history.moves) if stopped else 0)

    @property
    def exists(self) -> bool:
        if self.along is None:
            return self.at <= len(self.game.history.moves)
        return self.moment is not None and self.along <= self._stops[-1]

    @property
    def moment(self) -> Moment | None:
        return self.review.moment_at(self.at)

    @property
    def played(self) -> int:
        return self.at + (self.along or 0)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Every move from the deal, along the line that this page is on."""
        own = self.game.history.moves
        return own[: self.at] + self.moment.line if self.moment and self.along is not None else own

    @property
    def coming(self) -> tuple[Move, ...]:
        return self.moves[self.played :]

    @cached_property
    def position(self) -> Position:
        return self.game.history.start.after(self.moves[: self.played])

    @property
    def back(self) -> Self | None:
        """The step before. From the start of a better line, that is the game's own move."""
        if self.along == 0:
            return self.in_game(self.at)
        index = bisect_left(self._stops, self._place)
        return self._moved_to(self._stops[index - 1]) if index else None

    @property
    def forward(self) -> Self | None:
        index = bisect_right(self._stops, self._place)
        return self._moved_to(self._stops[index]) if index < len(self._stops) else None

    @property
    def jump(self) -> Self:
        """The next move that mattered, or the first again. With no other, an end of the game."""
        others = [moment.at for moment in self.review.moments if moment.at != self.at]
        if others:
            return self.in_game(next((at for at in others if at > self.at), others[0]))
        return self.in_game(0 if self.at else len(self.game.history.moves))

    def in_game(self, at: int) -> Self:
        return replace(self, at=at, along=None)

    @property
    def _place(self) -> int:
        return self.at if self.along is None else self.along

    def _moved_to(self, place: int) -> Self:
        return self.in_game(place) if self.along is None else replace(self, along=place)

    @cached_property
    def _stops(self) -> list[int]:
        history = self.game.history
        if self.along is None:
            return step_starts(history.start, history.turns)
        if self.game.hides_cards:
            return [0]  # Going along the better line would turn up cards.
        return step_starts(history.start.after(self.moves[: self.at]), [self.moves[self.at :]])


def review_text(page: Page) -> str:
    """Return the text of a page. Only its last two lines change from step to step."""
    heading = tr("**Review of {title}**", title=title(page.game))
    lines = [heading, f"-# {_summary(page.game, page.review)}"]
    if not page.game.is_over:
        lines.append("-# " + tr("The game is not over, so this counts as help."))
    return "\n".join([*lines, *step_lines(page)])


def step_lines(page: Page) -> list[str]:
    if not page.coming:
        return _end_lines(page)
    return [_place(page), move_with_reason(page.position, page.coming)]


def _summary(game: Game, review: Review) -> str:
    numbers = [moment.at + 1 for moment in review.moments]
    match review.outcome:
        case Outcome.WON if not game.rules.is_open:
            return _result(game)
        case Outcome.WON:
            return f"{_result(game)} {_where_it_was_long(game, numbers)}"
        case Outcome.LOST_BY_A_MOVE:
            return tr("This could be won until move {number}.", number=numbers[0])
        case Outcome.LOST_BY_NOW:
            return tr("This is lost now. Before move {number} it could be won.", number=numbers[0])
        case Outcome.LOST_FROM_THE_DEAL:
            return tr("This deal could not be won, however it was played. No fault of yours.")
        case Outcome.LOST_SOMEWHERE:
            return tr("This cannot be won now, and I cannot tell whether the deal ever could.")
        case Outcome.WINNABLE if game.is_over:
            return tr("This could still be won when you stopped.")
        case Outcome.WINNABLE:
            return tr("So far, so good: this can still be won.")
        case Outcome.UNKNOWN:
            return tr("I cannot tell whether this could still be won.")


def _result(game: Game) -> str:
    return markup.won_in(len(game.history.moves), game.par) + "."


def _where_it_was_long(game: Game, numbers: list[int]) -> str:
    if len(numbers) > 1:
        return tr("Look at moves {numbers}.", numbers=all_of(numbers))
    if numbers:
        return tr("Look at move {number}.", number=numbers[0])
    if game.rating and game.rating.par and len(game.history.moves) <= game.rating.par:
        return tr("I found no shorter way.")
    return tr("I found no one move to blame.")


def _place(page: Page) -> str:
    number, outcome = page.played + 1, page.review.outcome
    if page.along is not None:
        if outcome is Outcome.WINNABLE:
            return "💡 " + tr("**The way on, move {number}**", number=number)
        return "💡 " + tr("**The better way, move {number}**", number=number)
    if page.moment is None:
        return tr("**Move {number}** of {all}", number=number, all=len(page.moves))
    if outcome is Outcome.LOST_BY_A_MOVE:
        return "⚠️ " + tr("**Move {number} lost the game**", number=number)
    if outcome is Outcome.LOST_BY_NOW:
        return "⚠️ " + tr("**Move {number} may have lost it**", number=number)
    if page.moment.saving is None:
        return "⚠️ " + tr("**Move {number} may have cost moves**", number=number)
    return "⚠️ " + tr_count(
        "**Move {number} cost {count} move**",
        "**Move {number} cost {count} moves**",
        page.moment.saving,
        number=number,
    )


def _end_lines(page: Page) -> list[str]:
    """Describe the end of a line. A better one's length is left out, as it may not be proved."""
    if page.along is not None:
        return ["💡 " + tr("**That wins the game**"), tr("Every card is home.")]
    if page.position.is_won:
        return [tr("**The end of the game**"), tr("Every card is home.")]
    place = tr("**You stopped here**") if page.game.is_over else tr("**You are here**")
    return [place, tr("Cards home: {home} of {all}.", home=page.position.cards_home, all=len(DECK))]


def review_rows(page: Page) -> list[Row]:
    game = page.game
    back = _step(page, "back", tr_in("review button", "Back"), page.back)
    forward, jump = _step(page, "next", tr_in("review button", "Next"), page.forward), _jump(page)
    retry, switch = _try_from_here(page), _switch_line(page)
    leave = new_deal(game) if game.is_over else controls.show_my_game()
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
    has_solution = bool(solution_of(game)) and not game.hides_cards
    solution = Control.on(game, Act.REPLAY_PAR).button(
        tr_in("review button", "Solution"), enabled=has_solution
    )
    return [Row(back, forward, jump), Row(retry, switch), *rows(replay, solution, leave)]


def read_step(detail: str) -> tuple[int, int | None]:
    """Parse the `at` and `along` of the page that a button leads to."""
    if not (found := re.fullmatch("[a-z]+,([0-9]{1,4}),([0-9]{0,4})", detail)):
        raise UnknownControl
    return int(found[1]), int(found[2]) if found[2] else None


def _step(page: Page, name: str, label: str, to: Page | None) -> Button:
    """Return a button to a page. `name` keeps two ids apart when they lead to the same one."""
    at, along = (to or page).at, (to or page).along
    detail = f"{name},{at},{'' if along is None else along}"
    return Control.on(page.game, Act.REVIEW_STEP, detail).button(label, enabled=to is not None)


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
    """Return the button that resumes play from this page's position.

    A shared game in play goes back only by whole turns, which are what its players vote on.
    """
    game, label = page.game, tr_in("review button", "Try from here")
    if page.along and game.is_over:
        control = Control.on(game, Act.TRY_BETTER, f"try,{page.at},{page.along}")
        return control.button(label, enabled=not page.position.is_won)
    turns = bisect_right(list(accumulate(map(len, game.history.turns))), page.at)
    within = page.at - sum(map(len, game.history.turns[:turns]))
    is_current = turns == len(game.history.turns)
    can_go = game.is_over or not (is_current or (within and traits_of(game).shared))
    enabled = can_go and not (page.along or page.position.is_won)
    return Control.on(game, Act.TRY_AGAIN, f"{turns},{within}").button(label, enabled=enabled)
