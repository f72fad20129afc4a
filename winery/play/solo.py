"""Starting a game of one's own."""

from winery.data.games import Game, Mode
from winery.data.values import Deal
from winery.engine.board_text import read_board
from winery.engine.errors import BadBoard
from winery.engine.rules import Rules
from winery.play.club import Caller, Club
from winery.play.daily.attempts import open_daily
from winery.play.daily.deals import live_day_of
from winery.play.dealing import choose_deal
from winery.play.policies import POLICIES
from winery.play.policy import Help, Seat
from winery.play.seats import find_seat, start_game, watch


async def new_game(
    club: Club,
    caller: Caller,
    rules: Rules,
    number: int | None = None,
    difficulty: str | None = None,
    private: bool | None = None,
) -> Seat:
    return await _start(club, caller, await choose_deal(club, rules, number, difficulty), private)


async def import_game(club: Club, caller: Caller, text: str, rules: Rules | None) -> Seat:
    cards = read_board(text, rules)
    if cards.is_won:
        raise BadBoard("Every card on that board is already home.")
    return await _start(club, caller, Deal(cards), None)


async def same_deal(club: Club, caller: Caller, game_id: int) -> Seat:
    """A new game with the cards of another, which may be someone else's."""
    game = _copyable(await watch(club, game_id))
    if game.day:
        return await open_daily(club, caller, game.rules, game.day)
    return await _start(
        club,
        caller,
        game.deal,
        game.private if game.owner_id == caller.id and game.mode is Mode.SOLO else None,
    )


async def cards_to_copy(club: Club, caller: Caller, game_id: int | None) -> Game:
    """The caller's game, if its cards may be taken elsewhere just now."""
    return _copyable(await find_seat(club, caller, game_id))


def _copyable(seat: Seat) -> Game:
    POLICIES[seat.game.mode].check_help(seat, Help.COPY)
    return seat.game


async def _start(club: Club, caller: Caller, deal: Deal, private: bool | None) -> Seat:
    """The cards of a live daily lead to the daily, so that it cannot be rehearsed or shown."""
    async with club.database.read() as connection:
        day = await live_day_of(club, connection, deal.cards)
    if day:
        return await open_daily(club, caller, deal.cards.rules, day)
    return await start_game(club, caller, deal, private=private)
