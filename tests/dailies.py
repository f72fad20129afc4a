"""Playing dailies in tests. They are Fortress, whose deals the solver prepares in a blink."""

from winery.data.modes.daily import FORTRESS_DAILY
from winery.engine.moves import HOME, Move
from winery.engine.notation.move_text import read_printed_moves, write_moves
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


async def longer_line(room, extra):
    """Today's par, with an even number of moves wasted by taking a card there and back."""
    deal = await todays_deal(room)
    line = read_printed_moves(deal.rating.line)
    for at in range(len(line)):
        position = deal.cards.after(line[:at])
        for there in (move for move in position.legal_moves() if move.to != HOME):
            back = Move(there.card, position.place_of(there.card))
            if back in position.play(there).legal_moves():
                return write_moves([*line[:at], *[there, back] * (extra // 2), *line[at:]])
    raise AssertionError("No move can be taken back.")


async def win_over_par(person, extra=6):
    await begin(person)
    return await person.slash("move", moves=await longer_line(person.room, extra))


async def win_gentle(person):
    await person.slash("daily", game="gentle")
    return await person.play_par()
