"""People who use the loopback Discord."""

import asyncio
from dataclasses import dataclass

import discord

from tests import person
from tests.loopback.discord import APPLICATION, Discord
from tests.loopback.process import TIMEOUT

_OPTION_TYPES = {str: 3, int: 4, bool: 5}
ORDINARY = discord.Permissions(view_channel=True, send_messages=True, attach_files=True)


@dataclass
class Person(person.Person):
    discord: Discord
    id: int
    channel: int = 10
    guild: int | None = 1 << 23
    user_install: bool = False
    in_thread: bool = False
    permissions: discord.Permissions = ORDINARY
    locale: str = "en-US"

    async def send(self, kind, data, message=None):
        """Start an interaction without waiting for its answer."""
        number = next(self.discord.ids)
        user = {
            "id": str(self.id),
            "username": f"user{self.id}",
            "discriminator": "0",
            "avatar": None,
        }
        group = self.user_install and not self.guild
        channel = {"id": str(self.channel), "type": 0 if self.guild else 3 if group else 1}
        if self.in_thread:
            life = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": None}
            channel |= {"type": 11, "parent_id": "9", "thread_metadata": life}
            channel |= {"message_count": 0, "member_count": 0}
        payload = {
            "id": str(number),
            "token": f"token-{number}",
            "type": kind,
            "version": 1,
            "locale": self.locale,
            "application_id": str(APPLICATION),
            "data": data,
            "channel_id": str(self.channel),
            "channel": channel | {"name": "cards", "position": 0, "owner_id": "1", "icon": None},
            "app_permissions": str(self.permissions.value),
            "attachment_size_limit": 10 * 2**20,
            "context": 0 if self.guild else 2 if group else 1,
            "authorizing_integration_owners": (
                {"1": str(self.id)} if self.user_install else {"0": str(self.guild or 0)}
            ),
        }
        if self.guild:
            member = {
                "user": user,
                "roles": [],
                "flags": 0,
                "permissions": str(self.permissions.value),
            }
            payload |= {"guild_id": str(self.guild), "member": member}
        else:
            payload["user"] = user
        if message:
            payload["message"] = self.discord.message_payload(message, self.channel)
        return await self.discord.dispatch(payload)

    async def start(self, command, **options):
        given = [
            {"name": k, "type": _OPTION_TYPES[type(v)], "value": v} for k, v in options.items()
        ]
        subcommand = {"name": command, "type": 1, "options": given}
        return await self.send(2, {"id": "1", "name": "winery", "type": 1, "options": [subcommand]})

    async def start_press(self, message, label=None, custom_id=None):
        custom_id = custom_id or message.button(label)["custom_id"]
        return await self.send(3, {"component_type": 2, "custom_id": custom_id}, message)

    async def slash(self, command, **options):
        return await answer(await self.start(command, **options))

    async def click(self, shown, custom_id):
        return await answer(await self.start_press(shown, custom_id=custom_id))

    async def select(self, shown, custom_id, *values):
        data = {"component_type": 3, "custom_id": custom_id, "values": [*values]}
        return await answer(await self.send(3, data, shown))

    async def submit(self, form, text, message=None):
        box = {"type": 18, "component": {"type": 4, "custom_id": "text", "value": text}}
        data = {"custom_id": form["custom_id"], "components": [box]}
        return await answer(await self.send(5, data, message))


async def answer(exchange):
    return await asyncio.wait_for(asyncio.shield(exchange.answer), TIMEOUT)
