"""Picking a game, with a line on how each differs from the solitaire that most people know."""

from discord import SelectOption

from winery.bot.display.controls import Act, Control, Row
from winery.engine.rules import GAMES, Rules

DIFFERENCES = {
    "winery": "All face up, one card moves at a time, and two cells can each park a card.",
    "fortress": "Every card is face up, and builds up or down on its own suit.",
    "vineyard": "Every card is face up and moves alone. It is Winery without the cells.",
    "bastion": "Cards build up or down on their own suit. It is Fortress with two cells.",
    "streets-and-alleys": "Eight face-up piles, and colour does not matter when you build.",
    "beleaguered-castle": "The aces start at home, and colour does not matter when you build.",
    "citadel": "Low cards go home as they are dealt, and colour does not matter when you build.",
    "good-measure": "Colour does not matter when you build, and an empty pile stays empty.",
    "freecell": "The one from Windows: every card is face up, and four cells can each park a card.",
}


def game_options(chosen: Rules | None = None) -> list[SelectOption]:
    return [
        SelectOption(
            label=game.name, value=game.id, description=DIFFERENCES[game.id], default=game == chosen
        )
        for game in GAMES.values()
    ]


def game_menu() -> Row:
    """It deals the game that is picked, at the player's level."""
    return Control(Act.NEW, detail="menu").menu("Play another kind of solitaire", game_options())
