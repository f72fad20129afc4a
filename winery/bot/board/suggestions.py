"""Autocomplete for `/winery move`."""

import re
from contextlib import suppress
from typing import Any

from discord import Interaction
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.notation.descriptions import describe_move
from winery.engine.notation.typed_lines import play_line
from winery.engine.text import normalise
from winery.play.game.seats import find_seat

_MAX_LENGTH = 100
_MAX_CHOICES = 25


async def suggest_moves(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    """Legal moves that complete the last typed word, once the earlier words have been played."""
    request = Request(interaction, interaction.client.club)
    try:
        seat = await find_seat(request.club, request.caller)
    except Refusal:
        return []
    if seat.game.is_over or len(typed) > _MAX_LENGTH:
        return []
    prefix = re.split(r"[\s,;]", typed)[-1]
    before = typed.removesuffix(prefix).lstrip()
    choices = []
    with suppress(Refusal):
        history = play_line(seat.game.history, before, autoplay=seat.player.autoplay)
        for card in history.position.free_cards:
            for move in history.choices(card):
                name = before + describe_move(history.position, move)
                if _matches_prefix(history, move, prefix) and len(name) <= _MAX_LENGTH:
                    choices.append(Choice(name=name, value=before + move.code))
    # Enter picks the first choice, so a line that is already valid goes first, as typed.
    with suppress(Refusal):
        whole = play_line(seat.game.history, typed, autoplay=seat.player.autoplay)
        if before and whole != seat.game.history:
            choices.insert(0, Choice(name=typed.strip(), value=typed.strip()))
    return choices[:_MAX_CHOICES]


def _matches_prefix(history: History, move: Move, prefix: str) -> bool:
    def simplified(text: str) -> str:
        return re.sub("[-→>]+", ">", normalise(text).replace(" ", ""))

    position = history.position
    sources = (move.card.code, str(move.card), position.place_of(move.card).code)
    targets = (move.to.code, describe_move(position, move).partition("→")[2])
    return any(
        simplified(f"{a}>{b}").startswith(simplified(prefix)) for a in sources for b in targets
    )
