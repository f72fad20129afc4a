"""What the colours of the keys and the markings in the picture mean."""

from winery.data.playing.players import Player
from winery.engine.rules import WINERY, Rules
from winery.words import tr


def key_to_markings(player: Player, rules: Rules = WINERY) -> list[str]:
    """At most four lines, about only what this player's boards show."""
    keys = [
        tr("A green button sends its card home, and a blue one puts it on another card."),
        tr("A grey button moves its card to a free cell or an empty pile. A faded one cannot move.")
        if rules.cells and rules.refills_cells
        else tr("A grey button moves its card to an empty pile. A faded one cannot move."),
    ]
    if player.text_only:
        return [*keys, tr("The cards that last moved are in [brackets].")]
    lines = [*keys, tr("A gold frame shows the last move, and a blue frame shows a hint.")]
    if player.marks:
        lines.append(tr("A card filled with its suit's colour goes home next, so dig it out."))
    return lines
