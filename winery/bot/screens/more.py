"""What `More` opens. It takes the keypad's place, so that its choices can redraw the board."""

from collections.abc import Sequence

from discord import ButtonStyle, SelectOption

from winery.bot.controls import Act, Button, Control, Row
from winery.bot.screen import Part, Screen, Where
from winery.bot.screens.board import picture, switcher
from winery.bot.screens.keypad import new_deal
from winery.bot.screens.race import is_racing
from winery.bot.screens.status import ONE_TRY, heading
from winery.data.games import Game
from winery.engine.taps import take_backs
from winery.engine.words import describe_move
from winery.play.policy import Seat
from winery.play.together.coop import is_in_charge


def more_screen(seat: Seat, others: Sequence[Game]) -> Screen:
    game = seat.game
    parts: list[Part] = [heading(seat), picture(seat), *switcher(seat, others)]
    if game.coop:
        parts.append(Row(Control.on(game, Act.BRING_DOWN).button("Bring the board down")))
    if moves := take_backs(game.position):
        options = (SelectOption(label=describe_move(game.position, m), value=m.code) for m in moves)
        parts.append(Control.on(game, Act.TAKE_BACK).menu("Take a card back from home", options))
    parts += [
        Row(
            Control.on(game, Act.RESTART).button("Restart", enabled=bool(game.history.turns)),
            new_deal(game).button("New deal"),
            Control.on(game, Act.ASK_GIVE_UP).button("Give up", ButtonStyle.danger),
        ),
        Row(
            Control(Act.RULES, detail=game.rules.id).button("Rules"),
            Control(Act.SETTINGS).button("Settings"),
            Control.on(game, Act.EXPORT).button("Export", enabled=not is_racing(seat)),
        ),
        # Back lies where More was, so a double tap only opens and closes the menu.
        Row(
            Control.on(game, Act.BOARD).button("Back", ButtonStyle.primary),
            Control.on(game, Act.TYPE).button("Type moves"),
        ),
    ]
    return Screen(parts, _where(seat))


def _where(seat: Seat) -> Where:
    """A shared board is left to the others meanwhile."""
    return Where.ASIDE if seat.game.coop else Where.HERE


def question_screen(seat: Seat, question: str, yes: Button) -> Screen:
    no = Control.on(seat.game, Act.BOARD).button("Keep playing", ButtonStyle.primary)
    return Screen([heading(seat), picture(seat), question, Row(no, yes)], _where(seat))


def give_up_screen(seat: Seat) -> Screen:
    yes = Control.on(seat.game, Act.GIVE_UP).button("Give up", ButtonStyle.danger)
    stakes = "It is your one ranked try." if seat.game.mode in ONE_TRY else "That is final."
    if seat.game.coop and not is_in_charge(seat):
        stakes = "This casts your vote; most who have moved must agree."
    return question_screen(seat, f"**Give up this game?** {stakes}", yes)
