"""The words above a board."""

from winery.bot import markup
from winery.data.games import Game, Mode, Status
from winery.data.values import Rating
from winery.engine.cards import DECK
from winery.engine.dead_ends import is_dead_end
from winery.engine.moves import MOVES
from winery.engine.taps import choices
from winery.engine.text import counted
from winery.engine.words import describe_move
from winery.play.policy import Seat

ONE_TRY = (Mode.DAILY, Mode.RACE, Mode.CHALLENGE)
"""Where the way out of a game is to give up, not to take another deal."""


def title(game: Game) -> str:
    if game.day:
        kind = "daily" if game.mode is Mode.DAILY else "practice"
        return f"{game.rules.name} {kind}, {game.day.day} {game.day:%b}"
    if game.mode is not Mode.SOLO:
        return f"{game.rules.name} {'co-op' if game.coop else game.mode}"
    return f"{game.rules.name} {f'#{game.number}' if game.number else '(imported)'}"


def heading(seat: Seat) -> str:
    """Two short lines: one long one would wrap at some move and shift the keypad."""
    game = seat.game
    whose = game.number and f"#{game.number}" if game.coop else markup.name(seat.caller.name)
    text = markup.facts(f"**{title(game)}**", whose)
    if game.is_over:
        return text
    grade = "assisted" if game.assisted else game.rating and game.rating.difficulty
    return f"{text}\n" + markup.facts(
        counted(len(game.history.moves), "move"), par(game.rating), grade
    )


def par(rating: Rating | None) -> str | None:
    """A star marks a par that is proved shortest."""
    if rating is None or rating.par is None:
        return None
    return f"par {rating.par}{'★' if rating.proved else ''}"


def against_par(moves: int, par: int) -> str:
    if moves == par:
        return "right on par"
    return f"{moves - par} over par" if moves > par else f"{par - moves} under par"


def progress(game: Game) -> str:
    moves = counted(len(game.history.moves), "move")
    return f"{game.position.cards_home} of {len(DECK)} home in {moves}"


def last_turn(game: Game) -> str:
    history = game.history
    if not history.turns:
        if game.day and game.mode is not Mode.DAILY:
            return "Unranked. Tap a card's button to move it."
        return "Tap a card's button. Send all 52 home to win."
    chosen, *automatic = history.turns[-1]
    text = markup.cards(describe_move(history.previous, chosen))
    return f"{text}, then {counted(len(automatic), 'card')} home" if automatic else text


def hint(game: Game) -> str | None:
    if game.hint is None:
        return None
    if game.hint.move is None:
        if game.hint.impossible:
            return "**This deal cannot be won,** however it is played."
        return "**This can no longer be won.**"
    move = MOVES[game.hint.move]
    card = markup.cards(str(move.card))
    return (
        "💡 Winnable! Hint again for the card.",
        f"💡 Move {card}. Hint again for where.",
        f"💡 Play {markup.cards(describe_move(game.position, move))}.",
    )[game.hint.step - 1]


def why_stuck(game: Game) -> str | None:
    ways = f"{'Undo, restart or take' if game.history.turns else 'Take'} a new deal."
    if game.mode in ONE_TRY:
        ways = "Undo, restart or give up."
    caution = "" if game.assisted or game.mode in ONE_TRY else "\n-# Review counts as help."
    position = game.position
    on_table = any(not position.is_home(c) and choices(position, c) for c in position.movable)
    if is_dead_end(game.position):
        circles = " but ones that go in circles" if on_table else ""
        return f"**No moves left**{circles}. {ways}{caution}"
    if not on_table:
        ways = "Undo, restart, or take a card back under More."
        return f"**No moves left** on the table. {ways}{caution}"
    return None


def finish(game: Game) -> str:
    if game.status is Status.GIVEN_UP:
        return f"Given up with {progress(game)}. The next one may be kinder."
    moves, rating = len(game.history.moves), game.rating
    lines = [f"### 🍷 Won in {counted(moves, 'move')}!"]
    if rating and rating.par:
        proof = ", proved shortest" if rating.proved else ""
        lines.append(f"{against_par(moves, rating.par).capitalize()} ({rating.par}{proof})")
    undos = counted(game.undos, "undo") if game.undos else "no undos"
    lines.append(markup.facts(markup.duration(game.seconds), undos, game.assisted and "assisted"))
    return "\n".join(lines)
