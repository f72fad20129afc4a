"""Starting a game of one's own."""

from winery.data.games import load_game
from winery.data.values import Deal
from winery.engine.board_text import read_board
from winery.engine.errors import BadBoard
from winery.engine.rules import Rules
from winery.play.club import Caller, Club
from winery.play.dealing import choose_deal
from winery.play.seats import NoGame, Seat, start_game


async def new_game(
    club: Club,
    caller: Caller,
    rules: Rules,
    number: int | None = None,
    difficulty: str | None = None,
    private: bool | None = None,
) -> Seat:
    deal = await choose_deal(club, rules, number, difficulty)
    return await start_game(club, caller, deal, private)


async def import_game(club: Club, caller: Caller, text: str, rules: Rules | None) -> Seat:
    cards = read_board(text, rules)
    if cards.is_won:
        raise BadBoard("Every card on that board is already home.")
    return await start_game(club, caller, Deal(cards))


async def same_deal(club: Club, caller: Caller, game_id: int) -> Seat:
    """A new game with the cards of another, which may be someone else's."""
    async with club.database.read() as connection:
        game = await load_game(connection, game_id)
    if game is None:
        raise NoGame("That game is no longer stored.")
    private = game.private if game.owner_id == caller.id else None
    return await start_game(club, caller, game.deal, private)
