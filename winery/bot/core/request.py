"""`Request`, which is one interaction as a handler sees it, and the client's parts that it uses."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

import discord

from winery.bot.display.controls import Control, UnknownControl
from winery.bot.display.screen import Screen, SilentAnswer
from winery.bot.outbox import discord_internals
from winery.engine.errors import Refusal
from winery.play.players.settings import Chosen, chosen_languages, note_seen_language
from winery.play.runtime.services import Caller, NotSaved, Services
from winery.token_bucket import TokenBucket
from winery.words import ENGLISH, language_for, tr

_KEPT_SECONDS = 60
_MOST_KEPT = 10_000
_NOTHING_CHOSEN = (0.0, Chosen(None, None, None))


class Languages(NamedTuple):
    own: str
    shared: str
    """The language of messages that everyone in the place reads."""


class TooMuchAtOnce(Refusal):
    sentence = tr("You have asked for a lot of replays or files; try again in a minute.")


class SlowWork:
    """Limits each player's replays, charts and downloads: one at a time, and four a minute."""

    def __init__(self) -> None:
        self._allowance = TokenBucket(most=8, a_second=1 / 15)
        self._busy: set[int] = set()

    @contextmanager
    def doing(self, player: int, now: float) -> Iterator[None]:
        if player in self._busy or self._allowance.is_spent(player, now):
            raise TooMuchAtOnce
        self._allowance.spend(player, 1, now)
        self._busy.add(player)
        try:
            yield
        finally:
            self._busy.remove(player)


class BaseClient(discord.AutoShardedClient):
    """What all requests share. `Winery`, in `bot/client.py`, is the rest of the client."""

    services: Services
    slow_work: SlowWork
    chosen_languages: dict[tuple[int, int | None], tuple[float, Chosen]]
    """A cache by player and server, with each entry's expiry, so that a tap needs no query."""


class Request:
    def __init__(self, interaction: discord.Interaction[BaseClient]) -> None:
        self.interaction, self.services = interaction, interaction.client.services
        self._client = interaction.client
        self._data: dict[str, Any] = dict(interaction.data or {})
        self._key = interaction.user.id, interaction.guild_id

    @cached_property
    def caller(self) -> Caller:
        """Whoever pressed. Under a user install, that need not be whoever installed the app."""
        interaction, user = self.interaction, self.interaction.user
        return Caller(
            user.id,
            user.display_name,
            interaction.guild_id,
            account_name=user.global_name or user.name,
            channel_id=interaction.channel_id,
            moderator=interaction.permissions.manage_messages
            or interaction.permissions.manage_guild,
            may_set_up=interaction.permissions.manage_guild and self.bot_is_present,
        )

    @property
    def on_private_message(self) -> bool:
        message = self.interaction.message
        return bool(message and message.flags.ephemeral)

    @property
    def bot_is_present(self) -> bool:
        """Whether the bot is installed here. If not, all it has is the interaction's token."""
        return not discord_internals.is_user_install_alone(self.interaction)

    @property
    def may_attach(self) -> bool:
        """Whether to attach files, which is so unless Attach Files is withheld on purpose.

        Discord also drops that permission wherever the bot itself may not write, and there a reply
        may carry a file all the same. It has the last word when the file is sent.
        """
        allowed = self.interaction.app_permissions
        in_thread = isinstance(self.interaction.channel, discord.Thread)
        sends = allowed.send_messages_in_threads if in_thread else allowed.send_messages
        writes = allowed.view_channel and sends
        return self.interaction.guild_id is None or allowed.attach_files or not writes

    async def languages(self) -> Languages:
        """Return the languages to answer in. Another process's change shows within a minute."""
        kept, now = self._client.chosen_languages, self.services.monotonic()
        if self._key not in kept or kept[self._key][0] < now:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            chosen = await chosen_languages(self.services, self.caller)
            kept[self._key] = now + _KEPT_SECONDS, chosen
        return self.last_known_languages

    @property
    def last_known_languages(self) -> Languages:
        """The languages as last read. It makes no query, so it serves when the bot is too busy."""
        _, chosen = self._client.chosen_languages.get(self._key, _NOTHING_CHOSEN)
        own = language_for(chosen.own or self.interaction.locale.value)
        return Languages(own, language_for(chosen.server) if self.caller.server_id else own)

    async def languages_after_a_choice(self) -> Languages:
        """Read the languages again, once a handler has stored a player's or a server's."""
        self._client.chosen_languages.clear()
        return await self.languages()

    async def note_seen_language(self) -> None:
        """Store the language of the player's Discord, for messages that they have not asked for."""
        kept = self._client.chosen_languages
        language = language_for(self.interaction.locale.value)
        if language != (kept.get(self._key, _NOTHING_CHOSEN)[1].seen or ENGLISH):
            with suppress(NotSaved):
                await note_seen_language(self.services, self.caller.id, language)
            kept.pop(self._key, None)

    def slow_work(self) -> AbstractContextManager[None]:
        """Count a block as slow work, or refuse a caller who has had their share."""
        return self._client.slow_work.doing(self.caller.id, self.services.monotonic())

    def resolved(self, kind: str) -> dict[str, Any]:
        """Return what Discord says of the pick in a menu of `channels` or `roles`."""
        if found := self._data.get("resolved", {}).get(kind, {}).get(self.chosen):
            return dict(found)
        raise UnknownControl

    def managed_server(self, *, in_a_dm: str, not_allowed: str) -> int:
        """Return the server's id, or refuse a caller who may not manage it at this moment."""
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
        """The id of the pressed control's game. A command has None, for the game last touched."""
        return self.control.subject or None if "custom_id" in self._data else None

    @property
    def seen_revision(self) -> int | None:
        """The revision of the game that the pressed message shows. A command has None."""
        return self.control.revision if self.game_id else None

    @property
    def chosen(self) -> str:
        """The value picked in a menu, or else the detail that a button carries."""
        return str(next(iter(self._data.get("values", ())), self.control.detail))

    @property
    def all_chosen(self) -> list[str]:
        return list(map(str, self._data.get("values", ())))

    @property
    def number(self) -> int:
        """The value of `chosen` as a whole number. Any other value raises `UnknownControl`."""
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


Answer = Screen | tuple[Screen, ...] | SilentAnswer | discord.ui.Modal
Handler = Callable[[Request], Awaitable[Answer]]
