"""A racer's own board, and the ping or DM that calls them to it."""

from dataclasses import replace

import discord
from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Follows
from winery.bot.game import status
from winery.bot.game.message import Board, Finish, Heading, ModeView, after_game_buttons
from winery.bot.modes.puzzle.board import SprintBoard
from winery.bot.modes.race.post import ASIDE, my_board, rematch_button, winners
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, post_notice, send_dm
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, Status
from winery.play import posts
from winery.play.modes.base import Seat
from winery.play.modes.race import starting
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.starting import MOST_IN_A_PING, CallRacer, PingRacers, current_state
from winery.play.players.settings import players_language, servers_language
from winery.words import speaking, tr


class RaceView(ModeView[RaceState]):
    def title(self, game: Game) -> str:
        return tr("{game} race", game=game.rules.name)

    def heading(self, seat: Seat[RaceState]) -> Heading:
        """Name the racer, even when the board is redrawn unasked and so has no caller."""
        racer = seat.context.entrant(seat.game.owner_id)
        name = seat.caller.name or (racer.name if racer else "")
        return replace(super().heading(seat), byline=name and markup.name(name))

    def board(self, seat: Seat[RaceState], note: str) -> Board:
        state = seat.context
        board = replace(super().board(seat, note), lines=[_standing(state, seat.caller.id)])
        if state.is_on:
            one_win = [tr("Your first win is final.")] if state.race.minutes else []
            return replace(board, lines=[*board.lines, *one_win])
        play_on, standings = _next_buttons(state)
        if state.race.rounds > 1:
            return replace(board, last_row=[play_on, *board.last_row])
        return replace(board, last_row=[*board.last_row, standings])

    def finish(self, seat: Seat[RaceState]) -> Finish:
        """Show the racer's place. It is drawn again when the race ends, if its token lasts."""
        state, buttons = seat.context, _next_buttons(seat.context)
        is_soon = state.ends_at - seat.now < posts.TOKEN_LIFE
        lines = [status.finish(seat.game), _standing(state, seat.caller.id, counts_down=is_soon)]
        if state.is_on:
            return Finish(lines, rows(*buttons), Follows(state.race.post, state.race.revision))
        return Finish(lines, [*rows(*buttons), *rows(*after_game_buttons(seat))])

    def stats_lines(self, stats: list[Entrant]) -> list[str]:
        firsts = sum(one.rank == 1 and one.status == Status.WON for one in stats)
        record = tr("won {won} of {count}", count=len(stats), won=firsts)
        return [markup.dotted("**" + tr("Races") + "**", record)]


def _standing(state: RaceState, racer: int, *, counts_down: bool = True) -> str:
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


def _next_buttons(state: RaceState) -> list[Button]:
    """Return the buttons for where a racer can go from their board, the likeliest first."""
    race = state.race
    standings = Control(Act.RACE, race.id, detail=ASIDE).button(tr("Standings"))
    if state.is_on:
        return [standings]
    if race.round < race.rounds:
        next_round = Control(Act.RACE_BOARD, race.id, detail=ASIDE)
        return [next_round.button(tr("Next round"), ButtonStyle.success), standings]
    return [rematch_button(race), standings]


class SprintView(SprintBoard[RaceState]):
    def solved(self, seat: Seat[RaceState]) -> int | None:
        return racer.solved if (racer := seat.context.entrant(seat.caller.id)) else None

    def clock(self, seat: Seat[RaceState]) -> str:
        return _standing(seat.context, seat.caller.id)

    def board(self, seat: Seat[RaceState], note: str) -> Board:
        usual, state = super().board(seat, note), seat.context
        return usual if state.is_on else replace(usual, last_row=_next_buttons(state))

    def finish(self, seat: Seat[RaceState]) -> Finish:
        usual, state = super().finish(seat), seat.context
        return usual if state.is_on else replace(usual, rows=rows(*_next_buttons(state)))

    def stats_lines(self, stats: list[Entrant]) -> list[str]:
        firsts = sum(one.rank == 1 and one.solved > 0 for one in stats)
        most = max(one.solved for one in stats)
        won = tr("**Sprints** · won {won} of {played}", won=firsts, played=len(stats))
        return [markup.dotted(won, tr("best {count} solved", count=most))]


@delivers(PingRacers)
async def ping_racers(delivery: Delivery, send: PingRacers) -> None:
    state = await current_state(delivery.services, send.race_id)
    racers = starting.local_racers(state)[send.first : send.first + MOST_IN_A_PING]
    if not (state.is_on and racers and state.race.channel_id):
        return
    try:
        with speaking(await servers_language(delivery.services, state.race.server_id)):
            await post_notice(delivery, state.race.channel_id, replace(_call(state), users=racers))
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await starting.call_by_dm_instead(delivery.services, state, racers)
        raise


@delivers(CallRacer)
async def call_by_dm(delivery: Delivery, send: CallRacer) -> None:
    state = await current_state(delivery.services, send.race_id)
    if state.is_on:
        with speaking(await players_language(delivery.services, send.player_id)):
            await send_dm(delivery, send.player_id, _call(state))


def _call(state: RaceState) -> Notice:
    start = format_dt(state.race.starts_at or state.now, "R")
    # Translators: {when} is a time from now, such as "in 5 minutes".
    return Notice("🏁 " + tr("Your race starts {when}.", when=start), [my_board(state.race, ASIDE)])
