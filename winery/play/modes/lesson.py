"""Lessons: tiny positions in which a wrong move is taken back."""

from dataclasses import dataclass, replace

from winery.data.game.games import Game, ModeName, Status
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.history import History, read_turns, write_turns
from winery.engine.lessons import LESSONS, Lesson, Outcome, judge, lessons_for
from winery.engine.rules import Rules
from winery.play.game.actions import Ability, Action
from winery.play.game.creating import start_game
from winery.play.modes.base import ONLY_IN_A_WHOLE_GAME, Allowed, Mode, Seat, Traits
from winery.play.modes.state import GameState, Progress
from winery.play.runtime.services import Caller, Services
from winery.words import say, tr

_NOT_IN_A_LESSON = tr("You cannot do that in a lesson.")
_NO_ARROWS_YET = tr("You cannot send a card somewhere else until a later lesson.")

Done = tuple[str, ...]
"""The ids of the lessons that a player has finished."""


@dataclass(frozen=True)
class LessonState(GameState):
    mode = ModeName.LESSON
    lesson_id: str
    taken_back: str = ""
    """If the last tap was wrong, the move log as it stood with that tap."""

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.lesson_id]

    def remark(self, history: History) -> str:
        """Return what the lesson says about the last tap."""
        if not self.taken_back:
            return say(judge(self.lesson, history).say)
        wrong = judge(self.lesson, History(history.start, read_turns(self.taken_back)))
        return tr("{remark} I took it back.", remark=wrong.say)


@dataclass(frozen=True)
class LessonProgress(Progress):
    mode = ModeName.LESSON
    done: Done = ()


class LessonMode(Mode[Done]):
    traits = Traits(whole_game=False)

    async def observe(self, connection: Connection, seat: Seat) -> Seat[Done]:
        player = replace(seat.player, autoplay=LessonState.of(seat.game).lesson.autoplay)
        progress = await LessonProgress.load(connection, seat.game.owner_id)
        return replace(seat, player=player, context=progress.done)

    def allowed(self, seat: Seat[Done]) -> Allowed:
        rights = super().allowed(seat).without(_NOT_IN_A_LESSON, *ONLY_IN_A_WHOLE_GAME)
        if LessonState.of(seat.game).lesson.has_arrows:
            return rights
        return rights.without(_NO_ARROWS_YET, Ability.REDIRECT)

    def amend(self, seat: Seat[Done], action: Action, after: Game) -> Game:
        added = len(after.history.turns) - len(seat.game.history.turns)
        if added > 1 or after.history.ends_in_shortcut:
            raise Refusal(tr("A lesson goes one move at a time."))
        state = LessonState.of(after)
        outcome, taken_back = judge(state.lesson, after.history).outcome, ""
        if outcome is Outcome.WRONG:
            after, taken_back = seat.game, write_turns(after.history.turns)
        status = Status.SOLVED if outcome is Outcome.DONE else Status.PLAYING
        return replace(state, taken_back=taken_back).stored_in(replace(after, status=status))

    async def record(self, connection: Connection, seat: Seat[Done], after: Game) -> Done:
        if after.is_over:
            done = {*seat.context, LessonState.of(after).lesson_id}
            await LessonProgress(tuple(sorted(done))).save(connection, after.owner_id)
        return seat.context


async def start_lesson(services: Services, caller: Caller, lesson: Lesson) -> Seat:
    deal = Deal(lesson.position)
    return await start_game(services, caller, deal, LessonState(lesson.id), private=True)


async def resume_lessons(services: Services, caller: Caller, rules: Rules | None = None) -> Seat:
    """Start the first unfinished lesson, of `rules` if given. If all are done, start again."""
    course = lessons_for(rules) if rules else tuple(LESSONS.values())
    if not course:
        raise Refusal(tr("That game has no lessons, but its rules are under More."))
    async with services.database.read() as connection:
        done = (await LessonProgress.load(connection, caller.id)).done
    unfinished = (lesson for lesson in course if lesson.id not in done)
    return await start_lesson(services, caller, next(unfinished, course[0]))
