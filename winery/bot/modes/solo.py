"""`/winery new`, and the buttons that deal a game of one's own."""

from dataclasses import replace

from discord import ButtonStyle, SelectOption, app_commands

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import choices
from winery.bot.display.choices import HOW_HARD, WHICH_DEAL, WHICH_GAME
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.game import message, status
from winery.bot.game.keypad import corrections
from winery.bot.game.message import Board, Finish, ModeView, MoreMenu, board_screen, new_deal
from winery.data.game.games import Game, Status
from winery.engine.lessons import lessons_for
from winery.engine.notation.board_readings import board_readings
from winery.engine.notation.board_text import write_board
from winery.engine.rules import WINERY, find_rules
from winery.play.game.dealing import levels_of
from winery.play.game.once import dealing_once
from winery.play.game.seats import find_seat
from winery.play.modes import allowed, solo
from winery.play.modes.daily.attempts import daily_of
from winery.play.modes.solo import SoloFinish, SoloSeat
from winery.play.players.levels import level_above, level_below, own_level
from winery.play.players.settings import set_preference
from winery.words import sentences, tr, tr_count, tr_in, written_date

_HARDER, _EASIER = "harder", "easier"
_LABELS = {_HARDER: tr("Harder deal"), _EASIER: tr_in("board button", "Easier deal")}


class SoloView(ModeView[SoloFinish | None]):
    def title(self, game: Game) -> str:
        if game.day:
            day = written_date(game.day, "d MMM y")
            # Translators: {daily} is the name of a daily deal, which is being played unranked.
            return tr("{daily} practice, {day}", daily=daily_of(game).name, day=day)
        if game.imported:
            return tr("{game} (imported)", game=game.rules.name)
        return f"{game.rules.name} #{game.number}" if game.number else game.rules.name

    def board(self, seat: SoloSeat, note: str) -> Board:
        board, game = super().board(seat, note), seat.game
        if board.is_stuck and not game.hint:
            return replace(board, last_row=self._when_stuck(seat, board.last_row))
        if game.day:
            return replace(board, opening=sentences(tr("Unranked."), board.opening))
        needs_its_row = not game.position.has_base or (board.last_row and game.history.turns)
        if not game.is_low_level or game.hint or needs_its_row:
            return board
        return replace(board, last_row=_for_beginners(seat) or board.last_row)

    def more(self, seat: SoloSeat) -> MoreMenu:
        extra = [] if seat.game.is_over else [*other_rules(seat.game), *rows(*_for_beginners(seat))]
        return replace(super().more(seat), rows=extra)

    def finish(self, seat: SoloSeat) -> Finish:
        game, finish = seat.game, seat.context
        assert finish
        lines, onward = [status.finish(game), _best_wins(game, finish)], _next_deals(seat)
        if finish.is_new_to_winery:
            lines.append(tr("Now try **Winery**: the same building, with every card face up."))
            onward[1:] = [
                Control.on(game, Act.NEW, WINERY.id).button(tr("Try Winery"), ButtonStyle.primary)
            ]
        return Finish(lines, [*rows(*onward), *rows(*message.after_game_buttons(seat))])

    def _when_stuck(self, seat: SoloSeat, usual: list[Button]) -> list[Button]:
        """Offer an easier deal in place of a new one, ahead of all but a `→` correction."""
        game = seat.game
        easier = level_below(game.level or 1, levels_of(game.rules))
        if not (easier and solo.SoloState.of(game).by_level):
            return usual
        *others, _new_deal = usual
        place = len(corrections(game, allowed(seat), seat.player.autoplay)[:1])
        others.insert(place, _step(game, _EASIER, easier, ButtonStyle.success))
        return others


@command("new", tr("Deal a new game of solitaire"))
@app_commands.describe(
    game=WHICH_GAME, difficulty=HOW_HARD, deal=WHICH_DEAL, private=tr("Only you see it")
)
@app_commands.choices(game=choices.GAME_CHOICES, difficulty=choices.DIFFICULTY_CHOICES)
async def new(
    request: Request,
    game: str = WINERY.id,
    deal: choices.DealNumber | None = None,
    difficulty: str | None = None,
    private: bool | None = None,
) -> Screen:
    rules, level = find_rules(game), choices.read_difficulty(difficulty)
    seat = await solo.new_game(request.services, request.caller, rules, deal, level, private)
    return board_screen(seat)


async def play(request: Request) -> Screen:
    """Answer a Play button: deal Winery at once, with a menu of the other games."""
    board = await new(request)
    text, *rest = board.parts
    return replace(board, parts=[text, choices.game_menu(), *rest])


