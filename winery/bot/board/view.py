"""What a mode may change about the board message. As written here, it is a solo game's."""

from functools import cache
from importlib import import_module
from typing import Generic

from discord import ButtonStyle

from winery.bot.board import status
from winery.bot.core.request import Request
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.bot.display.screen import Screen
from winery.data.playing.games import Game
from winery.engine.cards import Card
from winery.engine.text import counted
from winery.play.game.actions import Ability
from winery.play.modes import allowed
from winery.play.modes.base import Seat, State


class ModeView(Generic[State]):
    shared = False
    """Whether many people use the one message, which is then its game's post."""

    another_label = "New deal"
    """For `another` while this game is in play."""
    next_label = "New deal"
    """For `another` once it is over."""
    restart_label = "Restart"
    without_par = "may be impossible"
    """Said in the place of a par that is not known."""

    def title(self, game: Game) -> str:
        return f"{game.rules.name} {game.mode}"

    def byline(self, seat: Seat[State]) -> str:
        """Follows the title."""
        return markup.name(seat.caller.name)

    def figures(self, seat: Seat[State]) -> str:
        game = seat.game
        grade = "assisted" if game.assisted else game.rating and game.rating.difficulty
        par = status.par(game.rating) or (not game.assisted and self.without_par)
        return markup.dotted(counted(len(game.history.moves), "move"), par, grade)

    def lines(self, seat: Seat[State]) -> list[str]:
        """Under the figures, while the game is in play."""
        return []

    def opening(self, seat: Seat[State]) -> str:
        """The last line, until there is a move to describe."""
        return "Tap a card's button. Send all 52 home."

    def post_revision(self, seat: Seat[State]) -> int:
        return seat.game.revision

    def note(self, seat: Seat[State], note: str) -> str:
        """What to say of an action that has just been taken."""
        return note

    def status(self, seat: Seat[State], usual: str) -> str:
        """The last line: the last move, a hint, or that there is no move left."""
        return usual

    def marked(self, seat: Seat[State]) -> tuple[Card, ...] | None:
        """The cards to mark in the picture, if not those that go home next."""
        return None

    def last_row(self, seat: Seat[State], usual: list[Button]) -> list[Button]:
        return usual

    def more(self, seat: Seat[State]) -> list[Row]:
        """Added to what More opens."""
        return []

    def give_up_stakes(self, seat: Seat[State]) -> str:
        return "It is your one ranked try." if allowed(seat).one_try else "That is final."

    def another(self, game: Game) -> Control:
        """Leads to another game like this one."""
        difficulty = game.rating.difficulty if game.rating else None
        return Control.on(game, Act.NEW, f"{game.rules.id} {difficulty or ''}".strip())

    def finish_lines(self, seat: Seat[State]) -> list[str]:
        return [status.finish(seat.game)]

    def finish_rows(self, seat: Seat[State]) -> list[Row]:
        again = self.another(seat.game).button(self.next_label, ButtonStyle.success)
        return [Row(again, *looking_back(seat)), *rows(*passing_on(seat))]

    def too_late(self, request: Request, seat: Seat[State]) -> Screen | None:
        """The answer to a press on a board that has moved on, if it is not to be redrawn."""
        return None


def view_of(game: Game) -> ModeView:
    return _view_named(game.mode)


@cache
def _view_named(mode: str) -> ModeView:
    view: ModeView = import_module(f"winery.bot.modes.{mode}").VIEW
    return view


def title(game: Game) -> str:
    return view_of(game).title(game)


def looking_back(seat: Seat) -> list[Button]:
    rights, game = allowed(seat), seat.game
    return [
        Control.on(game, Act.REVIEW).button(
            "Review", ButtonStyle.primary, enabled=Ability.REVIEW in rights
        ),
        Control.on(game, Act.REPLAY).button("Replay", enabled=Ability.REPLAY in rights),
    ]


def passing_on(seat: Seat) -> list[Button]:
    """The ways to use a finished game's cards again."""
    ways = {
        Ability.CHALLENGE: (Act.CHALLENGE, "Challenge"),
        Ability.SAME_DEAL: (Act.SAME_DEAL, "Same deal"),
        Ability.COPY: (Act.EXPORT, "Export"),
    }
    rights = allowed(seat)
    return [
        Control.on(seat.game, act).button(label)
        for ability, (act, label) in ways.items()
        if ability in rights
    ]
