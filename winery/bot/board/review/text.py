"""A review's words. They never mention the picture, which may become text."""

from winery.bot.board import status
from winery.bot.board.reasons import move_with_reason
from winery.bot.board.review.page import Page
from winery.bot.board.view import title
from winery.data.playing.games import Game
from winery.engine.cards import DECK
from winery.engine.text import counted, listed
from winery.play.game.findings import Outcome, Review


def review_text(page: Page) -> str:
    """Only the last two lines change from step to step."""
    lines = [f"**Review of {title(page.game)}**", f"-# {_summary(page.game, page.review)}"]
    if not page.game.is_over:
        lines.append("-# The game is not over, so this counts as help.")
    return "\n".join([*lines, *(_move_lines(page) if page.coming else _end_lines(page))])


def _summary(game: Game, review: Review) -> str:
    numbers = [moment.at + 1 for moment in review.moments]
    match review.outcome:
        case Outcome.WON if not game.rules.is_open:
            return _result(game)
        case Outcome.WON:
            return f"{_result(game)} {_where_it_was_long(game, numbers)}"
        case Outcome.LOST_BY_A_MOVE:
            return f"This could be won until move {numbers[0]}."
        case Outcome.LOST_BY_NOW:
            return f"This is lost now. Before move {numbers[0]} it could be won."
        case Outcome.LOST_FROM_THE_DEAL:
            return "This deal could not be won, however it was played. No fault of yours."
        case Outcome.LOST_SOMEWHERE:
            return "This cannot be won now, and I cannot tell whether the deal ever could."
        case Outcome.WINNABLE if game.is_over:
            return "This could still be won when you stopped."
        case Outcome.WINNABLE:
            return "So far, so good: this can still be won."
        case Outcome.UNKNOWN:
            return "I cannot tell whether this could still be won."


def _result(game: Game) -> str:
    moves = len(game.history.moves)
    if game.par:
        return f"Won in {counted(moves, 'move')}, {status.against_par(moves, game.par)}."
    return f"Won in {counted(moves, 'move')}."


def _where_it_was_long(game: Game, numbers: list[int]) -> str:
    if len(numbers) > 1:
        return f"Look at moves {listed(numbers)}."
    if numbers:
        return f"Look at move {numbers[0]}."
    if game.rating and game.rating.par and len(game.history.moves) <= game.rating.par:
        return "I found no shorter way."
    return "I found no one move to blame."


def _move_lines(page: Page) -> list[str]:
    return [_place(page), move_with_reason(page.position, page.coming)]


def _place(page: Page) -> str:
    number, outcome = page.played + 1, page.review.outcome
    if page.along is not None:
        if outcome is Outcome.WINNABLE:
            return f"💡 **The way on, move {number}**"
        return f"💡 **The better way, move {number}**"
    if page.moment is None:
        return f"**Move {number}** of {len(page.moves)}"
    if outcome is Outcome.LOST_BY_A_MOVE:
        return f"⚠️ **Move {number} lost the game**"
    if outcome is Outcome.LOST_BY_NOW:
        return f"⚠️ **Move {number} may have lost it**"
    if page.moment.saving is None:
        return f"⚠️ **Move {number} may have cost moves**"
    return f"⚠️ **Move {number} cost {counted(page.moment.saving, 'move')}**"


def _end_lines(page: Page) -> list[str]:
    """A better line's length is left out, since the difference may not be proved."""
    if page.along is not None:
        return ["💡 **That wins the game**", "Every card is home."]
    if page.position.is_won:
        return ["**The end of the game**", "Every card is home."]
    place = "**You stopped here**" if page.game.is_over else "**You are here**"
    return [place, f"Cards home: {page.position.cards_home} of {len(DECK)}."]
