"""Finding second chances in the background."""

from datetime import timedelta
from functools import partial

from winery.data.playing.games import load_game
from winery.data.playing.second_chances import games_to_search, save_search
from winery.data.records import LosingChoice
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.play.calendar.days import last_closed_everywhere
from winery.play.modes import modes_with
from winery.play.runtime.club import Club, first_id_at
from winery.play.runtime.timed_jobs import every

AFTER_GIVING_UP = timedelta(hours=1)
AFTER_LEAVING = timedelta(days=1)
MOST_WAITING = 3
"""For one player. Their other games are not searched until they have tried one."""
_OLDEST_GAME = timedelta(days=7)
_SEARCHES_AT_A_TIME = 20


@every(600)
async def look_for_second_chances(club: Club) -> None:
    now = club.now()
    async with club.database.read() as connection:
        game_ids = await games_to_search(
            connection,
            modes_with(shared=False, whole_game=True),
            first_id=first_id_at(now - _OLDEST_GAME),
            given_up_before=now - AFTER_GIVING_UP,
            left_before=now - AFTER_LEAVING,
            last_day=last_closed_everywhere(now),
            most_waiting=MOST_WAITING,
            limit=_SEARCHES_AT_A_TIME,
        )
    _queue(club, game_ids)


def _queue(club: Club, game_ids: list[int]) -> None:
    """Only one search waits at a time, and it joins the back of the queue."""
    if game_ids:
        club.background.add("second chances", partial(_search_first, club, game_ids))


async def _search_first(club: Club, game_ids: list[int]) -> None:
    try:
        await _search(club, game_ids[0])
    finally:
        _queue(club, game_ids[1:])


async def _search(club: Club, game_id: int) -> None:
    async with club.database.read() as connection:
        if (game := await load_game(connection, game_id)) is None:
            return
    finding = None
    if fork := await club.solver.find_fork(game.history):
        board, losing = write_board(fork.position), write_moves(fork.losing)
        finding = LosingChoice(board, fork.played.code, fork.answer.code, losing)
    async with club.database.write() as connection:
        if await load_game(connection, game_id):  # Its owner may have erased their data meanwhile.
            await save_search(connection, game, finding)
