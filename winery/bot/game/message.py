"""The board message, and `ModeView`, through which each mode fills in its own parts of it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from textwrap import TextWrapper
from typing import Any, Generic

from discord import ButtonStyle, SelectOption

from winery.bot.core.request import Request
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, rows, that_fit
from winery.bot.display.screen import Explains, Follows, Part, Picture, Screen, Where, for_everyone
from winery.bot.game import status
from winery.bot.game.keypad import keypad, last_row_buttons
from winery.bot.outbox.posts import draws_post
from winery.data.game.games import Game
from winery.data.players.settings import Player
from winery.data.records import LAST_STEP
from winery.engine import vocabulary
from winery.engine.cards import SHOWN_SUITS, Card
from winery.engine.moves import MOVES, WASTE, Place
from winery.engine.notation.board_lines import CONTINUED
from winery.engine.notation.descriptions import (
    describe_base,
    describe_position,
    describe_rules_in_brief,
)
from winery.play import posts
from winery.play.game.actions import Ability
from winery.play.game.seats import owners_seat, spectators_seat
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import NO_WAY_BACK, Context, Seat
from winery.play.runtime.services import Caller, Services
from winery.render.board import Scene, draw_board, moved_cards
from winery.words import say, sentences, tr, tr_in, written_date

ALL_GAMES = "all"
_WRAPPER = TextWrapper(26, subsequent_indent=f"  {CONTINUED} ")
"""A phone 360 px wide cuts off a longer line of a code block."""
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
    opening: str = ""
    needed_places: Collection[Place] = ()
    """If any are given, the keypad has only their rows. They must be the same on every move."""
    takes_tip: bool = False
    """Whether `status` says so little that one of `status.TIPS` may take its place."""
    is_stuck: bool = False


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
        another, autoplay = self.next_game(game).short_button, seat.player.autoplay
        return Board(
            status.hint(game) or status.last_line(game, note, stuck),
            last_row_buttons(game, rights, another, stuck=bool(stuck), autoplay=autoplay),
            opening="" if game.history.turns else _opening(game, one_try=rights.one_try),
            takes_tip=not (game.hint or stuck),
            is_stuck=bool(stuck),
        )

    def marked(self, seat: Seat[Context]) -> tuple[Card, ...] | None:
        """Return the cards to highlight in the picture, if not those that go home next."""
        return None

    def more(self, seat: Seat[Context]) -> MoreMenu:
        is_ranked = allowed(seat).one_try
        return MoreMenu(tr("It is your one ranked try.") if is_ranked else tr("That is final."))

    def next_game(self, game: Game) -> NextGame:
        return NextGame(Control.on(game, Act.NEW, game.rules.id))

    def finish(self, seat: Seat[Context]) -> Finish:
        buttons = [*rows(self.next_game(seat.game).button()), *rows(*after_game_buttons(seat))]
        return Finish([status.finish(seat.game)], buttons)

    def buttons_in_my_games(self, seat: Seat[Context]) -> list[Button]:
        """Return the mode's own buttons for a finished game that is opened from My games."""
        return []

    def post_revision(self, seat: Seat[Context]) -> int:
        """Return the revision of a shared game's post that this seat shows."""
        return seat.game.revision

    def stats_lines(self, stats: Any) -> list[str]:
        """Return the mode's part of `/winery stats`, from what its `Mode.stats` gave."""
        return []


def _opening(game: Game, *, one_try: bool) -> str:
    caution = [NO_WAY_BACK] if one_try and game.hides_cards else []
    return sentences(*describe_rules_in_brief(game.rules), *caution)


VIEWS: dict[str, ModeView] = {}
"""Each mode's view, as `bot/features.py` lists them."""


def view_of(game: Game) -> ModeView:
    return VIEWS[game.mode]


def title(game: Game) -> str:
    return view_of(game).title(game)


def new_deal(game: Game) -> Button:
    return view_of(game).next_game(game).button()


def if_allowed(
    seat: Seat, needs: Ability, act: Act, label: str, style: ButtonStyle = ButtonStyle.secondary
) -> list[Button]:
    return [Control.on(seat.game, act).button(label, style)] if needs in allowed(seat) else []


