"""The board message: a status line, the picture, and the keypad or the finish."""

from collections.abc import Sequence

from discord import ButtonStyle, SelectOption

from winery.bot import markup
from winery.bot.controls import Act, Control, Row, rows
from winery.bot.screen import Part, Screen, Where
from winery.bot.screens.keypad import keypad
from winery.bot.screens.table import table
from winery.data.games import Game, Status
from winery.engine.cards import DECK
from winery.engine.taps import all_choices
from winery.engine.text import counted
from winery.engine.words import describe_move
from winery.play.seats import Seat
from winery.render.board import Scene


def board_screen(
    seat: Seat, where: Where | None = None, *, note: str = "", others: Sequence[Game] = ()
) -> Screen:
    """By default a new message, as private as the game is."""
    game = seat.game
    if game.is_over:
        text, buttons = _finish(game), _after_the_finish(game)
    else:
        stuck = _why_stuck(game)
        text, buttons = stuck or f"-# {note or _last_turn(game)}", keypad(game, stuck=bool(stuck))
    parts = [f"{heading(seat)}\n{text}", *switcher(game, others), picture(seat), *buttons]
    return Screen(parts, where or (Where.PRIVATE if seat.private else Where.PUBLIC))


def title(game: Game) -> str:
    return f"{game.rules.name} {f'#{game.number}' if game.number else '(imported)'}"


def heading(seat: Seat) -> str:
    """Two short lines: one long one would wrap at some move and shift the keypad."""
    text = f"**{title(seat.game)}** · {markup.name(seat.caller.name)}"
    return text if seat.game.is_over else f"{text}\n{counted(len(seat.game.history.moves), 'move')}"


def picture(seat: Seat) -> Part:
    scene = Scene.of(seat.game.history, four_colour=seat.player.four_colour)
    return table(scene, seat.player, f"board-{seat.game.id:x}-{seat.game.revision}")


def switcher(game: Game, others: Sequence[Game]) -> list[Row]:
    options = [
        SelectOption(
            label=title(other),
            value=f"{other.id:x}",
            description=f"{_progress(other)} · last played {other.touched_at:%d %b %Y}",
        )
        for other in others
    ]
    prompt = f"Switch to another game ({len(others)} unfinished)"
    return [Control.on(game, Act.SWITCH).menu(prompt, options)] if options else []


def _progress(game: Game) -> str:
    moves = counted(len(game.history.moves), "move")
    return f"{game.position.cards_home} of {len(DECK)} home in {moves}"


def _last_turn(game: Game) -> str:
    history = game.history
    if not history.turns:
        return "Tap a card below. Send all 52 home to win."
    chosen, *automatic = history.turns[-1]
    text = f"`{describe_move(history.previous, chosen)}`"  # Or black suits turn into dark emoji.
    return f"{text}, then {counted(len(automatic), 'card')} home" if automatic else text


def _why_stuck(game: Game) -> str:
    moves = all_choices(game.position)
    if not moves:
        ways = "Undo, restart or take" if game.history.turns else "Take"
        return f"**No moves left.** {ways} a new deal."
    if all(game.position.is_home(move.card) for move in moves):
        return "**No moves left** on the table. Undo, restart, or take a card back under More."
    return ""


def _finish(game: Game) -> str:
    if game.status is Status.GIVEN_UP:
        return f"Given up with {_progress(game)}. The next one may be kinder."
    moves = counted(len(game.history.moves), "move")
    undos = counted(game.undos, "undo") if game.undos else "no undos"
    return f"### 🍷 Won in {moves}!\n{markup.duration(game.seconds)} · {undos}"


def _after_the_finish(game: Game) -> list[Row]:
    return rows(
        Control.on(game, Act.NEW, game.rules.id).button("Play again", ButtonStyle.success),
        Control.on(game, Act.SAME_DEAL).button("Same deal"),
        Control.on(game, Act.EXPORT).button("Export"),
    )
