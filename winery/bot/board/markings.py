"""What the colours of the keys and the markings in the picture mean."""

from winery.data.playing.players import Player

_KEYS = (
    "A green button sends its card home, and a blue one puts it on another card.",
    "A grey button moves its card to a free cell or an empty pile. A faded one cannot move.",
)


def key_to_markings(player: Player) -> list[str]:
    """At most four lines, about only what this player's boards show."""
    if player.text_only:
        return [*_KEYS, "The cards that last moved are in [brackets]."]
    lines = [*_KEYS, "A gold frame shows the last move, and a blue frame shows a hint."]
    if player.marks:
        lines.append("A card filled with its suit's colour goes home next, so dig it out.")
    return lines
