"""The languages of an answer, and of the slash commands."""

from contextlib import suppress
from typing import NamedTuple

import discord
from discord import app_commands

from winery.play.players.languages import Chosen, chosen_languages, note_seen_language
from winery.play.runtime.club import Caller, Club, NotSaved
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

    def __init__(self, club: Club) -> None:
        self._club = club
        self._kept: dict[tuple[int, int | None], tuple[float, Chosen]] = {}

    async def of(self, caller: Caller, locale: discord.Locale) -> Languages:
        key, now = (caller.id, caller.server_id), self._club.monotonic()
        if key not in self._kept or self._kept[key][0] < now:
            if len(self._kept) >= _MOST_KEPT:
                self.forget()
            chosen = await chosen_languages(self._club, caller)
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
                await note_seen_language(self._club, caller.id, language)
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
