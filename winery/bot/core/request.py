"""One interaction, as a handler sees it."""

import re
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

import discord
from discord import app_commands

from winery.bot.core.admission import Admission
from winery.bot.display.controls import Control, UnknownControl
from winery.bot.display.screen import Screen, SilentAnswer
from winery.bot.outbox import discord_internals
from winery.engine.errors import Refusal
from winery.play.players.settings import Chosen, chosen_languages, note_seen_language
from winery.play.runtime.services import Caller, NotSaved, Services
from winery.words import ENGLISH, Words, say, speaking
from winery.words.languages import language_for

_KEPT_SECONDS = 60
"""Choices are read this often, so that a tap needs no query for them."""
_MOST_KEPT = 10_000


class Languages(NamedTuple):
    own: str
    shared: str


class LanguageChoices:
    """What players and servers have chosen. Another process's change shows within a minute."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._kept: dict[tuple[int, int | None], tuple[float, Chosen]] = {}

    async def of(self, caller: Caller, locale: discord.Locale) -> Languages:
        key, now = (caller.id, caller.server_id), self._services.monotonic()
        if key not in self._kept or self._kept[key][0] < now:
            if len(self._kept) >= _MOST_KEPT:
                self.forget()
            chosen = await chosen_languages(self._services, caller)
            self._kept[key] = now + _KEPT_SECONDS, chosen
        return self.last_known(caller, locale)

    def last_known(self, caller: Caller, locale: discord.Locale) -> Languages:
        """It reads nothing, so it serves when the bot is too busy to."""
        chosen = self._chosen(caller)
        own = language_for(chosen.own or locale.value)
        return Languages(own, language_for(chosen.server) if caller.server_id else own)

    async def note_seen(self, caller: Caller, locale: discord.Locale) -> None:
        """After an answer, which may have been the first to store this player."""
        language = language_for(locale.value)
        if language != (self._chosen(caller).seen or ENGLISH):
            with suppress(NotSaved):
                await note_seen_language(self._services, caller.id, language)
            self._kept.pop((caller.id, caller.server_id), None)

    def forget(self) -> None:
        self._kept.clear()

    def _chosen(self, caller: Caller) -> Chosen:
        return self._kept.get((caller.id, caller.server_id), (0, Chosen(None, None, None)))[1]


class CommandTranslator(app_commands.Translator):
    """Descriptions and choices are translated. Names are not marked, and so stay English."""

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


@dataclass(frozen=True)
class Request:
    interaction: discord.Interaction[Any]
    services: Services

    @cached_property
    def caller(self) -> Caller:
        """Whoever pressed, which under a user install need not be whoever installed."""
        interaction, user = self.interaction, self.interaction.user
        return Caller(
            user.id,
            user.display_name,
            interaction.guild_id,
            account_name=user.global_name or user.name,
            channel_id=interaction.channel_id,
            moderator=interaction.permissions.manage_messages
            or interaction.permissions.manage_guild,
        )

    @property
    def on_private_message(self) -> bool:
        message = self.interaction.message
        return bool(message and message.flags.ephemeral)

    @property
    def bot_is_present(self) -> bool:
        """False under a user install alone, where all the bot has is the interaction's token."""
        return not discord_internals.is_user_install_alone(self.interaction)

    @property
    def may_attach(self) -> bool:
        """False only where Attach Files is withheld on purpose.

        Discord also drops that permission wherever the bot itself may not write, and there a reply
        may carry a file all the same. It has the last word when the file is sent.
        """
        allowed = self.interaction.app_permissions
        in_thread = isinstance(self.interaction.channel, discord.Thread)
        sends = allowed.send_messages_in_threads if in_thread else allowed.send_messages
        writes = allowed.view_channel and sends
        return self.interaction.guild_id is None or allowed.attach_files or not writes

    async def languages(self) -> Languages:
        return await self._language_choices.of(self.caller, self.interaction.locale)

    @property
    def last_known_languages(self) -> Languages:
        return self._language_choices.last_known(self.caller, self.interaction.locale)

    async def languages_after_a_choice(self) -> Languages:
        """For a handler that has just stored a player's or a server's language."""
        self._language_choices.forget()
        return await self.languages()

    async def note_seen_language(self) -> None:
        await self._language_choices.note_seen(self.caller, self.interaction.locale)

    @property
    def _language_choices(self) -> LanguageChoices:
        return cast(LanguageChoices, self.interaction.client.languages)

    def slow_work(self) -> AbstractContextManager[None]:
        """Refuses a caller who has had their share of it."""
        admission: Admission = self.interaction.client.admission
        return admission.slow_work(self.interaction.user.id, self.services.monotonic())

    def resolved(self, kind: str) -> dict[str, Any]:
        """What Discord says of the one picked in a menu of `channels` or `roles`."""
        if found := self._data.get("resolved", {}).get(kind, {}).get(self.chosen):
            return dict(found)
        raise UnknownControl

    def managed_server(self, *, in_a_dm: str, not_allowed: str) -> int:
        """Checked on every use, since a role can be taken away while a screen is open."""
        if self.interaction.guild_id is None:
            raise Refusal(in_a_dm)
        if not self.interaction.permissions.manage_guild:
            raise Refusal(not_allowed)
        return self.interaction.guild_id

    @cached_property
    def control(self) -> Control:
        return Control.read(self._data.get("custom_id", ""))

    @property
    def game_id(self) -> int | None:
        """The game a control belongs to. None, for a command, means the one last touched."""
        return self.control.game or None if "custom_id" in self._data else None

    @property
    def chosen(self) -> str:
        """The value picked in a menu, or else the detail that a button carries."""
        return str(next(iter(self._data.get("values", ())), self.control.detail))

    @property
    def all_chosen(self) -> list[str]:
        return list(map(str, self._data.get("values", ())))

    @property
    def number(self) -> int:
        """`chosen`, where it should be a count."""
        if not re.fullmatch("[0-9]{1,9}", self.chosen):
            raise UnknownControl
        return int(self.chosen)

    @property
    def typed(self) -> str:
        """What was written in a form's box."""
        for label in self._data.get("components", ()):
            for box in label.get("components") or [label.get("component", {})]:
                if "value" in box:
                    return str(box["value"] or "")
        raise UnknownControl

    @property
    def text_shown_back(self) -> str:
        """The text that a form's refusal showed, read from that message so that none is stored."""
        shown = self.interaction.message.components if self.interaction.message else []
        texts = (part.content for part in shown if isinstance(part, discord.TextDisplay))
        return next((text.strip("`\n") for text in texts if text.startswith("```")), "")

    @property
    def _data(self) -> dict[str, Any]:
        return cast(dict[str, Any], self.interaction.data or {})


Answer = Screen | tuple[Screen, ...] | SilentAnswer | discord.ui.Modal
Handler = Callable[[Request], Awaitable[Answer]]
