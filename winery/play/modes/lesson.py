"""Lessons: tiny positions in which a wrong move is taken back."""

from dataclasses import replace

from winery.data.playing.games import Game, ModeName, Status
from winery.data.playing.players import Player, load_player, update_player
from winery.data.records import Deal, Exercise, Rating
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.lessons import LESSONS, Lesson, Outcome, judge, lessons_for
from winery.engine.rules import Rules
from winery.play.game.actions import Action
from winery.play.game.changes import start_game
from winery.play.modes.base import Allowed, Mode, Seat, as_an_exercise
from winery.play.runtime.club import Caller, Club
from winery.solver.answers import Verdict


def lesson_of(game: Game) -> Lesson:
    assert game.exercise
    return LESSONS[game.exercise.goal]


def following(lesson: Lesson) -> Lesson | None:
    """The next one for its game."""
    course = lessons_for(lesson.rules)
    return next(iter(course[course.index(lesson) + 1 :]), None)


class LessonMode(Mode[Lesson]):
    async def observe(self, connection: Connection, seat: Seat) -> Lesson:
        return lesson_of(seat.game)

    async def settings(self, connection: Connection, seat: Seat) -> Player:
        return replace(seat.player, autoplay=lesson_of(seat.game).autoplay)

    def allowed(self, seat: Seat[Lesson]) -> Allowed:
        return as_an_exercise(super().allowed(seat), "lesson")

    def amend(self, seat: Seat[Lesson], action: Action, after: Game) -> Game:
        if (
            len(after.history.turns) > len(seat.game.history.turns) + 1
            or after.history.ends_in_shortcut
        ):
            raise Refusal("A lesson goes one move at a time.")
        outcome, remark = judge(seat.context, after.history)
        game = after
        if outcome is Outcome.WRONG:
            game, remark = seat.game, f"{remark} I took it back."
        status = Status.SOLVED if outcome is Outcome.DONE else Status.PLAYING
        return replace(game, status=status, exercise=Exercise(seat.context.id, remark=remark))

    async def record(self, connection: Connection, seat: Seat[Lesson], after: Game) -> Lesson:
        if after.is_over:
            done = {*seat.player.lessons.split(), seat.context.id}
            await update_player(connection, after.owner_id, lessons=" ".join(sorted(done)))
        return seat.context


MODE = LessonMode()


async def start_lesson(club: Club, caller: Caller, lesson: Lesson) -> Seat[Lesson]:
    cards = Deal(lesson.position, None, Rating(Verdict.WINNABLE))
    details = {"mode": ModeName.LESSON, "private": True, "exercise": Exercise(lesson.id)}
    return await start_game(club, caller, cards, **details)


async def resume_lessons(club: Club, caller: Caller, rules: Rules | None = None) -> Seat[Lesson]:
    """At the first that is not finished, of this game or of any; or else from the start again."""
    course = lessons_for(rules) if rules else tuple(LESSONS.values())
    if not course:
        raise Refusal("That game has no lessons, but its rules are under More.")
    async with club.database.read() as connection:
        done = (await load_player(connection, caller.id)).lessons.split()
    return await start_lesson(
        club, caller, next((x for x in course if x.id not in done), course[0])
    )
