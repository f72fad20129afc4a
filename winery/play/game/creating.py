"""The one place where games are created. No contest's cards are dealt outside that contest."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta

from winery.data.game.games import Game, count_open, insert_game
from winery.data.players.settings import update_player
from winery.data.records import Deal
from winery.data.server.settings import load_server
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.play.game.dealing import rate_later
from winery.play.game.fair_play import InContest, contest_with
from winery.play.game.seats import find_seat
from winery.play.modes import mode_named, modes_with
from winery.play.modes.base import Seat
from winery.play.modes.state import GameState
from winery.play.runtime.services import Caller, Services
from winery.words import tr

MOST_OPEN = 200
"""The limit on a player's unfinished games. Only those begun in the last day count."""

Precheck = Callable[[Connection], Awaitable[Game | None]]


class TooManyGames(Refusal):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "You have left {most} games unfinished since yesterday; finish or give up one "
                "before dealing more.",
                most=MOST_OPEN,
            )
        )


async def start_game(
    services: Services,
    caller: Caller,
    deal: Deal,
    state: GameState | None = None,
    *,
    private: bool | None = None,
    retry_of: History | None = None,
    precheck: Precheck | None = None,
) -> Seat:
    """Start a game in the mode that `state` belongs to, or else a solo one.

    Raises `InContest` for a contest's cards, except for a private retry once the player's result
    is final. `retry_of` starts it part-way, as assisted.
    `precheck` runs first in the same transaction, and may refuse or give a game to use instead.
    """
    contest = await contest_with(services, caller, deal.cards)
    may_retry = contest and contest.settled and not (contest.tries or contest.secret)
    if contest and not (retry_of and private and may_retry):
        raise InContest(contest, tr("They cannot be played anywhere else for now."))
    game = _new_game(services, caller.id, deal, state, private)
    if retry_of:
        game = replace(game, history=retry_of, assisted=True)
    async with services.database.write() as connection:
        if precheck and (existing := await precheck(connection)):
            game = existing
        else:
            modes, since = modes_with(whole_game=True), services.now() - timedelta(days=1)
            if await count_open(connection, caller.id, modes, since) >= MOST_OPEN:
                raise TooManyGames
            if private is None and caller.server_id:
                server = await load_server(connection, caller.server_id)
                game = replace(game, private=server.private or None)
            await _store(services, connection, game)
    return await find_seat(services, caller, game.id)


async def create_entry(
    services: Services,
    connection: Connection,
    player_id: int,
    deal: Deal,
    state: GameState | None,
    *,
    assisted: bool = False,
    started_at: datetime | None = None,
    follows: Game | None = None,
) -> Game:
    """Store a private game at a contest's own cards, in the contest's transaction.

    Its undos and time go on from those of the game that it `follows`.
    """
    game = _new_game(services, player_id, deal, state, private=True)
    game = replace(game, assisted=assisted, started_at=started_at or game.started_at)
    if follows:
        game = replace(game, undos=follows.undos, seconds=follows.seconds)
    await _store(services, connection, game)
    return game


def _new_game(
    services: Services, owner_id: int, deal: Deal, state: GameState | None, private: bool | None
) -> Game:
    now = services.now()
    game = Game(services.new_id(), owner_id, History(deal.cards), deal.number, private, now, now)
    game = replace(game, rating=deal.rating, day=deal.day, daily=deal.daily, imported=deal.imported)
    return state.stored_in(replace(game, mode=state.mode)) if state else game


async def _store(services: Services, connection: Connection, game: Game) -> None:
    await insert_game(connection, game)
    await update_player(connection, game.owner_id, game_id=game.id)
    await mode_named(game.mode).on_create(connection, game)
    rate_later(services, game)
