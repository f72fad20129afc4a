"""What random play seldom gets to, set going so that the monkey can meddle with it."""

from tests.known import winning_line
from tests.losing import lose_a_game, wait_for_second_chances
from tests.room import RoomPerson


async def head_start(room, players):
    one, two, three = (RoomPerson(room, player, room.channel) for player in players)
    await lose_a_game(two)
    await wait_for_second_chances(room, hours=1)
    await two.slash("puzzle", kind="second-chance")
    await one.slash("puzzle", kind="sprint")

    await three.press(await three.slash("new", game="fortress"), "More", "Give up", "Give up")
    await three.slash("puzzle")
    await three.play_par()

    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    await two.press(await one.press(won, "Challenge"), "Beat it")

    await three.slash("coop", deal=1, vote=True)

    lobby = await one.slash("race")
    await one.choose(await one.press(lobby, "More"), "Sprint")
    await three.press(lobby, "Join")
    await one.press(lobby, "Start")
    await room.tick(seconds=6)
