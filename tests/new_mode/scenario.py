"""Plays the added mode, and prints what it saw. It runs on a copy of the package."""

import asyncio
import json

from tests.known import winning_line
from tests.room import Room
from winery.data.modes.daily import FORTRESS_DAILY, save_daily_once
from winery.data.records import Deal, Rating
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS
from winery.play.players.fingerprints import has_fingerprint


async def play(room):
    one, seen = room.join("one"), {}
    first_move = winning_line("fortress", 3).split()[0]

    async def download():
        return json.loads((await one.slash("mydata")).files["winery-data.json"])

    await one.slash("allowance", deal=3)
    for _ in range(2):
        board = await one.slash("move", moves=first_move)
        undone = await one.slash("undo")
    seen["refusal"], seen["can undo"] = undone.text, "Undo" in board.enabled
    await one.press(board, "Borrow")
    await room.restart()
    heading, _, seen["after a restart"], _ = (await one.slash("show")).text.splitlines()
    seen["heading"] = heading
    seen["stats"] = (await one.slash("stats")).text.splitlines()[1:4]
    data = await download()
    seen["download"] = [data["games"][0]["state"], data["undos_borrowed"]]
    async with room.services.database.write() as connection:
        cards = Deal(deal(FORTRESS, 6), None, Rating("winnable"))
        await save_daily_once(connection, FORTRESS_DAILY, room.clock().date(), cards)
    seen["the daily's cards"] = (await one.slash("allowance", deal=6)).text
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    seen["erased"] = {name: rows for name, rows in (await download()).items() if rows}
    async with room.services.database.write() as connection:
        seen["mark"] = await has_fingerprint(connection, "has borrowed", one.id)
    return seen


async def main():
    async with Room("sqlite:///winery.db", None) as room:
        print(json.dumps(await play(room)))


if __name__ == "__main__":
    asyncio.run(main())
