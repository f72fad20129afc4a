"""`/winery new`, and the buttons that deal a game of one's own."""

from dataclasses import replace
from itertools import chain

from discord import ButtonStyle, SelectOption, app_commands

from winery.bot.board import status
from winery.bot.board.keypad import alternatives
from winery.bot.board.message import board_screen
from winery.bot.board.view import (
    Board,
    Finish,
    ModeView,
    MoreMenu,
    reuse_deal_buttons,
    review_buttons,
)
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.options import (
    DIFFICULTY_CHOICES,
    GAME_CHOICES,
    HOW_HARD,
    WHICH_DEAL,
    WHICH_GAME,
    DealNumber,
)
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game, Status
from winery.data.records import grade_of, level_of
from winery.engine.lessons import lessons_for
from winery.engine.notation.board_readings import board_readings
from winery.engine.notation.board_text import write_board
from winery.engine.rules import WINERY, find_rules
from winery.play.game.dealing import levels_of
from winery.play.game.seats import find_seat
from winery.play.modes import solo
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import daily_of
from winery.play.players.level_rule import level_above, level_below
from winery.play.players.levels import LevelAfter
from winery.play.players.settings import set_preference

_HARDER, _EASIER = "harder", "easier"
_LABELS = {_HARDER: "Harder deal", _EASIER: "Easier deal"}


class SoloView(ModeView[LevelAfter | None]):
    def title(self, game: Game) -> str:
        if game.day:
            return f"{daily_of(game).name} practice, {game.day.day} {game.day:%b %Y}"
        if game.is_imported:
            return f"{game.rules.name} (imported)"
        return f"{game.rules.name} #{game.number}" if game.number else game.rules.name

    def board(self, seat: Seat[LevelAfter | None], note: str) -> Board:
        board, game = super().board(seat, note), seat.game
        if not game.hint and status.why_stuck(game, one_try=False):
            return replace(board, last_row=self._when_stuck(seat, board.last_row))
        if game.day:
            return replace(board, opening="Unranked. Tap a card's button.")
        is_low_level = game.rating is not None and game.rating.is_made
        if is_low_level and not (game.hint or (board.last_row and game.history.turns)):
            board = replace(board, last_row=[*_for_beginners(seat), *board.last_row])
        return replace(board, opening=status.rules_in_brief(seat)) if game.level == 1 else board

    def more(self, seat: Seat[LevelAfter | None]) -> MoreMenu:
        extra = [*other_rules(seat.game), *rows(*_for_beginners(seat))]
        return replace(super().more(seat), rows=extra)

    def finish(self, seat: Seat[LevelAfter | None]) -> Finish:
        usual, game, own, played = super().finish(seat), seat.game, seat.context, seat.game.level
        if not (own and played):
            return usual
        won = game.status is Status.WON
        if not own.is_latest_game or own.level == played:
            return replace(usual, rows=[*usual.rows, *rows(*_not_yet_due(game, own.level, played))])
        news = f"Your next deal is at level {own.level}."
        if won:
            news = f"⬆️ You are up to **level {own.level}**."
        first = _step(game, _HARDER if won else _EASIER, own.level, ButtonStyle.success)
        same = Control.on(game, Act.NEW, f"{game.rules.id} {grade_of(played)}")
        buttons = (
            rows(first, same.button(f"Stay on level {played}")),
            rows(*review_buttons(seat)),
            rows(*reuse_deal_buttons(seat)),
        )
        return Finish([*usual.lines, news], list(chain(*buttons)))

    def stats_lines(self, stats: list[Status]) -> list[str]:
        return [f"**Imported** · won {stats.count(Status.WON)} of {len(stats)}"]

    def _when_stuck(self, seat: Seat[LevelAfter | None], usual: list[Button]) -> list[Button]:
        """An easier deal takes the place of a new one, ahead of all but a `→` correction."""
        game = seat.game
        easier = level_below(game.level or 1, levels_of(game.rules))
        if not (easier and solo.SoloState.of(game).by_level):
            return usual
        *others, _new_deal = usual
        corrections = len(alternatives(game, seat.player.autoplay)[:1])
        others.insert(corrections, _step(game, _EASIER, easier, ButtonStyle.success))
        return others


