"""A racer's own board."""

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.board.view import ModeView, looking_back, passing_on
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.bot.modes.race.post import ASIDE, winners
from winery.play.modes.base import Seat
from winery.play.modes.race.progress import RaceState


class RaceView(ModeView[RaceState]):
    def lines(self, seat: Seat[RaceState]) -> list[str]:
        return [standing(seat.context, seat.caller.id)]

    def last_row(self, seat: Seat[RaceState], usual: list[Button]) -> list[Button]:
        if seat.context.is_on:
            return usual
        play_on, standings = onward(seat.context)
        return [play_on, *usual] if seat.context.race.rounds > 1 else [*usual, standings]

    def finish_lines(self, seat: Seat[RaceState]) -> list[str]:
        return [*super().finish_lines(seat), *self.lines(seat)]

    def finish_rows(self, seat: Seat[RaceState]) -> list[Row]:
        ways = onward(seat.context)
        if seat.context.is_on:
            return rows(*ways)
        return [*rows(ways[0], *looking_back(seat)), *rows(*ways[1:], *passing_on(seat)[:2])]


VIEW = RaceView()


def standing(state: RaceState, racer: int) -> str:
    rank = next((rank for rank, one in state.standings if one.player_id == racer), None)
    mine = rank and f"#{rank} of {max(len(state.entrants), rank)}"
    if state.is_on:
        return markup.dotted(
            f"🏁 {mine}", state.is_timed and f"ends {format_dt(state.ends_at, 'R')}"
        )
    names, what = winners(state), "round" if state.race.rounds > 1 else "race"
    return markup.dotted(
        f"🏁 {names[0]} won the {what}" if len(names) == 1 else f"🏁 The {what} is over", mine
    )


def onward(state: RaceState) -> list[Button]:
    """Where a racer can go from their board, the likeliest first."""
    race = state.race
    standings = Control(Act.RACE, race.id, detail=ASIDE).button("Standings")
    if state.is_on:
        return [standings]
    if race.round < race.rounds:
        next_round = Control(Act.RACE_BOARD, race.id, detail=ASIDE)
        return [next_round.button("Next round", ButtonStyle.success), standings]
    return [Control(Act.REMATCH, race.id).button("Rematch", ButtonStyle.success), standings]
