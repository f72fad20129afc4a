"""Playing dailies in tests. They are Fortress, whose deals the solver prepares in a blink."""

from winery.data.modes.daily import FORTRESS_DAILY
from winery.play.calendar.days import day_of
from winery.play.modes.daily.deals import daily_deal


async def todays_deal(room):
    return await daily_deal(room.services, FORTRESS_DAILY, day_of(room.clock()))


async def begin(person):
    """The opened board, and the line that wins it at par."""
    board = await person.slash("daily", game="fortress")
    return board, (await todays_deal(person.room)).rating.line


async def win(person, undos=0):
    _, line = await begin(person)
    for _ in range(undos):
        await person.slash("move", moves=line.split()[0])
        await person.slash("undo")
    return await person.slash("move", moves=line)


async def win_gentle(person):
    await person.slash("daily", game="gentle")
    return await person.play_par()
