"""Playing through `play` alone, with no Discord."""

from tests.known import winning_line
from winery.data.game.games import load_game
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import MOVES
from winery.engine.rules import FORTRESS
from winery.engine.taps import all_choices
from winery.play.game.actions import Line, Tap
from winery.play.game.seats import act, find_seat
from winery.play.modes import challenge, solo
from winery.play.modes.coop import CoopState, start_shared_game
from winery.play.modes.race import lobby
from winery.play.modes.race.progress import COUNTDOWN
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller
from winery.solver.answers import Verdict
from winery.solver.kernel.solving import solve

ONE, TWO, THREE, FOUR = (Caller(n, f"p{n}", server_id=9, channel_id=5) for n in range(1, 5))
FORTRESS_3 = winning_line("fortress", 3)


def tap(code):
    return Tap(MOVES[code])


async def stored(services, game_id):
    async with services.database.read() as connection:
        return await load_game(connection, game_id)


async def win_at_par(services, caller):
    return await act(services, caller, Line((await find_seat(services, caller)).game.rating.line))


async def posted_challenge(services, poster=ONE):
    """Fortress deal 3."""
    await solo.new_game(services, poster, FORTRESS, 3)
    await act(services, poster, Line(FORTRESS_3))
    return await challenge.post_challenge(services, poster, None)


async def running_race(services, host, *guests, minutes=None, level=7):
    race_id = (await lobby.open_lobby(services, host, FORTRESS, level)).race.id
    for guest in guests:
        await record_visit(services, guest)
        await lobby.join(services, guest, race_id)
    await lobby.change(services, host, race_id, minutes=minutes)
    await lobby.start(services, host, race_id)
    services.now.time += COUNTDOWN
    return race_id


def losing_game():
    """Fortress deal 3 along its shortest win, up to and including a move that loses it."""
    history = History(deal(FORTRESS, 3))
    for move in solve(history.start).line:
        if history.position.is_home(move.card):
            continue
        for other in all_choices(history.position) if len(history.turns) > 1 else ():
            slipped = history.play(other, autoplay=True)
            if solve(slipped.position).verdict is Verdict.LOST and all_choices(slipped.position):
                return history, other, slipped.play(all_choices(slipped.position)[0], autoplay=True)
        history = history.play(move, autoplay=True)
    raise AssertionError


async def start_coop(services, caller, rules, number, difficulty, take_turns):
    state = CoopState(caller.channel_id or 0, take_turns)
    return await start_shared_game(services, caller, rules, state, number, difficulty)
