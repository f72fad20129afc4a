"""A review, and a replay."""

from discord import ButtonStyle

from winery.bot.board import status
from winery.bot.board.position import position_part
from winery.bot.board.replay import replay
from winery.bot.board.view import new_deal, title
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows, show_my_game
from winery.bot.display.screen import Part, Screen, Where
from winery.data.playing.games import Game
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.notation.descriptions import describe_move
from winery.engine.position import Position
from winery.engine.text import counted
from winery.play.game.advice import Finding, StillWinnable
from winery.play.modes.base import Seat
from winery.render.board import Scene
from winery.solver.answers import Detour, Slip

_DETOURS_SHOWN = 3


def review_screen(seat: Seat, finding: Finding) -> Screen:
    game, turns = seat.game, len(seat.game.history.turns)
    parts: list[Part]
    match finding:
        case Slip(turns=int(at), within=within):
            return slip_screen(seat, at, finding.line[within], exact=finding.exact, within=within)
        case Slip(exact=True):
            parts = ["**This deal could not be won,** however it was played. No fault of yours."]
        case Slip():
            parts = ["This cannot be won now, and I cannot tell whether the deal ever could."]
        case StillWinnable() if game.is_over:
            parts = [
                "**You had done nothing wrong:** this could still be won when you stopped.",
                _board_at(seat, len(game.history.moves)),
                *rows(_try_again(game, turns)),
            ]
        case StillWinnable():
            parts = ["**So far, so good:** this can still be won."]
            parts += rows(show_my_game(ButtonStyle.primary))
        case list():
            parts = _win_parts(seat, finding)
    return Screen([_heading(game), *parts, *rows(*_next_steps(game))])


def slip_screen(
    seat: Seat, turns: int, better: Move, *, exact: bool, reveal: bool = False, within: int = 0
) -> Screen:
    """Shows the move that lost the game. It never mentions the picture, which may become text."""
    game, at = seat.game, _moves_before(seat.game, turns) + within
    verdict = "is where it slipped away" if exact else "is the last point I can vouch for"
    text = f"**{_move_label(game, at)} {verdict}.** Until then, this could be won."
    buttons = [_try_again(game, turns)]
    if reveal or within:  # The button can name only the start of a turn.
        text += f"\n{_describe(game, at, better)} would have kept it winnable."
    else:
        detail = f"{turns},{better.code},{exact:d}"
        buttons.append(Control.on(game, Act.BETTER, detail).button("Better move"))
    board = _board_at(seat, at, better if reveal else game.history.moves[at], played=not reveal)
    parts = [_heading(game), text, board, _caption(at), *rows(*buttons), *rows(*_next_steps(game))]
    return Screen(parts, Where.HERE if reveal else Where.PRIVATE)


def replay_screen(seat: Seat, history: History, whose: str, where: Where) -> Screen:
    caption = f"{whose}, {counted(len(history.moves), 'move')}"
    text = f"**{title(seat.game)}** · {caption}"
    return Screen(
        [text, replay(history, caption, seat.player), *rows(_next_steps(seat.game)[0])], where
    )


def _heading(game: Game) -> str:
    counts = "" if game.is_over else "\n-# The game is not over, so this counts as help."
    return f"## Review of {title(game)}{counts}"


def _win_parts(seat: Seat, detours: list[Detour]) -> list[Part]:
    game = seat.game
    moves, par = len(game.history.moves), game.rating and game.rating.par
    text = f"**Won in {moves}" + (f", {status.against_par(moves, par)}.**" if par else ".**")
    if not detours and par and moves > par:
        return [f"{text} I found no one move to blame."]
    if not detours:
        return [f"{text} I found no shorter way. Beautifully played."]
    costliest = sorted(detours, key=lambda detour: -detour.extra)[:_DETOURS_SHOWN]
    lines = [f"{text} Moves could have been saved here:"]
    for detour in sorted(costliest, key=lambda detour: (detour.turn, detour.within)):
        at = _moves_before(game, detour.turn) + detour.within
        cost, better = counted(detour.extra, "move"), _describe(game, at, detour.better)
        lines.append(f"- {_move_label(game, at)} cost about {cost}; try {better}.")
    if rest := sum(detour.extra for detour in detours if detour not in costliest):
        lines.append(f"-# Another {rest} went a little at a time.")
    worst = costliest[0]
    at = _moves_before(game, worst.turn) + worst.within
    board = _board_at(seat, at, worst.better)
    return ["\n".join(lines), board, _caption(at), *rows(_try_again(game, worst.turn))]


def _moves_before(game: Game, turn: int) -> int:
    return sum(map(len, game.history.turns[:turn]))


def _position(game: Game, at: int) -> Position:
    """The position after `at` moves."""
    return game.history.start.after(game.history.moves[:at])


def _describe(game: Game, at: int, move: Move) -> str:
    return markup.cards(describe_move(_position(game, at), move))


def _move_label(game: Game, at: int) -> str:
    return f"Move {at + 1}, {_describe(game, at, game.history.moves[at])},"


def _caption(at: int) -> str:
    return f"-# The board before move {at + 1}."


def _board_at(seat: Seat, at: int, move: Move | None = None, *, played: bool = False) -> Part:
    game, four_colour = seat.game, seat.player.four_colour
    position = _position(game, at)
    scene = Scene(position, four_colour=four_colour, advice=move, arrow=True, played=played)
    shown = f"{move.code.replace('>', '-')}-{played:d}" if move else "none"
    return position_part(scene, seat.player, f"review-{game.id:x}-{game.revision}-{at}-{shown}")


def _try_again(game: Game, turns: int) -> Button:
    control = Control.on(game, Act.TRY_AGAIN, str(turns))
    return control.button("Try again from here", ButtonStyle.primary)


def _next_steps(game: Game) -> list[Button]:
    buttons = [new_deal(game)]
    if game.history.turns:
        buttons.append(Control.on(game, Act.REPLAY).button("Replay"))
    if game.rating and game.rating.par:
        buttons.append(Control.on(game, Act.REPLAY_PAR).button("Watch par"))
    return buttons
