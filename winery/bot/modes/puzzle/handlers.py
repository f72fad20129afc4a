"""`/winery puzzle`, and the buttons on the board of each kind of puzzle."""

from discord import ButtonStyle, app_commands
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.bot.core.router import command, control, explains, refusal_screen
from winery.bot.display import markup
from winery.bot.display.choices import OPEN_GAME_CHOICES, WHICH_GAME
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl
from winery.bot.display.screen import Screen, Where, for_everyone
from winery.bot.display.second_press import Question
from winery.bot.game.message import board_screen, title
from winery.bot.game.more import question_screen
from winery.bot.modes.puzzle import board
from winery.bot.modes.puzzle.board import PUZZLE, SECOND_CHANCE, SOLO_SPRINT
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.game.games import ModeName, Status
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY, find_rules
from winery.play.game.once import share_once
from winery.play.game.seats import find_seat
from winery.play.modes.puzzle import mode as series
from winery.play.modes.puzzle import second_chance, sprint
from winery.play.modes.puzzle.mode import GRADE_NAMES, PuzzleContext, PuzzleState, SkipResetsCount
from winery.play.modes.puzzle.rules import puzzle_in, show_answer
from winery.play.modes.puzzle.second_chance import MarksGameAssisted, NoSecondChance
from winery.play.modes.puzzle.sprint import EndSprint
from winery.play.modes.race.mode import next_in_race_sprint
from winery.words import tr, tr_count

_KINDS = [
    Choice(name=tr("Today's puzzle"), value="today"),
    Choice(name=tr("Sprint: solve all you can in three minutes"), value="sprint"),
    Choice(name=tr("Second chance: save a game that you lost"), value="second-chance"),
]


@command("puzzle", tr("A one-minute puzzle: get a card home in the fewest taps"))
@app_commands.describe(
    game=WHICH_GAME, difficulty=tr("From 3 taps to about 12"), kind=tr("Another kind of puzzle")
)
@app_commands.choices(
    game=OPEN_GAME_CHOICES,
    difficulty=[Choice(name=name, value=grade) for grade, name in GRADE_NAMES.items()],
    kind=_KINDS,
)
@control(PUZZLE)
async def puzzle(
    request: Request, game: str = WINERY.id, difficulty: str | None = None, kind: str | None = None
) -> Screen:
    if kind and difficulty:
        raise Refusal(tr("Choose a kind or a difficulty, not both."))
    services, caller = request.services, request.caller
    match kind:
        case "today":
            return await today(request)
        case "sprint":
            return board_screen(await sprint.start_sprint(services, caller, find_rules(game)))
        case "second-chance":
            return await open_chance(request)
    try:
        return board_screen(await series.new_puzzle(services, caller, find_rules(game), difficulty))
    except SkipResetsCount as warning:
        return _skip_question(warning, f"sure {game} {difficulty or ''}".strip())


@control(Act.NEXT_PUZZLE)
async def another(request: Request) -> Screen:
    """Show the next puzzle in the last one's place, unless that is a day's, which may be shared."""
    services, caller = request.services, request.caller
    last = await find_seat(services, caller, request.game_id)
    sure, game, difficulty, *_ = *request.chosen.split(), "", "", ""
    try:
        await series.skip(services, last, confirmed=sure == "sure")
        if game and not last.game.is_over:  # If it was over, this is a second press.
            seat = await series.new_puzzle(services, caller, find_rules(game), difficulty or None)
        else:
            seat = await series.next_puzzle(services, last)
    except SkipResetsCount as warning:
        return _skip_question(warning, request.chosen or "sure")
    return board_screen(seat, None if PuzzleState.of(last.game).day else Where.HERE)


def _skip_question(warning: SkipResetsCount, detail: str) -> Screen:
    yes = Control.on(warning.seat.game, Act.NEXT_PUZZLE, detail).button(tr("Skip it"))
    question = tr("**Skip this puzzle?**")
    return question_screen(warning.seat, f"{question}\n{warning.words}", yes)


@control(Act.DAILY_PUZZLE, enrols=True)
async def today(request: Request) -> Screen:
    return board_screen(await series.open_daily_puzzle(request.services, request.caller))


@control(Act.ANSWER, "second-chance-answer")  # Boards in play may still have the second.
async def answer(request: Request) -> Screen:
    game, seen, sure = request.control.subject, request.control.revision, request.chosen == "sure"
    seat = await show_answer(request.services, request.caller, game, seen, consent=sure)
    return board_screen(seat, Where.HERE)


@control(Act.SHARE_PUZZLE)
async def share(request: Request) -> Screen:
    """Post a solved puzzle's result, naming no card."""
    seat = await find_seat(request.services, request.caller, request.game_id)
    if not (isinstance(seat.context, PuzzleContext) and seat.game.status is Status.SOLVED):
        raise UnknownControl
    await share_once(request.services, seat)
    taps = puzzle_in(seat.game).taps
    with for_everyone():
        heading = markup.dotted(f"**{title(seat.game)}**", markup.name(seat.caller.name))
        solved = tr_count("Solved in {count} tap", "Solved in {count} taps", taps)
        text = f"{heading}\n🧩 {solved}\n{board.how_solved(seat)}"
        return Screen([text, Row(board.todays_puzzle())], Where.PUBLIC)


@control(SECOND_CHANCE)
async def open_chance(request: Request) -> Screen:
    seat = await second_chance.open_second_chance(request.services, request.caller, request.game_id)
    return board_screen(seat)


@explains(NoSecondChance)
def none_waiting(_request: Request, refusal: NoSecondChance) -> Screen:
    return refusal_screen(refusal, _other_puzzle(ButtonStyle.success))


@explains(MarksGameAssisted)
def ask_first(_request: Request, warning: MarksGameAssisted) -> Screen:
    agree = Control(SECOND_CHANCE, warning.source.id).button(tr("Open it"), ButtonStyle.success)
    return Screen([markup.refusal(warning), Question(agree, _other_puzzle(ButtonStyle.secondary))])


def _other_puzzle(style: ButtonStyle) -> Button:
    return Control(PUZZLE).button(tr("Other puzzle"), style)


@control(SOLO_SPRINT)
async def start_sprint(request: Request) -> Screen:
    seat = await sprint.start_sprint(request.services, request.caller, find_rules(request.chosen))
    return board_screen(seat)


@control(Act.NEXT_IN_SPRINT, "next-in-solo-sprint")  # Boards in play may still have the second.
async def next_in_sprint(request: Request) -> Screen:
    seat = await find_seat(request.services, request.caller, request.control.subject)
    in_a_race = seat.game.mode == ModeName.SPRINT
    deal_next = next_in_race_sprint if in_a_race else sprint.next_in_solo_sprint
    return board_screen(await deal_next(request.services, seat), Where.HERE)


@delivers(EndSprint)
async def time_is_up(delivery: Delivery, send: EndSprint) -> None:
    await sprint.end_sprint(delivery.services, send.game_id)
