"""The Discord client: it hands every interaction to a command or to the router."""

import asyncio
import hashlib
import json
import logging
from functools import partial

import discord
from discord import app_commands

import winery.bot.features  # noqa: F401
from winery.bot.core import metrics
from winery.bot.core.admission import Admission
from winery.bot.core.reply import Reply, turn_away
from winery.bot.core.request import Answer, CommandTranslator, Handler, LanguageChoices, Request
from winery.bot.core.router import COMMANDS, route
from winery.bot.outbox import discord_internals, failures
from winery.bot.outbox.sender import Sender
from winery.engine.errors import Refusal
from winery.play.runtime.services import Services
from winery.play.runtime.startup import note_synced_commands, synced_commands
from winery.words import say, speaking, tr
from winery.words.languages import speak_in_this_task

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    attach_files=True,
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
)
"""The first is for pictures, and the others for posting unprompted, and only once."""


def _place(interaction: discord.Interaction[discord.Client]) -> int:
    """The server, whether or not the bot is in it, or else the DM or group DM."""
    return interaction.guild_id or interaction.channel_id or interaction.user.id


class _Tree(app_commands.CommandTree["Winery"]):
    async def interaction_check(self, interaction: discord.Interaction["Winery"]) -> bool:
        """Suggestions count against a player's limit too, and past it there are none."""
        if interaction.type is not discord.InteractionType.autocomplete:
            return True
        now = self.client.services.monotonic()
        if self.client.admission.why_not(interaction.user.id, _place(interaction), now):
            return False
        caller = Request(interaction, self.client.services).caller
        speak_in_this_task((await self.client.languages.of(caller, interaction.locale)).own)
        return True

    async def on_error(
        self, interaction: discord.Interaction["Winery"], error: app_commands.AppCommandError
    ) -> None:
        """Handlers catch their own errors, so this is a command or option that we do not have."""
        log.warning("A command could not be read: %s", error)

        async def refuse(_request: Request) -> Answer:
            raise Refusal(tr("That command has changed. Restart Discord, then try it again."))

        if interaction.type is discord.InteractionType.application_command:
            await self.client.answer(interaction, refuse)


class Winery(discord.AutoShardedClient):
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
        self.languages = LanguageChoices(services)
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
        for make_command in COMMANDS:
            group.add_command(make_command())
        self.tree.add_command(group)

    @property
    def invitation(self) -> str:
        link = partial(discord.utils.oauth_url, self.application_id or 0)
        text = f"Add it to a server:\n{link(permissions=PERMISSIONS)}"
        if self.tree.allowed_installs.user:
            own = link(scopes=["applications.commands"]) + "&integration_type=1"
            text += f"\nOr to your own account, to play anywhere:\n{own}"
        return text

    async def setup_hook(self) -> None:
        app = self.application
        if app and app.guild_integration_config and not app.user_integration_config:
            # Discord refuses commands for a kind of install that the portal has not enabled.
            self.tree.allowed_installs = app_commands.AppInstallationType(guild=True)
        await self.tree.set_translator(CommandTranslator())
        await self.sync_commands()

    async def on_shard_connect(self, shard_id: int) -> None:
        discord_internals.retry_failed_reconnections(self.shards[shard_id])

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await self.answer(interaction, route)

    async def answer(self, interaction: discord.Interaction, handler: Handler) -> None:
        request = Request(interaction, self.services)
        player, place, now = interaction.user.id, _place(interaction), self.services.monotonic()
        if reason := self.admission.why_not(player, place, now):
            if self.admission.should_send_busy_reply(player, now):
                with speaking(self.languages.last_known(request.caller, interaction.locale).own):
                    await turn_away(interaction, say(reason))
            return
        reply = Reply(request)
        with self.admission.answering(player, place), metrics.ANSWERS.time():
            if delay := self.admission.delay(player):
                await asyncio.sleep(delay)
            await reply.run(handler)
        await reply.follow_up()

    async def sync_commands(self) -> None:
        """Give Discord the commands if they have changed. A timer repeats it until that is done."""
        if self._commands_settled or self.sender.is_paused:
            return
        tree, translator = self.tree, CommandTranslator()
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
