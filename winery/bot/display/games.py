"""Picking a game, with a line on how each differs from the solitaire that most people know."""

from discord import SelectOption

from winery.bot.display.controls import Act, Control, Row
from winery.engine.rules import FORTRESS, GAMES, KLONDIKE, WINERY, Rules
from winery.words import tr

DIFFERENCES = {
    "winery": tr("All face up, one card moves at a time, and two cells can each park a card."),
    "fortress": tr("Every card is face up, and builds up or down on its own suit."),
    "vineyard": tr("Every card is face up and moves alone. It is Winery without the cells."),
    "bastion": tr("Cards build up or down on their own suit. It is Fortress with two cells."),
    "streets-and-alleys": tr("Eight face-up piles, and colour does not matter when you build."),
    "beleaguered-castle": tr("The aces start at home, and colour does not matter when you build."),
    "citadel": tr(
        "Low cards go home as they are dealt, and colour does not matter when you build."
    ),
    "good-measure": tr("Colour does not matter when you build, and an empty pile stays empty."),
    "freecell": tr(
        "The one from Windows: every card is face up, and four cells can each park a card."
    ),
    "chessboard": tr("Fortress in which you choose the rank that goes home first."),
    "lasker": tr("Chessboard in which a run of one suit moves as one."),
    "castles-end": tr("Build up or down in red and black, from a first rank that you choose."),
    "martha": tr("Twelve short piles, half face down, and no stock."),
    "klondike": tr("The Solitaire that you know from Windows, drawing one card at a time."),
}
MORE_GAMES = "more"
_BEST_KNOWN = (WINERY, FORTRESS, KLONDIKE, GAMES["freecell"])
_LESSER = tuple(game for game in GAMES.values() if game not in _BEST_KNOWN)
IN_MENU_ORDER = _BEST_KNOWN + _LESSER
_LABELS = {KLONDIKE: tr("Klondike (Solitaire)")}
"""Discord finds a choice by its label, so this has the name that people will type."""


def game_label(game: Rules) -> str:
    return _LABELS.get(game, game.name)


def game_options(chosen: Rules | None = None, *, lesser: bool = False) -> list[SelectOption]:
    """The best-known games and a way to the others, or with `lesser`, the others."""
    options = [
        SelectOption(
            label=game_label(game),
            value=game.id,
            description=DIFFERENCES[game.id],
            default=game == chosen,
        )
        for game in (_LESSER if lesser else _BEST_KNOWN)
    ]
    return (
        options if lesser else [*options, SelectOption(label=tr("More games…"), value=MORE_GAMES)]
    )


def game_menu(*, lesser: bool = False) -> Row:
    """It deals the game that is picked, at the player's level."""
    menu = Control(Act.NEW, detail="menu")
    return menu.menu(tr("Play another kind of solitaire"), game_options(lesser=lesser))
