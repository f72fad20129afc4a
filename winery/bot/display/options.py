"""Options that several slash commands share."""

from discord.app_commands import Choice, Range

from winery.engine.deals import LAST_DEAL
from winery.engine.rules import GAMES
from winery.play.game.dealing import ANY, DIFFICULTIES

DealNumber = Range[int, 1, LAST_DEAL]
GAME_CHOICES = [Choice(name=game.name, value=game.id) for game in GAMES.values()]
DIFFICULTY_CHOICES = [
    Choice(name="any (may be impossible)" if grade == ANY else str(grade), value=str(grade))
    for grade in DIFFICULTIES
]
WHICH_GAME = "Which game (Winery unless you say)"
HOW_HARD = "How hard a winnable deal to pick"
WHICH_DEAL = "A deal number, to play those very cards"
