"""`/winery learn`, and the board of a lesson."""

from dataclasses import replace

from discord import ButtonStyle, SelectOption

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, UnknownControl, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.game import status
from winery.bot.game.keypad import corrections
from winery.bot.game.message import Board, Finish, Heading, ModeView, MoreMenu, board_screen
from winery.data.game.games import Game
from winery.engine.lessons import LESSONS, lessons_for
from winery.engine.rules import find_rules
from winery.play.modes import allowed
from winery.play.modes.base import Seat
from winery.play.modes.lesson import Done, LessonState, resume_lessons, start_lesson
from winery.words import say, tr


class LessonView(ModeView[Done]):
    def title(self, game: Game) -> str:
        return say(LessonState.of(game).lesson.title)

    def heading(self, seat: Seat[Done]) -> Heading:
        lesson, course = LessonState.of(seat.game).lesson, lessons_for(seat.game.rules)
        place = tr("lesson {number} of {total}", number=course.index(lesson) + 1, total=len(course))
        return Heading(place, markup.with_cards(say(lesson.sentence)))

    def board(self, seat: Seat[Done], note: str) -> Board:
        game, state = seat.game, LessonState.of(seat.game)
        remark = state.remark(game.history)
        return Board(
            f"💬 {markup.with_cards(remark)}" if remark else status.last_line(game, note),
            corrections(game, allowed(seat), seat.player.autoplay),
            [f"🎯 **{markup.with_cards(state.lesson.goal)}**"],
            tr("Each button is an uncovered card."),
            state.lesson.needed_places,
        )

    def more(self, seat: Seat[Done]) -> MoreMenu:
        done = seat.context
        options = (
            SelectOption(
                label=f"{one.rules.name}: {say(one.title)}{' ✓' * (one.id in done)}", value=one.id
            )
            for one in LESSONS.values()
        )
        menu = Control(Act.LESSON).menu(tr("Go to another lesson"), options)
        return replace(super().more(seat), rows=[menu])

    def finish(self, seat: Seat[Done]) -> Finish:
        lesson, course = LessonState.of(seat.game).lesson, lessons_for(seat.game.rules)
        praise = f"### ✅ {markup.with_cards(say(lesson.praise))}"
        if lesson != course[-1]:
            onward = Control(Act.LESSON, detail=course[course.index(lesson) + 1].id)
            return Finish([praise], rows(onward.button(tr("Next lesson"), ButtonStyle.success)))
        other = next(one.rules for one in LESSONS.values() if one.rules != lesson.rules)
        buttons = rows(
            self.next_game(seat.game).control.button(tr("Play a game"), ButtonStyle.success),
            Control(Act.LEARN, detail=other.id).button(tr("Learn {game}", game=other.name)),
        )
        return Finish([praise, tr("That is all there is to it. Ready for a game?")], buttons)


@command("learn", tr("Learn to play, in a few tiny lessons"))
async def learn(request: Request) -> Screen:
    return board_screen(await resume_lessons(request.services, request.caller))


@control(Act.LEARN, enrols=True)
async def learn_game(request: Request) -> Screen:
    rules = find_rules(request.chosen)
    return board_screen(await resume_lessons(request.services, request.caller, rules))


@control(Act.LESSON)
async def open_lesson(request: Request) -> Screen:
    if request.chosen not in LESSONS:
        raise UnknownControl
    seat = await start_lesson(request.services, request.caller, LESSONS[request.chosen])
    return board_screen(seat, Where.HERE)