@control(Act.NEW, enrols=True)
async def deal_another(request: Request) -> Screen:
    if request.chosen == choices.MORE_GAMES:
        return Screen([tr("**More games**"), choices.game_menu(lesser=True)], Where.PRIVATE)
    game, difficulty, direction, *_ = *request.chosen.split(), "", "", ""
    if direction in _LABELS and isinstance(level := choices.read_difficulty(difficulty), int):
        rules = find_rules(game)
        own = await own_level(request.services, request.caller, rules)
        step = (level_above if direction == _HARDER else level_below)(own, levels_of(rules)) or own
        # On an old message, the button must neither skip a level nor go the other way.
        difficulty = choices.write_difficulty(sorted([own, level, step])[1])
    if not request.game_id:
        return await new(request, game, None, difficulty or None)
    last = await find_seat(request.services, request.caller, request.game_id)
    private = solo.privacy_after(last.game, request.caller)
    async with dealing_once(request.services, request.caller.id, request.control.id):
        return await new(request, game, None, difficulty or None, private)


@control(Act.SAME_DEAL, enrols=True)
async def same_deal(request: Request) -> Screen:
    if request.game_id is None:
        raise UnknownControl
    if not request.on_private_message:
        await find_seat(request.services, request.caller, request.game_id)
    async with dealing_once(request.services, request.caller.id, request.control.id):
        return board_screen(await solo.same_deal(request.services, request.caller, request.game_id))


@control(Act.COACH)
async def turn_coach_on(request: Request) -> Screen:
    seat = await find_seat(request.services, request.caller, request.game_id)
    await set_preference(request.services, request.caller, "coach", True)
    notice = "🧭 " + tr("I will tell you if a move loses the game.")
    seat = replace(seat, player=replace(seat.player, coach=True), notice=notice)
    return board_screen(seat, Where.HERE)


def other_rules(game: Game) -> list[Row]:
    """Return a menu of the other games that an imported board could be laid out for."""
    if not game.imported:
        return []
    guess, _, others = board_readings(write_board(game.history.start))[0]
    options = [
        SelectOption(label=rules.name, value=rules.id)
        for rules in (guess.rules, *others)
        if rules != game.rules
    ]
    change = Control.on(game, Act.IMPORT_AS)
    return [change.menu(tr("Not {game}?", game=game.rules.name), options)] if options else []


def _best_wins(game: Game, finish: SoloFinish) -> str:
    """Describe the best wins of this deal, except the first win of one that came by level."""
    own, others = finish.own_best, finish.others_best
    if others and own:
        return tr_count(
            "Your best on this deal is {count} move. This server's is {best}.",
            "Your best on this deal is {count} moves. This server's is {best}.",
            own,
            best=min(own, others),
        )
    if others:
        return tr_count(
            "This server's best on this deal is {count} move.",
            "This server's best on this deal is {count} moves.",
            others,
        )
    is_dealt_once = solo.SoloState.of(game).by_level and own == len(game.history.moves)
    if not own or is_dealt_once:
        return ""
    return tr_count(
        "Your best on this deal is {count} move.", "Your best on this deal is {count} moves.", own
    )


def _step(game: Game, direction: str, level: int, style: ButtonStyle) -> Button:
    detail = f"{game.rules.id} {choices.write_difficulty(level)} {direction}"
    return Control.on(game, Act.NEW, detail).button(_LABELS[direction], style)


def _next_deals(seat: SoloSeat) -> list[Button]:
    """Offer a new deal and one a step harder or easier, which leads if the level has taken it."""
    game, own = seat.game, seat.level
    if not (own and game.level and solo.SoloState.of(game).by_level):
        return [new_deal(game)]
    direction, step = (
        (_HARDER, level_above) if game.status is Status.WON else (_EASIER, level_below)
    )
    if seat.new_level and own.moved_from == game.level:
        same = Control.on(game, Act.NEW, f"{game.rules.id} {choices.write_difficulty(game.level)}")
        return [
            _step(game, direction, own.level, ButtonStyle.success),
            same.button(tr("Stay on level {level}", level=game.level)),
        ]
    if level := step(own.level, levels_of(game.rules)):
        return [new_deal(game), _step(game, direction, level, ButtonStyle.secondary)]
    return [new_deal(game)]


def _for_beginners(seat: SoloSeat) -> list[Button]:
    game = seat.game
    learn = Control(Act.LEARN, detail=game.rules.id).button(tr_in("board button", "Learn"))
    coach = Control.on(game, Act.COACH).button(tr_in("board button", "Coach me"))
    return [learn] * bool(lessons_for(game.rules)) + [coach] * (not seat.player.coach)
