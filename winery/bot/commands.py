"""The slash commands as Discord is told of them, each with a callback to `BaseClient.answer`."""

import hashlib
import json
import logging
from functools import partial, wraps
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, AppInstallationType

from winery.bot.core.request import Answer, BaseClient, Request
from winery.bot.core.router import COMMANDS, Command, enrolling
from winery.bot.outbox import failures
from winery.bot.outbox.sender import Sender
from winery.engine.errors import Refusal
from winery.play.runtime.startup import note_synced_commands, synced_commands
from winery.words import ENGLISH, Words, language_for, say, speak_in_this_task, speaking, tr

log = logging.getLogger(__name__)

_Interaction = discord.Interaction[BaseClient]


class Commands(app_commands.CommandTree[BaseClient]):
    def __init__(self, client: BaseClient, sender: Sender) -> None:
        super().__init__(
            client,
            allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=True),
            allowed_installs=AppInstallationType(guild=True, user=True),
        )
        self._sender, self.is_settled = sender, False
        description = tr("Play Winery and Fortress solitaire")
        group = app_commands.Group(name="winery", description=description)
        for name, command in COMMANDS.items():
            group.add_command(_subcommand(name, command))
        self.add_command(group)
        self.add_command(app_commands.ContextMenu(name="Duel", callback=_duel_from_menu))

    async def set_up(self) -> None:
        app = self.client.application
        if app and app.guild_integration_config and not app.user_integration_config:
            # Discord refuses commands for a kind of install that the portal has not enabled.
            self.allowed_installs = AppInstallationType(guild=True)
        await self.set_translator(_Translator())
        await self.sync_if_changed()

    async def sync_if_changed(self) -> None:
        """Give Discord the commands if they have changed. A timer repeats it until that is done."""
        if self.is_settled or self._sender.is_paused:
            return
        commands = [
            await one.get_translated_payload(self, _Translator()) for one in self.get_commands()
        ]
        listed = json.dumps([self.client.application_id, commands])
        digest, services = hashlib.sha256(listed.encode()).hexdigest(), self.client.services
        if await synced_commands(services) != digest:
            try:
                await self.sync()
            except failures.UNDELIVERED as error:
                self._sender.pause_if_told(error)
                if failures.is_temporary(error):
                    log.warning("The commands will be sent again shortly: %s", error)
                    return
                log.error("Discord kept the commands it had, as it refused the new ones: %s", error)
            else:
                await note_synced_commands(services, digest)
                log.info("Commands synced")
        self.is_settled = True

    async def interaction_check(self, interaction: _Interaction) -> bool:
        """Count a request for suggestions against the player's limit. Past it there are none."""
        if interaction.type is not discord.InteractionType.autocomplete:
            return True
        if self.client.why_not(interaction):
            return False
        speak_in_this_task((await Request(interaction).languages()).own)
        return True

    async def on_error(self, interaction: _Interaction, error: Exception) -> None:
        """Refuse a command or option that we do not have. Handlers catch their own errors."""
        log.warning("A command could not be read: %s", error)

        async def refuse(_request: Request) -> Answer:
            raise Refusal(tr("That command has changed. Restart Discord, then try it again."))

        if interaction.type is discord.InteractionType.application_command:
            await self.client.answer(interaction, refuse)


def _subcommand(name: str, command: Command) -> app_commands.Command[Any, ..., None]:
    @wraps(command.handler)  # discord.py reads the options from the handler.
    async def callback(interaction: _Interaction, **options: object) -> None:
        run = partial(command.handler, **options)
        await interaction.client.answer(interaction, enrolling(run) if command.enrols else run)

    return app_commands.Command(name=name, description=command.description, callback=callback)


async def _duel_from_menu(interaction: _Interaction, player: discord.User) -> None:
    handler = partial(COMMANDS["duel"].handler, player=player)
    await interaction.client.answer(interaction, enrolling(handler))


class _Translator(app_commands.Translator):
    """Translates descriptions and choices. Names are not marked, and so stay English."""

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, _context: object
    ) -> str | None:
        language = language_for(locale.value)
        if language == ENGLISH or not isinstance(string.message, Words):
            return None
        with speaking(language):
            return say(string.message)
