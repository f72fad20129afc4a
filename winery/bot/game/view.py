"""What a mode may change about the board message. The defaults are a solo game's."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.bot.display.screen import Follows
from winery.bot.game import status
from winery.bot.game.keypad import last_row_buttons
from winery.data.game.games import Game
from winery.engine.cards import Card
from winery.engine.moves import Place
from winery.play.game.actions import Ability
from winery.play.modes import allowed
from winery.play.modes.base import Context, Seat
from winery.words import tr, tr_in

_OPENING = tr("Send every card home, ace to king. Tap the buttons to move them.")
_NEW_DEAL = tr_in("board button", "New deal")


@dataclass(frozen=True)
class Heading:
    byline: str
    """Follows the title."""
    figures: str
    """The second line, while the game is in play."""


@dataclass(frozen=True)
class Board:
    """What goes with the picture and keypad while a game is in play."""

    status: str
    """The last line: a hint, "No moves left", or the last move. If empty, `opening` is shown."""
    last_row: list[Button]
    lines: Sequence[str] = ()
    """Between the heading and the status."""
    opening: str = _OPENING
    needed_places: Collection[Place] = ()
    """If any are given, the keypad has only their rows. They must be the same on every move."""


@dataclass(frozen=True)
class Finish:
    lines: Sequence[str]
    rows: Sequence[Row]
    redrawn_with: Follows | None = None
    """A post, such as a race's. This finish is redrawn when that starts or ends."""


@dataclass(frozen=True)
class MoreMenu:
    give_up_warning: str
    rows: Sequence[Row] = ()
    """The mode's own rows, which are shown after the game too."""
    restart_label: str = tr("Restart")


@dataclass(frozen=True)
class NextGame:
    """The button that leads to another game like this one."""

    control: Control
    label: str = tr("New deal")
    label_in_play: str = _NEW_DEAL

    def button(self) -> Button:
        return self.control.button(self.label, ButtonStyle.success)

    def short_button(self) -> Button:
        """Return the button for a row that it shares, in which a translation has little room."""
        is_usual = self.label is NextGame.label
        return self.control.button(_NEW_DEAL if is_usual else self.label, ButtonStyle.success)


class ModeView(Generic[Context]):
    """What a mode may change about the board message. The defaults are a solo game's."""

    def title(self, game: Game) -> str:
        return f"{game.rules.name} {game.mode}"

    def heading(self, seat: Seat[Context]) -> Heading:
        return Heading(markup.name(seat.caller.name), status.figures(seat.game))

    def board(self, seat: Seat[Context], note: str) -> Board:
        """Return the text and last row in play. `note` is what was just done, as in "Undone"."""
        game, rights = seat.game, allowed(seat)
        stuck = status.why_stuck(game, one_try=rights.one_try)
        last_row = last_row_buttons(
            game,
            rights,
            self.next_game(game).short_button,
            stuck=bool(stuck),
            autoplay=seat.player.autoplay,
        )
        last_line = status.hint(game) or status.last_line(game, note, stuck)
        return Board(last_line, last_row, opening=_opening(game))

    def marked(self, seat: Seat[Context]) -> tuple[Card, ...] | None:
        """Return the cards to highlight in the picture, if not those that go home next."""
        return None

    def more(self, seat: Seat[Context]) -> MoreMenu:
        if allowed(seat).one_try:
            return MoreMenu(tr("It is your one ranked try."))
        return MoreMenu(tr("That is final."))

    def next_game(self, game: Game) -> NextGame:
        return NextGame(Control.on(game, Act.NEW, game.rules.id))

    def finish(self, seat: Seat[Context]) -> Finish:
        buttons = [*rows(self.next_game(seat.game).button()), *rows(*after_game_buttons(seat))]
        return Finish([status.finish(seat.game)], buttons)

    def post_revision(self, seat: Seat[Context]) -> int:
        """Return the revision of a shared game's post that this seat shows."""
        return seat.game.revision

    def stats_lines(self, stats: Any) -> list[str]:
        """Return the mode's part of `/winery stats`, from what its `Mode.stats` gave."""
        return []


def _opening(game: Game) -> str:
    if game.rules.stock:
        return tr("Send every card home. Draw skips to a card that fits.")
    if not game.rules.chooses_base:
        return _OPENING
    if game.position.has_base:
        return tr("Send every card home. Tap the buttons to move them.")
    if game.rules.base_comes_first:
        return tr("First choose the base: the rank that goes home first.")
    return tr("Tap to move cards. To send any home, choose a base.")


VIEWS: dict[str, ModeView] = {}
"""Each mode's view, as `bot/features.py` lists them."""


def view_of(game: Game) -> ModeView:
    return VIEWS[game.mode]


def title(game: Game) -> str:
    return view_of(game).title(game)


def new_deal(game: Game) -> Button:
    return view_of(game).next_game(game).button()


def retry_button(game: Game) -> Button:
    return Control.on(game, Act.SAME_DEAL).button(tr("Retry"))


def after_game_buttons(seat: Seat) -> list[Button]:
    """Return Review, at most one way to use the cards again, and More for the rest."""
    game, rights = seat.game, allowed(seat)
    buttons = []
    if Ability.REVIEW in rights:
        buttons.append(Control.on(game, Act.REVIEW).button(tr("Review")))
    if Ability.CHALLENGE in rights and not game.is_low_level:
        buttons.append(Control.on(game, Act.CHALLENGE).button(tr("Challenge")))
    elif Ability.SAME_DEAL in rights and not game.position.is_won:
        buttons.append(retry_button(game))
    return [*buttons, Control.on(game, Act.AFTER_GAME).button(tr_in("board button", "More"))]
