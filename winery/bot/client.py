"""The Discord client, which admits each interaction and hands it on.

A press arrives at `Winery.on_interaction`, and a command at the callback that `_subcommand` makes.
Both go to `Winery.answer`, where a `Reply` runs the handler and sends the `Screen` that it returns.
`core/router.py` finds a press's handler from the button's id. discord.py's own dispatch is not used
for that, since it leaks a view for each edit and forgets open forms at a restart.
"""

import asyncio
import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from typing import Any

import discord
from discord import app_commands
from prometheus_client import Histogram

import winery.bot.features  # noqa: F401
from winery.bot.core.reply import Reply, turn_away
from winery.bot.core.request import Answer, BaseClient, Handler, Request, SlowWork
from winery.bot.core.router import COMMANDS, Command, enrolling, route
from winery.bot.outbox import discord_internals, failures
from winery.bot.outbox.sender import Sender
from winery.engine.errors import Refusal
from winery.play.runtime.services import Services
from winery.play.runtime.startup import note_synced_commands, synced_commands
from winery.token_bucket import TokenBucket
from winery.words import ENGLISH, Words, language_for, say, speak_in_this_task, speaking, tr

log = logging.getLogger(__name__)

_PERMISSIONS = discord.Permissions(
    attach_files=True,
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
)
"""The first is for pictures. The others are for posting unprompted, and never twice."""
_ANSWER_SECONDS = Histogram(
    "winery_answer_seconds",
    "From receiving an interaction to delivering its answer",
    buckets=(0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10),
)
MOST_IN_FLIGHT = 200
"""The most interactions under way in one server or DM. It is about a second's work.

All places together have twice as many, and none may hold more than are left free. So one whose
replies are stuck at Discord leaves room for the others.
"""
MOST_FOR_A_PLAYER = 6
"""More than the quickest player has under way at once, and a small share of the total."""
_SPACING = 0.2
"""Seconds. The longest delay plus `DEFER_AFTER` must stay well under Discord's three seconds."""


class Winery(BaseClient):
    def __init__(
        self, services: Services, shard_count: int = 1, shards: list[int] | None = None
    ) -> None:
        super().__init__(
            shard_count=shard_count,
            shard_ids=shards or list(range(shard_count)),
            intents=discord.Intents.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,  # A longer wait is raised, and left to the outbox.
        )
        self.services, self.admission = services, Admission()
        self.slow_work, self.chosen_languages = SlowWork(), {}
        self.sender = Sender(self, services, len(self.shard_ids or ()) / shard_count)
        self._commands_settled = False
        discord_internals.accept_partial_channels(self)
        discord_internals.survive_unreadable_events(self)
        self.tree = _Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        )
        group = app_commands.Group(
            name="winery", description=tr("Play Winery and Fortress solitaire")
        )
        for name, command in COMMANDS.items():
            group.add_command(_subcommand(name, command))
        self.tree.add_command(group)
        self.tree.add_command(app_commands.ContextMenu(name="Duel", callback=_duel_from_menu))

    @property
    def invitation(self) -> str:
        link = partial(discord.utils.oauth_url, self.application_id or 0)
        text = f"Add it to a server:\n{link(permissions=_PERMISSIONS)}"
        if self.tree.allowed_installs.user:
            own = link(scopes=["applications.commands"]) + "&integration_type=1"
            text += f"\nOr to your own account, to play anywhere:\n{own}"
        return text

    async def setup_hook(self) -> None:
        app = self.application
        if app and app.guild_integration_config and not app.user_integration_config:
            # Discord refuses commands for a kind of install that the portal has not enabled.
            self.tree.allowed_installs = app_commands.AppInstallationType(guild=True)
        await self.tree.set_translator(_Translator())
        await self.sync_commands()

    async def on_shard_connect(self, shard_id: int) -> None:
        discord_internals.retry_failed_reconnections(self.shards[shard_id])

    async def on_interaction(self, interaction: discord.Interaction["Winery"]) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await self.answer(interaction, route)

    async def answer(self, interaction: discord.Interaction["Winery"], handler: Handler) -> None:
        """Reply with what the handler returns, unless the interaction is over a limit."""
        request = Request(interaction)
        player, place, now = interaction.user.id, _place(interaction), self.services.monotonic()
        if reason := self.admission.why_not(player, place, now):
            if self.admission.should_send_busy_reply(player, now):
                with speaking(request.last_known_languages.own):
                    await turn_away(interaction, say(reason))
            return
        reply = Reply(request)
        with self.admission.answering(player, place), _ANSWER_SECONDS.time():
            if delay := self.admission.delay(player):
                await asyncio.sleep(delay)
            await reply.run(handler)
        await reply.follow_up()

    async def sync_commands(self) -> None:
        """Give Discord the commands if they have changed. A timer repeats it until that is done."""
        if self._commands_settled or self.sender.is_paused:
            return
        tree, translator = self.tree, _Translator()
        commands = [
            await one.get_translated_payload(tree, translator) for one in tree.get_commands()
        ]
        digest = hashlib.sha256(json.dumps([self.application_id, commands]).encode()).hexdigest()
        if await synced_commands(self.services) != digest:
            try:
                await self.tree.sync()
            except failures.UNDELIVERED as error:
                self.sender.pause_if_told(error)
                if failures.is_temporary(error):
                    log.warning("The commands will be sent again shortly: %s", error)
                    return
                log.error("Discord kept the commands it had, as it refused the new ones: %s", error)
            else:
                await note_synced_commands(self.services, digest)
                log.info("Commands synced")
        self._commands_settled = True


