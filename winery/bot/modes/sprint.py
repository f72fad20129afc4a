"""A racer's board in a sprint."""

from discord import ButtonStyle

from winery.bot.board.message import board_screen
from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.puzzle import PuzzleSeat, PuzzleView, retry_buttons
from winery.bot.modes.race.board import onward, standing
from winery.data.playing.games import Game
from winery.play.modes.sprint import next_in_sprint, race_of


class SprintView(PuzzleView):
    def title(self, game: Game) -> str:
        return f"Sprint, puzzle {game.exercise.run + 1 if game.exercise else 1}"

    def byline(self, seat: PuzzleSeat) -> str:
        entrant = race_of(seat).entrant(seat.caller.id)
        return f"{entrant.cards_home} solved" if entrant else ""

    def lines(self, seat: PuzzleSeat) -> list[str]:
        return [*super().lines(seat), standing(race_of(seat), seat.caller.id)]

    def last_row(self, seat: PuzzleSeat, usual: list[Button]) -> list[Button]:
        if not race_of(seat).is_on:
            return onward(race_of(seat))
        return retry_buttons(seat, self.another(seat.game).button("Skip"))

    def another(self, game: Game) -> Control:
        return Control.on(game, Act.NEXT_IN_SPRINT)

    def finish_lines(self, seat: PuzzleSeat) -> list[str]:
        return ["### 🧩 Solved!", standing(race_of(seat), seat.caller.id)]

    def finish_rows(self, seat: PuzzleSeat) -> list[Row]:
        if not race_of(seat).is_on:
            return rows(*onward(race_of(seat)))
        return rows(self.another(seat.game).button(self.next_label, ButtonStyle.success))


VIEW = SprintView()


@control(Act.NEXT_IN_SPRINT)
async def next_puzzle(request: Request) -> Screen:
    return board_screen(
        await next_in_sprint(request.club, request.caller, request.control.game), Where.HERE
    )
