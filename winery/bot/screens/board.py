"""The board message: its status, the picture, and the keypad or the finish."""

from collections.abc import Sequence
from dataclasses import replace

from discord import SelectOption

from winery.bot.controls import Act, Control, Row
from winery.bot.screen import Follows, Part, Screen, Where
from winery.bot.screens import challenge, coop, race, status
from winery.bot.screens.finish import finish
from winery.bot.screens.keypad import keypad, offers
from winery.bot.screens.table import table
from winery.data.games import Game
from winery.engine.moves import MOVES
from winery.play.hints import LAST_STEP
from winery.play.policy import Seat
from winery.play.together.challenge import Challenge
from winery.play.together.coop import Crew
from winery.play.together.race import Field
from winery.render.board import Scene


def board_screen(
    seat: Seat, where: Where | None = None, *, note: str = "", others: Sequence[Game] = ()
) -> Screen:
    """By default a new message, as private as the game is."""
    game = seat.game
    text, buttons = finish(seat) if game.is_over else _in_play(seat, note)
    parts = [f"{status.heading(seat)}\n{text}", *switcher(seat, others), picture(seat), *buttons]
    follows = Follows(game.id, game.revision) if game.coop else None
    return Screen(parts, where or visibility(seat), follows)


def _in_play(seat: Seat, note: str) -> tuple[str, list[Row]]:
    game, lines, stuck = seat.game, [], status.why_stuck(seat.game)
    last_row = offers(game, stuck=bool(stuck), autoplay=seat.player.autoplay)
    if not game.revision:
        last_row.append(Control(Act.RULES, detail=game.rules.id).button("Rules"))
    match seat.context:
        case Field() as field:
            lines = [race.standing(field, seat.caller.id)]
            last_row += [] if field.is_on else [race.standings_button(field.race)]
        case Crew() as crew:
            tallies, votes = coop.votes(seat, crew)
            lines, last_row = [*tallies, coop.who(seat, crew)], votes + last_row
            note = "" if votes else note  # What it describes may only have been voted for.
        case Challenge() as taken:
            lines = [challenge.standing(taken, seat.caller.id)]
    lines.append(status.hint(game) or stuck or f"-# {note or status.last_turn(game)}")
    return "\n".join(lines), keypad(game, last_row, hints=not race.is_racing(seat))


def visibility(seat: Seat) -> Where:
    return Where.PRIVATE if seat.private else Where.PUBLIC


def picture(seat: Seat) -> Part:
    game = seat.game
    scene = Scene.of(game.history, four_colour=seat.player.four_colour)
    if game.hint and game.hint.move and game.hint.step > 1:
        scene = replace(scene, advice=MOVES[game.hint.move], arrow=game.hint.step == LAST_STEP)
    return table(scene, seat.player, f"board-{game.id:x}-{game.revision}")


def switcher(seat: Seat, others: Sequence[Game]) -> list[Row]:
    """Anyone can open the menu on a public board, so there it does not describe private games."""
    hidden = [game for game in others if replace(seat, game=game).private and not seat.private]
    options = [
        SelectOption(
            label=status.title(other),
            value=f"{other.id:x}",
            description=f"{status.progress(other)} · last played {other.touched_at:%d %b %Y}",
        )
        for other in others
        if other not in hidden
    ]
    options += [SelectOption(label="My private games", value=f"{game.id:x}") for game in hidden[:1]]
    return (
        [Control.on(seat.game, Act.SWITCH).menu("Switch to another game", options)]
        if options
        else []
    )