def after_game_buttons(seat: Seat) -> list[Button]:
    """Return Review, at most one way to use the cards again, and More for the rest."""
    game, again = seat.game, []
    if not game.is_low_level:
        again = if_allowed(seat, Ability.CHALLENGE, Act.CHALLENGE, tr("Challenge"))
    if not (again or game.position.is_won):
        again = if_allowed(seat, Ability.SAME_DEAL, Act.SAME_DEAL, tr("Retry"))
    more = Control.on(game, Act.AFTER_GAME).button(tr_in("board button", "More"))
    return [*if_allowed(seat, Ability.REVIEW, Act.REVIEW, tr("Review")), *again, more]


def board_screen(
    seat: Seat, where: Where | None = None, *, note: str = "", others: Sequence[Game] = ()
) -> Screen:
    """Return a game's board, by default as a new message that is as private as the game."""
    if traits_of(seat.game).shared and where not in (Where.PRIVATE, Where.ASIDE):
        with for_everyone():
            return _board_screen(seat, where, note, others)
    return _board_screen(seat, where, note, others)


def redrawn_board(
    request: Request, seat: Seat, where: Where | None = Where.HERE, *, note: str = ""
) -> Screen:
    """Return the board for a press. A private copy of a shared one is in its viewer's language."""
    if where is Where.HERE and request.on_private_message:
        return _board_screen(seat, where, note)
    return board_screen(seat, where, note=note)


def _board_screen(
    seat: Seat, where: Where | None, note: str = "", others: Sequence[Game] = ()
) -> Screen:
    game, view = seat.game, view_of(seat.game)
    if traits_of(game).shared:  # It has the starter's buttons, whoever it is drawn for.
        seat = replace(seat, caller=Caller(game.owner_id, ""))
    redrawn_with = explains = None
    buttons: Sequence[Part]
    if game.is_over:
        finish = view.finish(seat)
        lines = [*finish.lines[:1], level_moved(seat), *finish.lines[1:]]
        buttons, redrawn_with = finish.rows, finish.redrawn_with
    else:
        board = view.board(seat, say(note))
        tip, explains = _tip(seat, board, note)
        opening = "" if board.status else f"-# {say(board.opening)}"
        lines = [*board.lines, opening, f"-# 💬 {say(status.TIPS[tip])}" if tip else board.status]
        colours, needed = seat.player.four_colour, board.needed_places
        buttons = keypad(game, allowed(seat), board.last_row, four_colour=colours, needed=needed)
    text = "\n".join(filter(None, [heading(seat), say(seat.notice), *lines]))
    parts = [text, *_switcher(seat, others), picture(seat), *buttons]
    where = where or visibility(seat)
    if where is Where.HERE and seat.private:  # It is never drawn into a public message.
        where = Where.ASIDE
    if traits_of(game).shared:
        return Screen(parts, where, Follows(game.id, view.post_revision(seat)))
    return Screen(parts, where, board_of=game.id, redrawn_with=redrawn_with, explains=explains)


def _tip(seat: Seat, board: Board, note: str) -> tuple[str | None, Explains | None]:
    """Name the board's tip, and what to record once it is shown.

    A board that is drawn again, as after a double tap, keeps the tip that it had.
    """
    game, player = seat.game, seat.player
    if not board.takes_tip or traits_of(game).shared:
        return None, None
    if player.explained_on == _name_of(game):
        return player.explained.split()[-1], None
    tip = None if note else status.new_tip(player, game, that_fit(board.last_row))
    return tip, Explains(tip, _name_of(game)) if tip else None


def _name_of(game: Game) -> str:
    return f"board-{game.id:x}-{game.revision}"


def level_moved(seat: Seat) -> str:
    if not (level := seat.new_level):
        return ""
    if seat.game.position.is_won:
        return "⬆️ " + tr("You are up to **level {level}**.", level=level)
    return tr("Your next deal is at level {level}.", level=level)


