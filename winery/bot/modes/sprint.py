"""A racer's board in a sprint."""

from dataclasses import replace

from winery.bot.board.message import board_screen
from winery.bot.board.view import Board, Finish, Heading, NextGame
from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.puzzle import PuzzleBoard, retry_buttons
from winery.bot.modes.race.board import next_buttons, standing
from winery.data.groups.entrants import Entrant
from winery.data.playing.games import Game, Status
from winery.play.modes.base import Seat
from winery.play.modes.race.sprint_puzzles import SprintState
from winery.play.modes.sprint import SprintContext, next_in_sprint
from winery.words import tr, tr_count, tr_in


class SprintView(PuzzleBoard[SprintContext]):
    def title(self, game: Game) -> str:
        return tr("Sprint, puzzle {number}", number=SprintState.of(game).index + 1)

    def heading(self, seat: Seat[SprintContext]) -> Heading:
        racer = seat.context.race.entrant(seat.caller.id)
        byline = tr_count("{count} solved", "{count} solved", racer.solved) if racer else ""
        return replace(super().heading(seat), byline=byline)

    def board(self, seat: Seat[SprintContext], note: str) -> Board:
        usual, race = super().board(seat, note), seat.context.race
        skip = self.next_game(seat.game).control.button(tr_in("board button", "Skip"))
        return replace(
            usual,
            lines=[*usual.lines, standing(race, seat.caller.id)],
            last_row=retry_buttons(seat, skip) if race.is_on else next_buttons(race),
        )

    def next_game(self, game: Game) -> NextGame:
        return NextGame(
            Control.on(game, Act.NEXT_IN_SPRINT), tr("Next puzzle"), tr_in("board button", "Skip")
        )

    def finish(self, seat: Seat[SprintContext]) -> Finish:
        race, is_solved = seat.context.race, seat.game.status is Status.SOLVED
        buttons = [self.next_game(seat.game).button()] if race.is_on else next_buttons(race)
        outcome = "### 🧩 " + tr("Solved!") if is_solved else tr("You skipped this one.")
        return Finish([outcome, standing(race, seat.caller.id)], rows(*buttons))

    def stats_lines(self, stats: list[Entrant]) -> list[str]:
        firsts = sum(one.rank == 1 and one.solved > 0 for one in stats)
        most = max(one.solved for one in stats)
        won = tr("**Sprints** · won {won} of {played}", won=firsts, played=len(stats))
        return [markup.dotted(won, tr_count("best {count} solved", "best {count} solved", most))]


VIEW = SprintView()


@control(Act.NEXT_IN_SPRINT)
async def next_puzzle(request: Request) -> Screen:
    return board_screen(
        await next_in_sprint(request.club, request.caller, request.control.game), Where.HERE
    )
