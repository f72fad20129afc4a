"""Answering an interaction: in time, once, and in text if a picture will not go."""

import asyncio
import logging
from dataclasses import replace

import aiohttp
import discord

from winery.bot.boundary import explain
from winery.bot.call import Call, Handler
from winery.bot.screen import Message, Screen, Where, build

log = logging.getLogger(__name__)

PATIENCE = 1.5
"""Seconds before a slow answer is deferred. Discord allows three, the round trip included."""

_ALREADY_ACKNOWLEDGED = 40060
_UNKNOWN_MESSAGE = 10008
_TOKEN_SPENT = (10015, 10062, 50027)
_CANNOT_ATTACH = (50001, 50013, 40005, 50045)


async def answer(call: Call, handler: Handler) -> None:
    await _Reply(call).run(handler)


def may_attach(interaction: discord.Interaction) -> bool:
    """Only a hint: Discord has the last word when the file is sent."""
    return interaction.guild_id is None or interaction.app_permissions.attach_files


class _Reply:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.interaction = call.interaction
        self.screen: Screen | None = None
        self.acknowledged = False
        self.placeholder: Where | None = None
        """Who sees the "thinking…" message that a deferral left, if it left one."""

    async def run(self, handler: Handler) -> None:
        work = asyncio.create_task(self._prepare(handler))
        await asyncio.wait([work], timeout=PATIENCE)
        try:
            if not work.done():
                await self._defer()
            await self._deliver(await work)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            # Whatever the handler did is saved, and the next tap or /winery show will show it.
            status, code = getattr(error, "status", 500), getattr(error, "code", 0)
            our_fault = status == 400 and code not in _TOKEN_SPENT
            level = logging.ERROR if our_fault else logging.WARNING
            log.log(level, "A reply was not delivered: %s", str(error) or repr(error))
            await work

    async def _prepare(self, handler: Handler) -> Message | discord.ui.Modal:
        try:
            result = await handler(self.call)
        except Exception as error:
            result = explain(self.call, error)
        if isinstance(result, discord.ui.Modal):
            return result
        self.screen = result
        try:
            return await build(result, attach=may_attach(self.interaction))
        except Exception:
            log.exception("A picture could not be drawn")
            return await build(result, attach=False)

    async def _defer(self) -> None:
        if self.interaction.message:
            await self.interaction.response.defer()
        else:
            # Visibility is fixed from here on, so an answer not yet known is kept private.
            public = self.screen is not None and self.screen.where is Where.PUBLIC
            await self.interaction.response.defer(ephemeral=not public, thinking=True)
            self.placeholder = Where.PUBLIC if public else Where.PRIVATE
        self.acknowledged = True

    async def _deliver(self, message: Message | discord.ui.Modal) -> None:
        if isinstance(message, discord.ui.Modal):
            if not self.acknowledged:
                message.stop()
                await self.interaction.response.send_modal(message)
                return
            self.screen = Screen(["I was too busy to open the form in time. Please try again."])
            message = await build(self.screen, attach=False)
        assert self.screen
        try:
            await self._send(message, self.screen.where)
        except discord.HTTPException as error:
            attach = bool(message.files)
            if error.code == _ALREADY_ACKNOWLEDGED and not self.acknowledged:
                log.warning("Answered twice: is another process running with this token?")
                self.acknowledged = True
                self.placeholder = None if self.interaction.message else self.screen.where
            elif error.code == _UNKNOWN_MESSAGE and self.screen.where is Where.HERE:
                self.screen = replace(self.screen, where=Where.PRIVATE)
            elif attach and (error.code in _CANNOT_ATTACH or error.status == 413):
                attach = False
            else:
                raise
            await self._deliver(await build(self.screen, attach=attach))

    async def _send(self, message: Message, where: Where) -> None:
        interaction, view, files = self.interaction, message.view, message.files
        in_place = where is Where.HERE and interaction.message is not None
        private = where is not Where.PUBLIC
        if self.acknowledged and (in_place or self.placeholder):
            await interaction.edit_original_response(view=view, attachments=files)
        elif self.acknowledged:
            await interaction.followup.send(view=view, files=files, ephemeral=private)
        elif in_place:
            await interaction.response.edit_message(view=view, attachments=files)
        else:
            await interaction.response.send_message(view=view, files=files, ephemeral=private)
