"""What `More` opens. It takes the keypad's place, so that its choices can redraw the board."""

from collections.abc import Sequence

from discord import ButtonStyle, SelectOption

from winery.bot.board.message import heading, in_place, picture, switcher
from winery.bot.board.view import view_of
from winery.bot.display.controls import Act, Button, Control, Row
from winery.bot.display.screen import Part, Screen, Where
from winery.data.playing.games import Game
from winery.engine.notation.descriptions import describe_move
from winery.engine.taps import take_backs
from winery.play.game.actions import Ability
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat


def more_screen(seat: Seat, others: Sequence[Game]) -> Screen:
    game, view, rights = seat.game, view_of(seat.game), allowed(seat)
    menu, another = view.more(seat), view.next_game(game)
    parts: list[Part] = [heading(seat), picture(seat), *switcher(seat, others), *menu.rows]
    if moves := take_backs(game.position):
        options = (SelectOption(label=describe_move(game.position, m), value=m.code) for m in moves)
        parts.append(Control.on(game, Act.TAKE_BACK).menu("Take a card back from home", options))
    if Ability.REDIRECT in rights and (moves := game.history.alternatives()):
        before = game.history.previous
        options = (SelectOption(label=describe_move(before, m), value=m.code) for m in moves)
        parts.append(Control.on(game, Act.INSTEAD).menu("Put the last card elsewhere", options))
    parts += [
        Row(
            Control.on(game, Act.RULES, game.rules.id).button("Rules"),
            Control(Act.SETTINGS).button("Settings"),
            Control.on(game, Act.EXPORT).button("Export", enabled=Ability.COPY in rights),
        ),
        Row(
            Control.on(game, Act.RESTART).button(
                menu.restart_label, enabled=Ability.UNDO in rights
            ),
            another.control.button(another.label_in_play),
            Control.on(game, Act.ASK_GIVE_UP).button(
                "Give up", ButtonStyle.danger, enabled=Ability.GIVE_UP in rights
            ),
        ),
        # Back lies where More was, so a double tap only opens and closes the menu.
        Row(
            Control.on(game, Act.REVIEW).button("Review", enabled=Ability.REVIEW in rights),
            Control.on(game, Act.TYPE).button("Type moves"),
            Control.on(game, Act.BOARD).button("Back", ButtonStyle.primary),
        ),
    ]
    if Ability.REVIEW in rights:
        parts.append("-# Until the game is over, Review counts as help.")
    return Screen(parts, _where(seat))


def _where(seat: Seat) -> Where:
    """On a shared board the menu opens privately, so that the others can play on."""
    return Where.ASIDE if traits_of(seat.game).shared else in_place(seat)


def question_screen(seat: Seat, question: str, yes: Button) -> Screen:
    no = Control.on(seat.game, Act.BOARD).button("Keep playing", ButtonStyle.primary)
    return Screen([heading(seat), picture(seat), question, Row(no, yes)], _where(seat))


def give_up_screen(seat: Seat) -> Screen:
    yes = Control.on(seat.game, Act.GIVE_UP).button("Give up", ButtonStyle.danger)
    warning = view_of(seat.game).more(seat).give_up_warning
    return question_screen(seat, f"**Give up this game?** {warning}", yes)
