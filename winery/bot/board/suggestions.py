"""Autocomplete for `/winery move`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from discord import Interaction
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import DRAW, Move
from winery.engine.notation.descriptions import describe_move, describe_target
from winery.engine.notation.move_text import Drawing
from winery.engine.notation.typed_lines import RefusedUnseen, play_line
from winery.engine.taps import base_choices, draws_to_next_playable, seen_stock_moves
from winery.engine.text import normalise
from winery.play.game.seats import find_seat
from winery.words import ENGLISH, speaking, tr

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
    choices, as_typed = [], Choice(name=typed.strip(), value=typed.strip())
    try:
        history = play_line(seat.game.history, before, autoplay=seat.player.autoplay)
    except RefusedUnseen:
        return [as_typed]
    except Refusal:
        pass
    else:
        if history.position.unseen != seat.game.position.unseen:
            return [as_typed]  # Any suggestion would tell which cards the line turns up.
        for move, name, word in _moves(history):
            if _matches_prefix(history, move, prefix) and len(before + name) <= _MAX_LENGTH:
                choices.append(Choice(name=before + name, value=before + word))
    # Enter picks the first choice, so a line that is already valid goes first, as typed.
    with suppress(Refusal):
        whole = play_line(seat.game.history, typed, autoplay=seat.player.autoplay)
        if before and whole != seat.game.history:
            choices.insert(0, as_typed)
    return choices[:_MAX_CHOICES]


def _moves(history: History) -> Iterator[tuple[Move, str, str]]:
    """Each move worth suggesting, with its name and what to type for it."""
    position = history.position
    own = [move for card in position.free_cards for move in history.choices(card)]
    for move in (*own, *base_choices(position), *seen_stock_moves(position)):
        yield move, describe_move(position, move), move.code
    if draws_to_next_playable(position.seen):
        name = tr("Draw to the next card that can be played")
        yield DRAW, name, Drawing.TO_NEXT_PLAYABLE.value


def _matches_prefix(history: History, move: Move, prefix: str) -> bool:
    def simplified(text: str) -> str:
        return re.sub("[-→>]+", ">", normalise(text).replace(" ", ""))

    if move == DRAW:  # A whole `draw` is one card, so it is left as typed.
        return prefix.lower() != DRAW.code and any(
            word.value.startswith(prefix.lower()) for word in Drawing
        )
    position = history.position
    sources = (move.card.code, str(move.card), position.place_of(move.card).code)
    targets = [move.to.code, describe_target(position, move)]
    with speaking(ENGLISH):  # English words can be typed in any language.
        targets.append(describe_target(position, move))
    return any(
        simplified(f"{a}>{b}").startswith(simplified(prefix)) for a in sources for b in targets
    )
