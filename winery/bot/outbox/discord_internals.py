"""The few uses of discord.py's private parts, which are why its version is pinned."""

import logging
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import aiohttp
import discord
from discord.gateway import ReconnectWebSocket
from discord.http import Route, handle_message_parameters
from discord.shard import Shard
from discord.webhook.async_ import async_context, interaction_message_response_params

log = logging.getLogger(__name__)

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_BOUNDARY = secrets.token_hex()
_USER_INSTALL = 1
_CHANNEL_DEFAULTS = {
    "type": discord.ChannelType.text.value,
    "name": "",
    "position": 0,
    "bitrate": 0,
    "user_limit": 0,
    "owner_id": 0,
    "parent_id": 0,
    "message_count": 0,
    "member_count": 0,
}
_THREAD_DEFAULTS = {"archived": False, "auto_archive_duration": 0, "archive_timestamp": None}


async def edit_original(client: discord.Client, token: str, **contents: Any) -> None:
    """Edit an interaction's response by its token. discord.py needs a live `Interaction` for it."""
    session = discord.Webhook.partial(0, token, client=client).session
    with handle_message_parameters(**contents) as sent:
        await async_context.get().edit_original_interaction_response(
            client.application_id or 0,
            token,
            session=session,
            payload=sent.payload,
            multipart=sent.multipart,
            files=sent.files,
        )


async def edit_pressed(
    interaction: discord.Interaction, view: discord.ui.LayoutView, files: Sequence[discord.File]
) -> None:
    """Answer a press by editing its message, with discord.py's retries and errors.

    Its own `edit_message` asks for the message back and parses it, and writes the form to the
    socket in many pieces. Together those take about a tenth of a tap's time.
    """
    sent = interaction_message_response_params(
        type=discord.InteractionResponseType.message_update.value,
        view=view,
        attachments=files,
        allowed_mentions=interaction.client.allowed_mentions,
    )
    session = interaction._session
    await async_context.get().request(
        Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token),
        cast(aiohttp.ClientSession, _Form(session, sent.multipart)) if sent.multipart else session,
        payload=sent.payload,
        multipart=sent.multipart,
        files=sent.files,
    )


class _Form(NamedTuple):
    """Stands in for the session, and sends a form's fields as one piece of bytes."""

    session: aiohttp.ClientSession
    fields: list[dict[str, Any]]

    def request(self, method: str, url: str, **_unused: object) -> object:
        body = []
        for field in self.fields:
            head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{field["name"]}"'
            if name := field.get("filename"):
                head += f'; filename="{name}"\r\nContent-Type: {field["content_type"]}'
            value = field["value"].read() if name else field["value"].encode()
            body += [head.encode(), b"\r\n\r\n", value, b"\r\n"]
        body.append(f"--{_BOUNDARY}--\r\n".encode())
        headers = {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}
        return self.session.request(method, url, data=b"".join(body), headers=headers)


def is_user_install_alone(interaction: discord.Interaction) -> bool:
    """Whether the bot is here only as a user's own app.

    `is_user_integration` will not do: it is false when anyone but the installer presses.
    """
    return interaction._integration_owners.keys() == {_USER_INSTALL}


def retry_failed_reconnections(shard: discord.ShardInfo) -> None:
    """Make a shard try again, and not stop for good, if a reopened socket closes unanswered."""
    if isinstance(real := shard._parent, Shard):  # The demo's is simcord's.
        real._handled_exceptions = (*{*real._handled_exceptions, ReconnectWebSocket},)


def accept_partial_channels(client: discord.Client) -> None:
    """Fill in the fields of an interaction's channel that discord.py needs and Discord may omit."""
    parsers = client._connection.parsers
    parse = parsers["INTERACTION_CREATE"]

    def parse_with_defaults(event: dict[str, Any]) -> None:
        given = {key: value for key, value in event.get("channel", {}).items() if value is not None}
        channel = _CHANNEL_DEFAULTS | {"id": event.get("channel_id")} | given
        channel["thread_metadata"] = _THREAD_DEFAULTS | given.get("thread_metadata", {})
        parse(event | {"channel": channel} if channel["id"] else event)

    parsers["INTERACTION_CREATE"] = parse_with_defaults


def survive_unreadable_events(client: discord.Client) -> None:
    """Log and skip an event that discord.py cannot parse, which would otherwise end the bot."""

    def guarded(name: str, parse: Callable[[Any], None], event: object) -> None:
        try:
            parse(event)
        except Exception:
            log.exception("An event from Discord could not be read, and was skipped: %s", name)

    parsers = client._connection.parsers
    parsers.update({name: partial(guarded, name, parse) for name, parse in parsers.items()})
