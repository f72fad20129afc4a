"""A racer's game: a whole deal, or one puzzle of a sprint.

Once the race is over, an unfinished one goes on as a solo game.
"""

from dataclasses import replace
from datetime import date, datetime
from functools import partial

from winery.data.game.entrants import Entrant, finished_races
from winery.data.game.games import Game, Status, load_game
from winery.data.modes.race import running_races_like, unfinished_races_of
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.engine.rules import GAMES
from winery.play.game.actions import Ability
from winery.play.game.seats import take_seat
from winery.play.modes.base import HELP, REUSE, Allowed, Contest, Mode, Seat, Traits
from winery.play.modes.puzzle.rules import PuzzleRules, give_up_puzzle, with_autoplay
from winery.play.modes.puzzle.sprint import NO_ANSWER
from winery.play.modes.race import progress
from winery.play.modes.race.cards import cards_of
from winery.play.modes.race.lobby import withdraw
from winery.play.modes.race.progress import NotStarted, RaceState, read_race, read_started_race
from winery.play.modes.race.starting import RaceEntry, RaceSprintState, current_state, deal_to
from winery.play.players.fingerprints import add_fingerprint, has_fingerprint
from winery.play.runtime.services import Caller, Services
from winery.words import tr

_NOT_WHILE_RACING = tr("You cannot do that while the race is on.")


class RaceMode(Mode[RaceState]):
    traits = Traits(reveals_solution=True, loss_lowers_level=False)

    async def observe(self, connection: Connection, seat: Seat) -> Seat[RaceState]:
        race_id = RaceEntry.of(seat.game).race_id
        return replace(seat, context=await read_started_race(connection, race_id, seat.now))

    def allowed(self, seat: Seat[RaceState]) -> Allowed:
        rights = super().allowed(seat)
        if not seat.context.is_on:
            return rights
        rights = rights.ranked(seat.game.history).without(_NOT_WHILE_RACING, *HELP, *REUSE)
        return replace(rights, clock_always_runs=True)

    async def on_create(self, connection: Connection, game: Game) -> None:
        seen, day = ("raced", game.owner_id, RaceEntry.of(game).race_id), game.started_at.date()
        if game.hides_cards and await has_fingerprint(connection, *seen, day=day):
            raise Refusal(tr("You have played these cards in this race, so you cannot join again."))

    async def record(self, connection: Connection, seat: Seat[RaceState], after: Game) -> RaceState:
        state, entrant = seat.context, seat.context.entrant(after.owner_id)
        if not (state.is_on and entrant and entrant.status == Status.PLAYING):
            return state
        return await progress.record_progress(connection, state, entrant.with_figures_of(after))

    async def contests(
        self, services: Services, connection: Connection, caller: Caller, cards: Position | None
    ) -> list[Contest]:
        """List even the races that the caller is not in, since they could tell a racer."""
        own = [race.id for race in await unfinished_races_of(connection, caller.id)]
        found, alike = [], await running_races_like(connection, cards) if cards else []
        for race_id in dict.fromkeys([*own, *alike]):
            state = await read_race(connection, race_id, services.now())
            if not state.is_on:
                continue
            entrant, game = state.entrant(caller.id), GAMES[state.race.rules].name
            entry = await load_game(connection, entrant.game_id or 0) if entrant else None
            notice = tr("Those cards are a {game} race that is running.", game=game)
            wait = tr("Try again when the race is over.")
            enter = partial(_enter, services, caller, race_id)
            for board in await cards_of(connection, state.race):
                found.append(Contest(notice, board, enter, wait, entry, secret=True))
        return found

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        for race in await unfinished_races_of(connection, player_id):
            state = await progress.lock_and_advance_race(connection, race.id, now)
            if state.race.wakes_at and (entrant := state.entrant(player_id)):
                game = await load_game(connection, entrant.game_id or 0)
                if game and not game.rules.is_open:
                    day = game.started_at.date()
                    await add_fingerprint(connection, "raced", player_id, race.id, day=day)
                await withdraw(connection, state, entrant)

    async def check_waiting(self, connection: Connection, caller: Caller) -> None:
        for race in await unfinished_races_of(connection, caller.id):
            raise NotStarted(race)

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Entrant]:
        return await finished_races(connection, player_id)


async def _enter(services: Services, caller: Caller, race_id: int) -> Seat:
    entrant = (await current_state(services, race_id)).entrant(caller.id)
    if entrant is None:
        raise Refusal(
            tr("Those cards are a race that is running, so they cannot be played outside it.")
        )
    return await take_seat(services, caller, entrant.game_id)


class RaceSprintMode(PuzzleRules[RaceState]):
    """One puzzle of a race's sprint. `RaceMode` lists the puzzles as a contest."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat[RaceState]:
        race_id = RaceSprintState.of(seat.game).race_id
        return with_autoplay(seat, await read_started_race(connection, race_id, seat.now))

    def allowed(self, seat: Seat[RaceState]) -> Allowed:
        rights = super().allowed(seat)
        return rights.without(NO_ANSWER, Ability.ANSWER) if seat.context.is_on else rights

    async def record(self, connection: Connection, seat: Seat[RaceState], after: Game) -> RaceState:
        """Count every tap and skip as a move, so that someone who solves nothing has played."""
        state, racer = seat.context, seat.context.entrant(after.owner_id)
        if not (state.is_on and racer and racer.game_id == after.id):
            return state
        racer = replace(racer, moves=racer.moves + 1)
        if after.status is Status.SOLVED:
            racer = replace(racer, solved=racer.solved + 1, seconds=round(seat.seconds_since_start))
        return await progress.record_progress(connection, state, racer)

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Entrant]:
        return await finished_races(connection, player_id, sprints=True)


async def next_in_race_sprint(services: Services, seat: Seat) -> Seat:
    """Skip this puzzle if it is unsolved, and deal the next. Asking twice gives the same one."""
    caller, game, state = seat.caller, seat.game, RaceSprintState.of(seat.game)
    if seat.context.is_on:
        if state.is_last:
            raise Refusal(tr("That was the last one."))
        await give_up_puzzle(services, seat)
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        race = await progress.lock_and_advance_race(connection, state.race_id, services.now())
        racer = race.entrant(caller.id)
        if race.is_on and racer and racer.game_id == game.id:
            await deal_to(services, connection, race.race, [racer], state.index + 1)
            racer = (await read_race(connection, state.race_id, race.now)).entrant(caller.id)
    return await take_seat(services, caller, racer.game_id if racer else game.id)
