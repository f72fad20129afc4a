"""The board message: its status, the picture, and the keypad or the finish."""

from collections.abc import Sequence
from dataclasses import replace

from discord import SelectOption

from winery.bot.board import status
from winery.bot.board.keypad import keypad, offers
from winery.bot.board.table import table
from winery.bot.board.view import title, view_of
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row
from winery.bot.display.screen import Follows, Part, Screen, Where
from winery.data.playing.games import Game
from winery.data.records import LAST_STEP
from winery.engine.moves import MOVES
from winery.play.modes import allowed
from winery.play.modes.base import Seat
from winery.render.board import Scene

ALL_GAMES = "all"


def board_screen(
    seat: Seat, where: Where | None = None, *, note: str = "", others: Sequence[Game] = ()
) -> Screen:
    """By default a new message, as private as the game is."""
    game, view = seat.game, view_of(seat.game)
    if game.is_over:
        lines, buttons = view.finish_lines(seat), view.finish_rows(seat)
    else:
        lines, buttons = _in_play(seat, view.note(seat, note))
    text = "\n".join(filter(None, [heading(seat), seat.notice, *lines]))
    parts = [text, *switcher(seat, others), picture(seat), *buttons]
    where = in_place(seat) if where is Where.HERE else where or visibility(seat)
    if view.shared:
        return Screen(parts, where, Follows(game.id, view.post_revision(seat)))
    return Screen(parts, where, board_of=game.id)


def _in_play(seat: Seat, note: str) -> tuple[list[str], list[Row]]:
    game, view, rights = seat.game, view_of(seat.game), allowed(seat)
    stuck = status.why_stuck(game, one_try=rights.one_try)
    last_row = offers(game, rights, stuck=bool(stuck), autoplay=seat.player.autoplay)
    # The last move is always named where a `→` button could re-route it.
    last = status.last_turn(game) if game.history.turns else None
    news = f"-# {markup.dotted(note, last) or view.opening(seat)}"
    if stuck:
        news = f"{stuck}\n{news}" if last else stuck
    lines = [*view.lines(seat), view.status(seat, status.hint(game) or news)]
    return lines, keypad(game, rights, view.last_row(seat, last_row))


def heading(seat: Seat) -> str:
    """Two short lines: one long one would wrap at some move and shift the keypad."""
    view = view_of(seat.game)
    text = markup.dotted(f"**{view.title(seat.game)}**", view.byline(seat))
    return text if seat.game.is_over else f"{text}\n{view.figures(seat)}"


def in_place(seat: Seat) -> Where:
    """A game that has become private does not go on in a public message."""
    return Where.ASIDE if seat.private else Where.HERE


def visibility(seat: Seat) -> Where:
    return Where.PRIVATE if seat.private else Where.PUBLIC


def picture(seat: Seat) -> Part:
    game = seat.game
    scene = Scene.of(
        game.history, four_colour=seat.player.four_colour, marks_needed=seat.player.marks, keys=True
    )
    if (marked := view_of(game).marked(seat)) is not None:
        scene = replace(scene, marked=marked)
    if game.hint and game.hint.move and game.hint.step > 1:
        scene = replace(scene, advice=MOVES[game.hint.move], arrow=game.hint.step == LAST_STEP)
    return table(scene, seat.player, f"board-{game.id:x}-{game.revision}")


def game_option(game: Game) -> SelectOption:
    """Imports all have one title, so each is told by its first top cards."""
    tops = " ".join(str(pile[-1]) for pile in game.history.start.piles[:4] if pile)
    return SelectOption(
        label=markup.dotted(
            title(game), tops if game.is_imported else game.rating and game.rating.difficulty
        ),
        value=f"{game.id:x}",
        description=f"{status.progress(game)} · last played {game.touched_at:%d %b %Y}",
    )


def switcher(seat: Seat, others: Sequence[Game]) -> list[Row]:
    """Anyone can open the menu on a public board, so there it does not describe private games."""
    hidden = [game for game in others if replace(seat, game=game).private and not seat.private]
    options = [game_option(other) for other in others if other not in hidden]
    options += [SelectOption(label="My private games", value=f"{game.id:x}") for game in hidden[:1]]
    if len(others) > 1:
        options.append(SelectOption(label="See all, or clear some…", value=ALL_GAMES))
    return (
        [Control.on(seat.game, Act.SWITCH).menu("Switch to another game", options)]
        if options
        else []
    )
