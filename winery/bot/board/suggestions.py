"""Autocomplete for `/winery move`."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from discord import Interaction
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.data.playing.games import Game
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.moves import DRAW, Move
from winery.engine.notation.descriptions import describe_move, describe_target
from winery.engine.notation.move_text import Drawing
from winery.engine.notation.typed_lines import play_line
from winery.engine.taps import base_choices, draws_to_next_playable, seen_stock_moves
from winery.engine.text import normalise
from winery.play.game.seats import find_seat
from winery.play.modes import traits_of
from winery.words import ENGLISH, speaking, tr

_ARROW = re.compile("[-→>]+")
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
    return await asyncio.to_thread(_choices, seat.game, typed, seat.player.autoplay)


def _choices(game: Game, typed: str, autoplay: bool) -> list[Choice[str]]:
    prefix = re.split(r"[\s,;]", typed)[-1]
    before = typed.removesuffix(prefix).lstrip()
    choices = []
    with suppress(Refusal):
        history = play_line(game.history, before, autoplay=autoplay)
        # Once a card has turned up, any suggestion would tell which.
        if history.position.unseen == game.position.unseen:
            for move, name, word in _moves(history, prefix, shared=traits_of(game).shared):
                if _matches_prefix(history, move, prefix) and len(before + name) <= _MAX_LENGTH:
                    choices.append(Choice(name=before + name, value=before + word))
    # Enter picks the first choice, so a line that may be valid goes first, as typed.
    with suppress(Refusal):
        if before and (
            game.position.unseen
            or play_line(game.history, typed, autoplay=autoplay) != game.history
        ):
            choices.insert(0, Choice(name=typed.strip(), value=typed.strip()))
    return choices[:_MAX_CHOICES]


def _moves(history: History, prefix: str, *, shared: bool) -> Iterator[tuple[Move, str, str]]:
    """Each move worth suggesting, with its name and what to type for it."""
    position = history.position
    own = [move for card in position.free_cards for move in history.choices(card)]
    for move in own if shared else own + seen_stock_moves(position):
        yield move, describe_move(position, move), move.code
    if draws_to_next_playable(position.seen):
        name = tr("Draw to the next card that can be played")
        yield DRAW, name, Drawing.TO_NEXT_PLAYABLE.value
    if _ARROW.search(prefix):  # A card's name and Enter must not choose the base.
        for move in base_choices(position):
            rank = move.card.rank_label
            yield move, tr("Base {rank}: {card} goes home", rank=rank, card=move.card), move.code


def _matches_prefix(history: History, move: Move, prefix: str) -> bool:
    def simplified(text: str) -> str:
        return _ARROW.sub(">", normalise(text).replace(" ", ""))

    if move == DRAW:  # A whole `draw` is one card, so it is left as typed.
        return prefix.lower() != DRAW.code and any(
            word.value.startswith(prefix.lower()) for word in Drawing
        )
    position, typed = history.position, simplified(prefix)
    sources = (move.card.code, str(move.card), position.place_of(move.card).code)
    targets = [move.to.code, describe_target(position, move)]
    with speaking(ENGLISH):  # English words can be typed in any language.
        targets.append(describe_target(position, move))
    return any(simplified(f"{a}>{b}").startswith(typed) for a in sources for b in targets)
