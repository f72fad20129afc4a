"""A game of one's own."""

from dataclasses import dataclass, replace

from winery.data.game.games import Game, ModeName, Status, has_played
from winery.data.modes.solo import best_wins
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import BadBoard
from winery.engine.notation.board_text import read_board
from winery.engine.rules import WINERY, Rules
from winery.play.game.actions import Ability
from winery.play.game.advice import seat_to_show
from winery.play.game.creating import start_game
from winery.play.game.dealing import AskedLevel, choose_deal
from winery.play.game.fair_play import InContest
from winery.play.game.seats import spectators_seat
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Mode, Seat
from winery.play.modes.state import GameState
from winery.play.players import levels
from winery.play.runtime.services import Caller, Services
from winery.words import tr


@dataclass(frozen=True)
class SoloState(GameState):
    mode = ModeName.SOLO
    by_level: bool = False
    """Whether it was dealt at a level, which then became the player's."""


@dataclass(frozen=True)
class SoloFinish:
    own_best: int | None
    """The fewest moves in an unassisted win of this numbered deal, this game included."""
    others_best: int | None
    """The same for the other members of the server. No contest's games count."""
    is_new_to_winery: bool = False
    """Whether they have won a well-known game, one with a stock, and have never played Winery."""


SoloSeat = Seat[SoloFinish | None]


class SoloMode(Mode[SoloFinish | None]):
    """A game played alone and unranked. Its context is None until the game is over."""

    async def observe(self, connection: Connection, seat: Seat) -> SoloSeat:
        if not (game := seat.game).is_over:
            return seat
        server_id = seat.caller.server_id
        bests = await best_wins(connection, game, server_id) if game.number else (None, None)
        invited = game.status is Status.WON and bool(game.rules.stock)
        invited = invited and not await has_played(connection, game.owner_id, WINERY.id)
        return replace(seat, context=SoloFinish(*bests, invited))

    async def on_create(self, connection: Connection, game: Game) -> None:
        if SoloState.of(game).by_level:
            await levels.record_deal(connection, game)


async def new_game(
    services: Services,
    caller: Caller,
    rules: Rules,
    number: int | None = None,
    level: AskedLevel = None,
    private: bool | None = None,
) -> Seat:
    """Deal a solo game, by default at the player's level."""
    notice = ""
    if number is None and level is None:
        async with services.database.read() as connection:
            level, is_lower = await levels.next_level(connection, caller.id, rules)
        if is_lower:
            notice = tr("Here is an easier deal. Your last game is saved.")
    deal = await choose_deal(services, rules, number, level, caller.id)
    if number is None and await levels.settle_privacy(services, caller.id, private):
        notice = tr("Your games are private from now on. Settings can change that.")
    state = SoloState(by_level=True) if isinstance(level, int) else None
    seat = await _start(services, caller, deal, private, state)
    return replace(seat, notice=seat.notice or notice)


async def import_game(services: Services, caller: Caller, text: str, rules: Rules | None) -> Seat:
    cards = read_board(text, rules)
    if not cards.rules.is_open:
        raise BadBoard(
            tr(
                "{game} has face-down cards, so its boards cannot be imported.",
                game=cards.rules.name,
            )
        )
    if cards.is_won:
        raise BadBoard(tr("Every card on that board is already home."))
    return await _start(services, caller, Deal(cards, imported=True))


async def same_deal(services: Services, caller: Caller, game_id: int) -> Seat:
    """Start a game with the cards of another, which may be someone else's."""
    seat = await spectators_seat(services, game_id)
    allowed(seat).require(Ability.SAME_DEAL)
    game = seat.game
    if game.owner_id != caller.id:
        await levels.settle_privacy(services, caller.id, None)
    return await _start(services, caller, game.deal, privacy_after(game, caller))


def privacy_after(game: Game, caller: Caller) -> bool | None:
    """Return `private` for a game started from this one. Only one's own game passes it on."""
    return game.private if game.owner_id == caller.id and not traits_of(game).shared else None


async def cards_to_copy(services: Services, caller: Caller, game_id: int | None) -> Game:
    """Return the caller's game, if its cards and moves may be taken elsewhere just now."""
    return (await seat_to_show(services, caller, game_id, Ability.COPY)).game


async def _start(
    services: Services,
    caller: Caller,
    deal: Deal,
    private: bool | None = None,
    state: SoloState | None = None,
) -> Seat:
    """Start a solo game or, if these are a contest's cards, open the player's entry in it."""
    try:
        return await start_game(services, caller, deal, state, private=private)
    except InContest as refusal:
        contest = refusal.contest
    return replace(await contest.enter(), notice=contest.notice)
