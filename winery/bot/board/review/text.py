"""A review's words. They never mention the picture, which may become text."""

from winery.bot.board.reasons import move_with_reason
from winery.bot.board.review.page import Page
from winery.bot.board.view import title
from winery.data.playing.games import Game
from winery.engine.cards import DECK
from winery.play.game.findings import Outcome, Review
from winery.words import all_of, tr, tr_count


def review_text(page: Page) -> str:
    """Only the last two lines change from step to step."""
    heading = tr("**Review of {title}**", title=title(page.game))
    lines = [heading, f"-# {_summary(page.game, page.review)}"]
    if not page.game.is_over:
        lines.append("-# " + tr("The game is not over, so this counts as help."))
    return "\n".join([*lines, *(_move_lines(page) if page.coming else _end_lines(page))])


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
    moves = len(game.history.moves)
    if not game.par:
        return tr_count("Won in {count} move.", "Won in {count} moves.", moves)
    if moves == game.par:
        return tr_count(
            "Won in {count} move, right on par.", "Won in {count} moves, right on par.", moves
        )
    if moves > game.par:
        return tr_count(
            "Won in {count} move, {difference} over par.",
            "Won in {count} moves, {difference} over par.",
            moves,
            difference=moves - game.par,
        )
    return tr_count(
        "Won in {count} move, {difference} under par.",
        "Won in {count} moves, {difference} under par.",
        moves,
        difference=game.par - moves,
    )


def _where_it_was_long(game: Game, numbers: list[int]) -> str:
    if len(numbers) > 1:
        return tr("Look at moves {numbers}.", numbers=all_of(numbers))
    if numbers:
        return tr("Look at move {number}.", number=numbers[0])
    if game.rating and game.rating.par and len(game.history.moves) <= game.rating.par:
        return tr("I found no shorter way.")
    return tr("I found no one move to blame.")


def _move_lines(page: Page) -> list[str]:
    return [_place(page), move_with_reason(page.position, page.coming)]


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
    """A better line's length is left out, since the difference may not be proved."""
    if page.along is not None:
        return ["💡 " + tr("**That wins the game**"), tr("Every card is home.")]
    if page.position.is_won:
        return [tr("**The end of the game**"), tr("Every card is home.")]
    place = tr("**You stopped here**") if page.game.is_over else tr("**You are here**")
    return [place, tr("Cards home: {home} of {all}.", home=page.position.cards_home, all=len(DECK))]
