"""Losing a game in the room, and waiting for it to come back as a puzzle."""

from tests.players import losing_game
from winery.play.modes.puzzle.second_chance import look_for_second_chances


async def lose_a_game(person, *, give_up=True):
    """Gives the game before the move that lost it, that move, and the last message."""
    before, slip, after = losing_game()
    await person.slash("new", game="fortress", deal=3)
    shown = await person.slash("move", moves=" ".join(turn[0].code for turn in after.turns))
    if give_up:
        shown = await person.press(shown, "More", "Give up", "Give up")
    return before, slip, shown


async def wait_for_second_chances(room, **span):
    """It does no other background work."""
    await room.wait(**span)
    waiting = room.services.background._waiting
    await look_for_second_chances(room.services)
    while "second chances" in waiting:
        waiting.move_to_end("second chances", last=False)
        await room.chore()
