"""A racer's own board."""

from dataclasses import replace

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.game import status
from winery.bot.game.message import board_screen
from winery.bot.game.view import Board, Finish, Heading, ModeView, NextGame, after_game_buttons
from winery.bot.modes.puzzle.board import PuzzleBoard, retry_buttons
from winery.bot.modes.race.post_parts import ASIDE, winners
from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, Status
from winery.play import posts
from winery.play.modes.base import Seat
from winery.play.modes.race.cards import SprintState
from winery.play.modes.race.mode import SprintContext, next_in_sprint
from winery.play.modes.race.progress import RaceState
from winery.words import tr, tr_count, tr_in


class RaceView(ModeView[RaceState]):
    def title(self, game: Game) -> str:
        return tr("{game} race", game=game.rules.name)

    def heading(self, seat: Seat[RaceState]) -> Heading:
        """The board may be redrawn when its owner has not asked, and so with no caller's name."""
        racer = seat.context.entrant(seat.game.owner_id)
        name = seat.caller.name or (racer.name if racer else "")
        return replace(super().heading(seat), byline=name and markup.name(name))

    def board(self, seat: Seat[RaceState], note: str) -> Board:
        state = seat.context
        board = replace(super().board(seat, note), lines=[standing(state, seat.caller.id)])
        if state.is_on:
            return board
        play_on, standings = next_buttons(state)
        if state.race.rounds > 1:
            return replace(board, last_row=[play_on, *board.last_row])
        return replace(board, last_row=[*board.last_row, standings])

    def finish(self, seat: Seat[RaceState]) -> Finish:
        """While others still race, it is drawn again at the end if its token lasts until then."""
        state, buttons = seat.context, next_buttons(seat.context)
        is_soon = state.ends_at - seat.now < posts.TOKEN_LIFE
        lines = [status.finish(seat.game), standing(state, seat.caller.id, counts_down=is_soon)]
        if state.is_on:
            return Finish(lines, rows(*buttons), Follows(state.race.post, state.race.revision))
        return Finish(lines, [*rows(*buttons), *rows(*after_game_buttons(seat))])

    def stats_lines(self, stats: list[Entrant]) -> list[str]:
        firsts = sum(one.rank == 1 and one.status == Status.WON for one in stats)
        record = tr_count("won {won} of {count}", "won {won} of {count}", len(stats), won=firsts)
        return [markup.dotted("**" + tr("Races") + "**", record)]


def standing(state: RaceState, racer: int, *, counts_down: bool = True) -> str:
    rank = next((rank for rank, one in state.standings if one.player_id == racer), None)
    mine = rank and tr("#{rank} of {total}", rank=rank, total=max(len(state.entrants), rank))
    if state.is_on:
        # Translators: {when} is a time from now, such as "in 5 minutes".
        ends = tr("ends {when}", when=format_dt(state.ends_at, "R"))
        if not counts_down:
            ends = tr("closing time {time}", time=format_dt(state.ends_at, "t"))
        return markup.dotted(f"🏁 {mine}", state.is_timed and ends)
    return markup.dotted(f"🏁 {_ending(state)}", mine)


def _ending(state: RaceState) -> str:
    names, is_series = winners(state), state.race.rounds > 1
    if len(names) != 1:
        return tr("The round is over") if is_series else tr("The race is over")
    if is_series:
        return tr("{name} won the round", name=names[0])
    return tr("{name} won the race", name=names[0])


def next_buttons(state: RaceState) -> list[Button]:
    """Where a racer can go from their board, the likeliest first."""
    race = state.race
    standings = Control(Act.RACE, race.id, detail=ASIDE).button(tr("Standings"))
    if state.is_on:
        return [standings]
    if race.round < race.rounds:
        next_round = Control(Act.RACE_BOARD, race.id, detail=ASIDE)
        return [next_round.button(tr("Next round"), ButtonStyle.success), standings]
    return [Control(Act.REMATCH, race.id).button(tr("Rematch"), ButtonStyle.success), standings]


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


@control(Act.NEXT_IN_SPRINT)
async def next_puzzle(request: Request) -> Screen:
    return board_screen(
        await next_in_sprint(request.services, request.caller, request.control.game), Where.HERE
    )