VIEW = SoloView()


@command("new", "Deal a new game")
@app_commands.describe(
    game=WHICH_GAME, difficulty=HOW_HARD, deal=WHICH_DEAL, private="Only you see it"
)
@app_commands.choices(game=GAME_CHOICES, difficulty=DIFFICULTY_CHOICES)
async def new(
    request: Request,
    game: str = WINERY.id,
    deal: DealNumber | None = None,
    difficulty: str | None = None,
    private: bool | None = None,
) -> Screen:
    rules = find_rules(game)
    return board_screen(
        await solo.new_game(request.club, request.caller, rules, deal, difficulty, private)
    )


@control(Act.NEW, enrols=True)
async def new_deal(request: Request) -> Screen:
    private = None
    if request.game_id:
        last = await find_seat(request.club, request.caller, request.game_id)
        private = solo.privacy_after(last.game, request.caller)
    game, difficulty, direction, *_ = *request.chosen.split(), "", "", ""
    if direction in _LABELS and (level := level_of(difficulty)):
        # On an old message, the button must not move the player's level the other way.
        own = await solo.own_level(request.club, request.caller, find_rules(game))
        difficulty = grade_of(max(level, own) if direction == _HARDER else min(level, own))
    return await new(request, game, None, difficulty or None, private)


@control(Act.SAME_DEAL, enrols=True)
async def same_deal(request: Request) -> Screen:
    if request.game_id is None:
        raise UnknownControl
    if not request.on_private_message:
        await find_seat(request.club, request.caller, request.game_id)
    return board_screen(await solo.same_deal(request.club, request.caller, request.game_id))


@control(Act.COACH)
async def turn_coach_on(request: Request) -> Screen:
    seat = await find_seat(request.club, request.caller, request.game_id)
    await set_preference(request.club, request.caller, "coach", True)
    seat = replace(seat, player=replace(seat.player, coach=True))
    note = "The coach will tell you if a move loses the game. Settings turns it off."
    return board_screen(seat, Where.HERE, note=note)


def other_rules(game: Game) -> list[Row]:
    """For an imported board, a menu of the other games that its cards could be laid out for."""
    if not game.is_imported:
        return []
    guess, _, others = board_readings(write_board(game.history.start))[0]
    options = [
        SelectOption(label=rules.name, value=rules.id)
        for rules in (guess.rules, *others)
        if rules != game.rules
    ]
    change = Control.on(game, Act.IMPORT_AS)
    return [change.menu(f"Not {game.rules.name}?", options)] if options else []


def _step(game: Game, direction: str, level: int, style: ButtonStyle) -> Button:
    control = Control.on(game, Act.NEW, f"{game.rules.id} {grade_of(level)} {direction}")
    return control.button(_LABELS[direction], style)


def _not_yet_due(game: Game, own: int, played: int) -> list[Button]:
    """A harder deal after a win, or an easier one after a loss, if the game has such a level."""
    if game.status is Status.WON:
        direction, level = _HARDER, level_above(max(own, played), levels_of(game.rules))
    else:
        direction, level = _EASIER, level_below(min(own, played), levels_of(game.rules))
    return [_step(game, direction, level, ButtonStyle.secondary)] if level else []


def _for_beginners(seat: Seat[LevelAfter | None]) -> list[Button]:
    game = seat.game
    learn = Control(Act.LEARN, detail=game.rules.id).button("Learn", ButtonStyle.primary)
    coach = Control.on(game, Act.COACH).button("Coach me")
    return [learn] * bool(lessons_for(game.rules)) + [coach] * (not seat.player.coach)
