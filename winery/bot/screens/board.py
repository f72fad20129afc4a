"""The board message: its status, the picture, and the keypad or the finish."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle, SelectOption

from winery.bot.controls import Act, Control, Row, rows
from winery.bot.screen import Part, Screen, Where
from winery.bot.screens import daily, status
from winery.bot.screens.keypad import keypad, new_deal
from winery.bot.screens.table import table
from winery.data.games import Game
from winery.engine.moves import MOVES
from winery.play.daily.policy import DailyFinish
from winery.play.hints import LAST_STEP
from winery.play.policy import Seat
from winery.render.board import Scene


def board_screen(
    seat: Seat, where: Where | None = None, *, note: str = "", others: Sequence[Game] = ()
) -> Screen:
    """By default a new message, as private as the game is."""
    game = seat.game
    if isinstance(seat.context, DailyFinish):
        text = f"{status.finish(game)}\n{daily.finish_text(seat, seat.context)}"
        buttons = daily.finish_buttons(seat, seat.context)
    elif game.is_over:
        text, buttons = status.finish(game), _after_the_finish(game)
    else:
        stuck = status.why_stuck(game)
        text = status.hint(game) or stuck or f"-# {note or status.last_turn(game)}"
        buttons = keypad(game, stuck=bool(stuck))
    parts = [f"{status.heading(seat)}\n{text}", *switcher(game, others), picture(seat), *buttons]
    return Screen(parts, where or visibility(seat))


def visibility(seat: Seat) -> Where:
    return Where.PRIVATE if seat.private else Where.PUBLIC


def picture(seat: Seat) -> Part:
    game = seat.game
    scene = Scene.of(game.history, four_colour=seat.player.four_colour)
    if game.hint and game.hint.move and game.hint.step > 1:
        scene = replace(scene, advice=MOVES[game.hint.move], arrow=game.hint.step == LAST_STEP)
    return table(scene, seat.player, f"board-{game.id:x}-{game.revision}")


def switcher(game: Game, others: Sequence[Game]) -> list[Row]:
    options = [
        SelectOption(
            label=status.title(other),
            value=f"{other.id:x}",
            description=f"{status.progress(other)} · last played {other.touched_at:%d %b %Y}",
        )
        for other in others
    ]
    prompt = f"Switch to another game ({len(others)} unfinished)"
    return [Control.on(game, Act.SWITCH).menu(prompt, options)] if options else []


def _after_the_finish(game: Game) -> list[Row]:
    return [
        *rows(
            new_deal(game).button("Play again", ButtonStyle.success),
            Control.on(game, Act.REVIEW).button("Review", ButtonStyle.primary),
            Control.on(game, Act.REPLAY).button("Replay"),
        ),
        *rows(
            Control.on(game, Act.SAME_DEAL).button("Same deal"),
            Control.on(game, Act.EXPORT).button("Export"),
        ),
    ]
