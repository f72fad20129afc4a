"""`/winery learn`."""

from discord import ButtonStyle, SelectOption

from winery.bot.board.keypad import alternatives
from winery.bot.board.message import board_screen
from winery.bot.board.view import ModeView
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game
from winery.data.records import GENTLE
from winery.engine.lessons import LESSONS, Lesson, lessons_for
from winery.engine.rules import find_rules
from winery.play.modes.base import Seat
from winery.play.modes.lesson import following, lesson_of, resume_lessons, start_lesson


class LessonView(ModeView[Lesson]):
    def title(self, game: Game) -> str:
        return lesson_of(game).title

    def byline(self, seat: Seat[Lesson]) -> str:
        course = lessons_for(seat.game.rules)
        return f"lesson {course.index(seat.context) + 1} of {len(course)}"

    def figures(self, seat: Seat[Lesson]) -> str:
        return markup.with_cards(seat.context.sentence)

    def lines(self, seat: Seat[Lesson]) -> list[str]:
        return [f"🎯 **{markup.with_cards(seat.context.goal)}**"]

    def opening(self, seat: Seat[Lesson]) -> str:
        return "Each button is an uncovered card."

    def status(self, seat: Seat[Lesson], usual: str) -> str:
        remark = seat.game.exercise and seat.game.exercise.remark
        return f"💬 {markup.with_cards(remark)}" if remark else usual.splitlines()[-1]

    def last_row(self, seat: Seat[Lesson], usual: list[Button]) -> list[Button]:
        return alternatives(seat.game, seat.player.autoplay)

    def more(self, seat: Seat[Lesson]) -> list[Row]:
        done = seat.player.lessons.split()
        options = (
            SelectOption(
                label=f"{one.rules.name}: {one.title}{' ✓' * (one.id in done)}", value=one.id
            )
            for one in LESSONS.values()
        )
        return [Control(Act.LESSON).menu("Go to another lesson", options)]

    def another(self, game: Game) -> Control:
        return Control.on(game, Act.NEW, f"{game.rules.id} {GENTLE}")

    def finish_lines(self, seat: Seat[Lesson]) -> list[str]:
        ready = "" if following(seat.context) else "That is all there is to it. Ready for a game?"
        return [f"### ✅ {markup.with_cards(seat.context.praise)}", ready]

    def finish_rows(self, seat: Seat[Lesson]) -> list[Row]:
        if lesson := following(seat.context):
            return rows(
                Control(Act.LESSON, detail=lesson.id).button("Next lesson", ButtonStyle.success)
            )
        others = {one.rules for one in LESSONS.values()} - {seat.game.rules}
        return rows(
            self.another(seat.game).button("Play a game", ButtonStyle.success),
            *(Control(Act.LEARN, detail=one.id).button(f"Learn {one.name}") for one in others),
        )


VIEW = LessonView()


@command("learn", "Learn to play, in a few tiny lessons")
async def learn(request: Request) -> Screen:
    return board_screen(await resume_lessons(request.club, request.caller))


@control(Act.LEARN, greets=True)
async def learn_game(request: Request) -> Screen:
    return board_screen(
        await resume_lessons(request.club, request.caller, find_rules(request.chosen))
    )


@control(Act.LESSON)
async def open_lesson(request: Request) -> Screen:
    if request.chosen not in LESSONS:
        raise UnknownControl
    seat = await start_lesson(request.club, request.caller, LESSONS[request.chosen])
    return board_screen(seat, Where.HERE)
