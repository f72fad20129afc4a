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

_LONGEST = 100
_MOST = 25


async def suggest_moves(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    """Legal moves that finish the last word, on the board as the words before it leave it."""
    request = Request(interaction, interaction.client.club)
    try:
        seat = await find_seat(request.club, request.caller)
    except Refusal:
        return []
    if seat.game.is_over or len(typed) > _LONGEST:
        return []
    begun = re.split(r"[\s,;]", typed)[-1]
    before = typed.removesuffix(begun).lstrip()
    choices = []
    with suppress(Refusal):
        history = play_line(seat.game.history, before, autoplay=seat.player.autoplay)
        for card in history.position.free_cards:
            for move in history.choices(card):
                name = before + describe_move(history.position, move)
                if _begins(history, move, begun) and len(name) <= _LONGEST:
                    choices.append(Choice(name=name, value=before + move.code))
    # Enter takes the first choice, so a line that is already whole must lead unchanged.
    with suppress(Refusal):
        whole = play_line(seat.game.history, typed, autoplay=seat.player.autoplay)
        if before and whole != seat.game.history:
            choices.insert(0, Choice(name=typed.strip(), value=typed.strip()))
    return choices[:_MOST]


def _begins(history: History, move: Move, begun: str) -> bool:
    def squeezed(text: str) -> str:
        return re.sub("[-→>]+", ">", normalise(text).replace(" ", ""))

    position = history.position
    sources = (move.card.code, str(move.card), position.place_of(move.card).code)
    targets = (move.to.code, describe_move(position, move).partition("→")[2])
    return any(squeezed(f"{a}>{b}").startswith(squeezed(begun)) for a in sources for b in targets)
