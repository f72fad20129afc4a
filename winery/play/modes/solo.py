"""A game of one's own."""

from dataclasses import replace
from datetime import date

from winery.data.playing.games import Game, GameSummary, ModeName, Status, game_summaries
from winery.data.records import GENTLE, Deal
from winery.data.storage.database import Connection
from winery.engine.errors import BadBoard
from winery.engine.notation.board_text import read_board
from winery.engine.rules import Rules
from winery.play.game.actions import Ability
from winery.play.game.advice import seat_to_show
from winery.play.game.creating import start_game
from winery.play.game.dealing import GRADES, choose_deal, has_gentle
from winery.play.game.fair_play import InContest
from winery.play.game.seats import spectators_seat
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Mode, Seat
from winery.play.players.stats import own_game_summaries
from winery.play.runtime.club import Caller, Club
from winery.solver.answers import Difficulty

_RECENT_GAMES = 50
"""How many of a player's latest games are used to choose their difficulty."""
_WINS_TO_STEP_UP = 3


class SoloMode(Mode[str | None]):
    """Its context is the grade to offer next, after a win that shows the player is ready for it."""

    async def observe(self, connection: Connection, seat: Seat) -> Seat[str | None]:
        game = seat.game
        grade = game.rating.difficulty if game.rating else None
        if game.status is not Status.WON or game.is_imported or grade not in GRADES[:-1]:
            return seat
        assert grade
        played = await own_game_summaries(connection, game.owner_id, _RECENT_GAMES)
        wins = [
            one for one in _wins(played) if (one.rules, one.difficulty) == (game.rules.id, grade)
        ]
        unaided = sum(not one.assisted for one in wins)
        ready = unaided or len(wins) > 1 if grade == GENTLE else unaided >= _WINS_TO_STEP_UP
        return replace(seat, context=GRADES[GRADES.index(grade) + 1] if ready else None)

    async def stats(self, connection: Connection, player_id: int, today: date) -> list[Status]:
        """The outcomes of imported boards, counted separately since one may be nearly won."""
        summaries = await game_summaries(connection, player_id, [ModeName.SOLO])
        return [one.status for one in summaries if one.imported]


MODE = SoloMode()


async def new_game(
    club: Club,
    caller: Caller,
    rules: Rules,
    number: int | None = None,
    difficulty: str | None = None,
    private: bool | None = None,
) -> Seat:
    """Someone who has yet to win, and asks for nothing else, gets a gentle deal in private."""
    if number is None and difficulty is None:
        difficulty, is_newcomer = await usual_grade(club, caller, rules)
        private = True if private is None and is_newcomer else private
    deal = await choose_deal(club, rules, number, difficulty, caller.id)
    return await _start(club, caller, deal, private)


async def usual_grade(club: Club, caller: Caller, rules: Rules) -> tuple[str | None, bool]:
    """The difficulty for a player who names none, and whether they have yet to win."""
    async with club.database.read() as connection:
        played = await own_game_summaries(connection, caller.id, _RECENT_GAMES)
    wins = _wins(played)
    if any(one.difficulty != GENTLE for one in wins):
        return None, False
    stepped_up = wins and played[-1].difficulty != GENTLE
    return GENTLE if has_gentle(rules) and not stepped_up else Difficulty.EASY, not wins


def _wins(played: list[GameSummary]) -> list[GameSummary]:
    return [one for one in played if one.status is Status.WON and not one.imported]


async def import_game(club: Club, caller: Caller, text: str, rules: Rules | None) -> Seat:
    cards = read_board(text, rules)
    if cards.is_won:
        raise BadBoard("Every card on that board is already home.")
    return await _start(club, caller, Deal(cards))


async def same_deal(club: Club, caller: Caller, game_id: int) -> Seat:
    """A new game with the cards of another, which may be someone else's."""
    seat = await spectators_seat(club, game_id)
    allowed(seat).require(Ability.SAME_DEAL)
    game = seat.game
    return await _start(club, caller, game.deal, privacy_after(game, caller))


def privacy_after(game: Game, caller: Caller) -> bool | None:
    """`private` for a game started from this one. A player's own game passes its value on."""
    return game.private if game.owner_id == caller.id and not traits_of(game).shared else None


async def cards_to_copy(club: Club, caller: Caller, game_id: int | None) -> Game:
    """The caller's game, if its cards and moves may be taken elsewhere just now."""
    return (await seat_to_show(club, caller, game_id, Ability.COPY)).game


async def _start(club: Club, caller: Caller, deal: Deal, private: bool | None = None) -> Seat:
    """Start a solo game or, if these are a contest's cards, open the player's entry in it."""
    try:
        return await start_game(club, caller, deal, private=private)
    except InContest as refusal:
        contest = refusal.contest
    return replace(await contest.enter(), notice=f"Those cards are {contest.name}.")