class Admission:
    """Limits the interactions under way, for a player, a place and everyone."""

    def __init__(self) -> None:
        self.in_flight = 0
        self.closing = False
        self._taps = TokenBucket(most=600, a_second=10)
        self._under_way = Counter[int]()
        self._in_place = Counter[int]()
        self._busy_replies = TokenBucket(most=10, a_second=1)

    def why_not(self, player: int, place: int, now: float) -> str | None:
        """Return the sentence that turns this interaction away, if any. `now` is monotonic."""
        if self.closing:
            return tr("I am restarting. Nothing was changed; try again in a few seconds.")
        if self._in_place[place] >= 2 * MOST_IN_FLIGHT - self.in_flight:
            return tr("I am very busy just now. Nothing was changed; please try again.")
        if self._taps.is_spent(player, now) or self._under_way[player] >= MOST_FOR_A_PLAYER:
            return tr("That is faster than anyone plays. Give me a moment, then carry on.")
        self._taps.spend(player, 1, now)
        return None

    def should_send_busy_reply(self, player: int, now: float) -> bool:
        """Whether to answer one who is turned away. A player who floods the bot seldom is."""
        if self._busy_replies.is_spent(player, now):
            return False
        self._busy_replies.spend(player, 1, now)
        return True

    def delay(self, player: int) -> float:
        """Return the seconds to hold back a player's third interaction at once, and any more."""
        return _SPACING * max(0, self._under_way[player] - 2)

    @contextmanager
    def answering(self, player: int, place: int) -> Iterator[None]:
        self.in_flight += 1
        self._under_way[player] += 1
        self._in_place[place] += 1
        try:
            yield
        finally:
            self.in_flight -= 1
            for counts, key in ((self._under_way, player), (self._in_place, place)):
                counts[key] -= 1
                if not counts[key]:
                    del counts[key]

    async def close(self, seconds: float) -> None:
        """Admit no more, and wait at most this long for those under way."""
        self.closing = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.in_flight:  # noqa: ASYNC110
                    await asyncio.sleep(0.02)


def _place(interaction: discord.Interaction[Winery]) -> int:
    """Return the id of the server, whether or not the bot is in it, or else of the DM."""
    return interaction.guild_id or interaction.channel_id or interaction.user.id


def _subcommand(name: str, command: Command) -> app_commands.Command[Any, ..., None]:
    @wraps(command.handler)  # discord.py reads the options from the handler.
    async def callback(interaction: discord.Interaction[Winery], **options: object) -> None:
        run = partial(command.handler, **options)
        await interaction.client.answer(interaction, enrolling(run) if command.enrols else run)

    return app_commands.Command(name=name, description=command.description, callback=callback)


async def _duel_from_menu(interaction: discord.Interaction[Winery], player: discord.User) -> None:
    handler = partial(COMMANDS["duel"].handler, player=player)
    await interaction.client.answer(interaction, enrolling(handler))


class _Translator(app_commands.Translator):
    """Translates descriptions and choices. Names are not marked, and so stay English."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = language_for(locale.value)
        if language == ENGLISH or not isinstance(string.message, Words):
            return None
        with speaking(language):
            return say(string.message)


class _Tree(app_commands.CommandTree[Winery]):
    async def interaction_check(self, interaction: discord.Interaction[Winery]) -> bool:
        """Count a request for suggestions against the player's limit. Past it there are none."""
        if interaction.type is not discord.InteractionType.autocomplete:
            return True
        now = self.client.services.monotonic()
        if self.client.admission.why_not(interaction.user.id, _place(interaction), now):
            return False
        speak_in_this_task((await Request(interaction).languages()).own)
        return True

    async def on_error(
        self, interaction: discord.Interaction[Winery], error: app_commands.AppCommandError
    ) -> None:
        """Refuse a command or option that we do not have. Handlers catch their own errors."""
        log.warning("A command could not be read: %s", error)

        async def refuse(_request: Request) -> Answer:
            raise Refusal(tr("That command has changed. Restart Discord, then try it again."))

        if interaction.type is discord.InteractionType.application_command:
            await self.client.answer(interaction, refuse)