@draws_post(posts.BOARD)
async def own_board(services: Services, game_id: int) -> Screen:
    return board_screen(await owners_seat(services, game_id), Where.HERE)


async def shared_board(services: Services, game_id: int) -> Screen:
    """Draw a shared game's post. A shared mode registers this with `draws_post`."""
    return _board_screen(await spectators_seat(services, game_id), Where.HERE)


def heading(seat: Seat) -> str:
    """Return two short lines, since one long one would wrap at some move and shift the keypad."""
    words = view_of(seat.game).heading(seat)
    text = markup.dotted(f"**{title(seat.game)}**", words.byline)
    return text if seat.game.is_over else f"{text}\n{words.figures}"


def visibility(seat: Seat) -> Where:
    return Where.PRIVATE if seat.private else Where.PUBLIC


def picture(seat: Seat) -> Part:
    game = seat.game
    scene = Scene.of(
        game.history, four_colour=seat.player.four_colour, highlight_needed=seat.player.marks
    )
    if (marked := view_of(game).marked(seat)) is not None:
        scene = replace(scene, highlighted=marked)
    if game.hint and game.hint.move and game.hint.step > 1:
        scene = replace(scene, advice=MOVES[game.hint.move], arrow=game.hint.step == LAST_STEP)
    return position_part(scene, seat.player, _name_of(game))


def position_part(scene: Scene, player: Player, name: str) -> Part:
    text = partial(_text_board, scene)
    if player.text_only:
        return text()
    name += f"{'-4' * scene.four_colour}{'-m' * scene.highlight_needed}.png"
    alt, sprites = describe_position(scene.position), (scene.position.rules.id, scene.four_colour)
    return Picture(name, partial(draw_board, scene), alt, text, sprites)


def _text_board(scene: Scene) -> str:
    """Write the board with each pile across, since ten columns would not fit a phone."""
    position, moved = scene.position, moved_cards(scene.position, scene.moved)

    def cards(some: Iterable[Card | None]) -> str:
        return " ".join(f"[{card}]" if card in moved else str(card or "–") for card in some)

    homes = ((suit, position.foundation_top(suit)) for suit in SHOWN_SUITS)
    tops = (cards([top]) if top else f"–{suit.symbol}" for suit, top in homes)
    lines = [" ".join([say(vocabulary.HOME_LABEL), *tops])]
    lines += [f"{place.code:>2}: {cards([card])}" for place, card in position.cells_in_play]
    if position.rules.chooses_base:
        lines.append(f"{say(vocabulary.BASE_LABEL)} {describe_base(position)}")
    if position.rules.stock:
        stock, waste = say(vocabulary.STOCK_LABEL), say(vocabulary.WASTE_LABEL)
        lines.append(f"{stock} {len(position.stock)}  {waste} {cards([position.tops[WASTE]])}")
    if not position.is_won:
        piles = enumerate(position.piles, 1)
        lines += [_WRAPPER.fill(f"{i:>2}: {cards(pile or [None])}") for i, pile in piles]
    return markup.block("\n".join(lines))


def game_option(game: Game) -> SelectOption:
    """Return a game as a menu option. Imports share a title, so theirs adds four top cards."""
    tops = " ".join(str(pile[-1]) for pile in game.history.start.piles[:4] if pile)
    return SelectOption(
        label=markup.dotted(title(game), tops if game.imported else status.level(game.level)),
        value=f"{game.id:x}",
        description=markup.dotted(status.outcome(game), written_date(game.touched_at, "d MMM y")),
    )


def _switcher(seat: Seat, others: Sequence[Game]) -> list[Row]:
    """Return the menu of other games. On a public board it does not describe private ones."""
    hidden = [game for game in others if replace(seat, game=game).private and not seat.private]
    options = [game_option(other) for other in others if other not in hidden]
    if hidden:
        options.append(SelectOption(label=tr("My private games"), value=f"{hidden[0].id:x}"))
    if len(others) > 1:
        options.append(SelectOption(label=tr("All my games…"), value=ALL_GAMES))
    switch = Control.on(seat.game, Act.SWITCH)
    return [switch.menu(tr("Switch to another game"), options)] if options else []
