"""The real bot under simcord, and people to play it."""

import json
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

import simcord

from tests.person import Person
from tests.shown import Shown, check_callback, check_commands, check_message
from tests.timed import do_next_chore, run_game_clocks, run_minute_jobs, send_what_is_due
from winery.bot.client import Winery
from winery.data.game.games import load_game
from winery.data.modes.race import scheduled_without_cards
from winery.data.players.settings import load_player
from winery.data.storage.database import open_database
from winery.play.modes.race.cards import prepare_scheduled_races
from winery.play.runtime.services import Services


class Clock:
    def __init__(self):
        self.time = datetime(2026, 3, 2, 12, tzinfo=UTC)

    def __call__(self):
        return self.time


class Room(AsyncExitStack):
    def __init__(self, url, solver):
        super().__init__()
        self.url, self.solver, self.clock, self.random = url, solver, Clock(), Random(1)
        self._running, self.waited = AsyncExitStack(), 0.0

    async def __aenter__(self):
        await self.enter_async_context(self._running)
        self.env = await self.enter_async_context(
            simcord.run(await self._new_bot(), settle_timeout=60)
        )
        self.guild = self.env.create_guild()
        self.channel = self.guild.create_text_channel("cards")
        self.callback(self._check_what_was_sent)
        return self

    async def _new_bot(self):
        database = await self._running.enter_async_context(open_database(self.url))
        self.services = Services(
            database, self.solver, self.clock, self.random, monotonic=lambda: self.waited
        )
        return Winery(self.services)

    async def restart(self):
        """Nothing but the database carries over."""
        await self._running.aclose()
        await self.env.restart_bot(await self._new_bot())

    async def wait(self, **span):
        self.clock.time += timedelta(**span)
        self.waited += timedelta(**span).total_seconds()
        await self.env.advance_time(timedelta(**span).total_seconds())

    async def tick(self, shown=None, seconds=2):
        """Let time pass and the bot's timer run. Gives a message as it then stands."""
        await self.wait(seconds=seconds)
        with self.env.time_context():
            await run_game_clocks(self.services)
            if await self.find_race_cards():
                await run_game_clocks(self.services)
            await send_what_is_due(self.env.bot)
        return shown and self.see(shown.handle)

    async def find_race_cards(self):
        """Do the background work that scheduled races wait for. Gives those races."""
        await prepare_scheduled_races(self.services)
        async with self.services.database.read() as connection:
            waiting = await scheduled_without_cards(connection)
        for _ in waiting:
            await self.chore()
        return waiting

    async def recaps(self):
        """Post what is due, and give every recap in the channel."""
        with self.env.time_context():
            await run_minute_jobs(self.services)
            await send_what_is_due(self.env.bot)
        shown = [self.see_stored(message) for message in self.channel.history()]
        return [
            message
            for message in shown
            if message.text.startswith("## 🍷") and "Today · " in message.text
        ]

    def see_stored(self, message):
        stored = self.env.backend.get_message(message.channel.id, message.id)
        return self.see(simcord.ResponseMessage(self.env, stored))

    async def chore(self):
        """Background work runs only when a test asks for it."""
        await do_next_chore(self.services)

    def join(self, name, channel=None, **member):
        actor = self.guild.add_member(self.env.create_user(name), **member)
        return RoomPerson(self, actor, channel or self.channel)

    def see(self, message):
        stored = self.env.backend.get_message(message.channel_id, message.id)
        files = {a["filename"]: self.env.backend.cdn.get(a["url"]) for a in stored.attachments}
        assert len(files) == len(stored.attachments)
        return Shown(
            message.id, message.components, message.ephemeral, files, message, stored.content or ""
        )

    def _check_what_was_sent(self):
        for request in self.env.http_requests:
            body = request.json
            if request.path.endswith("/commands"):
                check_commands(body)
            elif body and "recipient_id" not in body:
                listed = (body.get("data") or body).get("attachments", ())
                files = {attachment["filename"]: b"" for attachment in listed}
                (check_callback if "type" in body else check_message)(body, files)


@dataclass
class RoomPerson(Person):
    room: Room
    actor: object
    channel: object
    """None in a DM."""

    @property
    def id(self):
        return self.actor.id

    def _answer(self, result):
        """The message that came back, or the form that opened."""
        assert result.acknowledged
        if result.modal:
            return result
        return self.room.see((result.followups or [result.response])[-1])

    async def slash(self, command, **options):
        place = [self.channel] if self.channel else []
        return self._answer(await self.actor.slash(*place, f"winery {command}", **options))

    async def click(self, shown, custom_id):
        return self._answer(await self.actor.click(shown.handle, custom_id=custom_id))

    async def vote(self, shown, label):
        """A press that may be acknowledged in silence."""
        result = await self.actor.click(shown.handle, custom_id=shown.button(label)["custom_id"])
        assert (result.acknowledged, result.followups) == (True, [])

    async def select(self, shown, custom_id, *values):
        return self._answer(await self.actor.select(shown.handle, [*values], custom_id=custom_id))

    async def submit(self, form, text):
        return self._answer(await self.actor.submit_modal(form, {"text": text}))

    async def par_line(self):
        """The shortest known win of the game last touched."""
        async with self.room.services.database.read() as connection:
            game = await load_game(connection, (await load_player(connection, self.id)).game_id)
        return json.loads(game.state).get("answer") or game.rating.line

    async def play_par(self):
        """Win that game by typing its shortest known win."""
        return await self.slash("move", moves=await self.par_line())

    def elsewhere(self):
        """The same person in another server."""
        guild = self.room.env.create_guild("Elsewhere")
        return RoomPerson(
            self.room, guild.add_member(self.actor.user), guild.create_text_channel("x")
        )

    async def suggestions(self, typed):
        return await self.actor.autocomplete(self.channel, "winery move", "moves", typed)
