"""The few places where we reach under discord.py's public API, which is why it is pinned."""

from collections.abc import Callable
from typing import Any

import discord
from discord.gateway import ReconnectWebSocket
from discord.http import handle_message_parameters
from discord.shard import Shard
from discord.webhook.async_ import async_context, interaction_message_response_params

from winery.bot.controls import Act

_READS_ITS_MESSAGE = tuple(f":{act}:" for act in (Act.IMPORT, Act.RETYPE))
_USER_INSTALL = 1


async def edit_original(client: discord.Client, token: str, **contents: Any) -> None:
    """discord.py offers this only on a live `Interaction`, and ours may be another process's."""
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


async def edit_in_place(interaction: discord.Interaction, **contents: Any) -> None:
    """`response.edit_message`, without building objects from the message that Discord echoes."""
    params = interaction_message_response_params(
        type=discord.InteractionResponseType.message_update.value,
        allowed_mentions=discord.AllowedMentions.none(),
        **contents,
    )
    await async_context.get().create_interaction_response(
        interaction.id, interaction.token, session=interaction._session, params=params
    )


def skip_pressed_components(client: discord.Client) -> None:
    """Every press brings its whole message, and building objects from that is wasted on us."""
    parsers = client._connection.parsers
    parse: Callable[[Any], None] = parsers["INTERACTION_CREATE"]

    def parse_lightly(event: dict[str, Any]) -> None:
        custom_id = event.get("data", {}).get("custom_id", "")
        if "message" in event and not any(act in custom_id for act in _READS_ITS_MESSAGE):
            event = {**event, "message": {**event["message"], "components": []}}
        parse(event)

    parsers["INTERACTION_CREATE"] = parse_lightly


def is_user_install_alone(interaction: discord.Interaction) -> bool:
    """`is_user_integration` asks instead whether whoever pressed is whoever installed."""
    return interaction._integration_owners.keys() == {_USER_INSTALL}


def outlast_outages(shard: discord.ShardInfo) -> None:
    """discord.py stops for good if a socket that it has just reopened closes before greeting it."""
    if isinstance(real := shard._parent, Shard):  # The demo's is simcord's.
        real._handled_exceptions = (*{*real._handled_exceptions, ReconnectWebSocket},)
