"""What a second press on the same spot would cost, found by making it in a copy of the database.

It is the same id again, if the screen had not changed yet, or else whatever has come to lie there.
"""

import asyncio
import sqlite3
from contextlib import closing, suppress
from copy import copy
from dataclasses import replace
from random import Random

from tests.shown import BUTTON, read
from winery.bot.core.request import Request, SlowWork
from winery.bot.core.router import route
from winery.bot.display.controls import spans
from winery.data.storage.database import connect, sqlite_path
from winery.engine.errors import Refusal
from winery.play.runtime.services import BackgroundQueue

ROW, SECTION = 1, 9
STAKES = {
    "a game is given up, skipped or erased": "SELECT id FROM games WHERE status != 'given-up'",
    "a game is helped": "SELECT id FROM games WHERE NOT assisted",
    "a lobby is started or cancelled": "SELECT id FROM races WHERE stage = 'lobby'",
    "a player leaves": "SELECT event_id, player_id FROM entrants",
    "a player is erased": "SELECT id FROM players",
    "a result is made final": "SELECT game_id FROM results WHERE improvable",
    "a sprint is replaced": """SELECT max(id) FROM games WHERE mode = 'solo_sprint'
        AND json_extract(state, '$.index') = 0 GROUP BY owner_id""",
    "a player is excluded": "SELECT id FROM players EXCEPT SELECT player_id FROM exclusions",
    "a result is voided": """SELECT player_id, daily, day FROM results
        EXCEPT SELECT player_id, daily, day FROM voided""",
}
"""Each is lost if a row goes missing from what its query gives."""


def buttons_by_spot(shown):
    """Each button, with its row from the top, its row from the bottom, and its edges."""
    rows = [part for part in shown.components if part["type"] in (ROW, SECTION)]
    for top, row in enumerate(rows):
        if row["type"] == SECTION:
            yield row["accessory"], (top, len(rows) - top, 150, 300)  # It is at the right.
        elif row["components"][0]["type"] == BUTTON:
            edges = spans([button.get("label", "") for button in row["components"]])
            for button, span in zip(row["components"], edges, strict=True):
                yield button, (top, len(rows) - top, *span)


def under(before, custom_id, after):
    """The buttons of `after` that can be pressed where this one of `before` was."""
    return [
        button
        for pressed, (top, bottom, left, right) in buttons_by_spot(before)
        if pressed.get("custom_id") == custom_id
        for button, spot in buttons_by_spot(after)
        if (top == spot[0] or bottom == spot[1]) and left < spot[3] and spot[2] < right
        if "custom_id" in button and not button.get("disabled")
    ]


def stakes(connection):
    return {name: set(connection.execute(query)) for name, query in STAKES.items()}


async def cost_of(room, interaction, data):
    """The names of the stakes that this interaction loses, sent with other data."""
    path = sqlite_path(room.url)
    scratch = path.with_suffix(".trial")
    with closing(sqlite3.connect(path)) as real, closing(sqlite3.connect(scratch)) as trial:
        real.backup(trial)
        before = stakes(trial)
        if not hasattr(room, "trial"):
            room.trial = await room.enter_async_context(connect(f"sqlite:///{scratch}"))
        request = Request(interaction)
        request._data, request._client = data, copy(interaction.client)
        request._client.slow_work, request._client.chosen_languages = SlowWork(), {}
        request.services = replace(
            room.services, database=room.trial, random=Random(0), background=BackgroundQueue()
        )
        with suppress(Refusal):
            await asyncio.create_task(route(request))  # A handler may set its task's language.
        return [name for name, left in stakes(trial).items() if before[name] - left]


async def faults_of_second_press(room, interaction, before, answers):
    """`interaction` was a press on the message `before`, and `answers` are what it drew."""
    custom_id = interaction.data["custom_id"]
    presses = {"the same again": interaction.data}
    for button in (one for after in answers for one in under(before, custom_id, after)):
        presses[f"{read(button)} ({button['custom_id']})"] = {"custom_id": button["custom_id"]}
    return [
        (f"a second press: {lost}", f"{what}, after {before.rows} gave {[a.rows for a in answers]}")
        for what, data in presses.items()
        for lost in await cost_of(room, interaction, data)
    ]


async def press_and_try_twice(room, shown, press):
    """Await a press on `shown`. Gives its result, and the faults of pressing there again."""
    bot, made = room.env.bot, []

    async def answer(interaction, handler):
        made.append(interaction)
        await type(bot).answer(bot, interaction, handler)

    bot.answer = answer
    try:
        result = await press
    finally:
        del bot.answer
    if result.modal or not sqlite_path(room.url):
        return result, []
    answers = [room.see(one) for one in (result.response, *result.followups) if one]
    return result, await faults_of_second_press(room, made[0], shown, answers)
