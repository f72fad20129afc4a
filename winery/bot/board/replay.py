"""A game as an animation, or in text as its moves."""

from functools import partial
from hashlib import blake2b

from winery.bot.display import markup
from winery.bot.display.screen import Part, Picture
from winery.data.playing.players import Player
from winery.engine.history import History
from winery.engine.notation.move_text import write_moves
from winery.render.cache import FileCache
from winery.render.replay import draw_replay

_MAX_TEXT_LENGTH = 1000
_GIF_CACHE = FileCache(6_000_000)


def replay(history: History, caption: str, player: Player) -> Part:
    line = write_moves(history.moves)
    text = markup.block(line if len(line) < _MAX_TEXT_LENGTH else line[:_MAX_TEXT_LENGTH] + "…")
    if player.text_only:
        return text
    draw = partial(draw_replay, history, four_colour=player.four_colour)
    game = f"{history.start.rules.id} {history.start.piles} {history.start.cells} {line}"
    name = f"replay-{blake2b(game.encode(), digest_size=12).hexdigest()}-{player.four_colour:d}.gif"
    alt = f"An animated replay: {caption}."
    return Picture(name, partial(_GIF_CACHE.get, name, draw), alt, lambda: text, slow=True)
