"""Options that several slash commands share."""

from discord.app_commands import Choice, Range

from winery.bot.display.games import IN_MENU_ORDER, game_label
from winery.data.records import GRADES
from winery.engine.deals import LAST_DEAL
from winery.engine.rules import GAMES
from winery.play.game.dealing import ANY
from winery.words import tr

DealNumber = Range[int, 1, LAST_DEAL]
GAME_CHOICES = [Choice(name=game_label(game), value=game.id) for game in IN_MENU_ORDER]
OPEN_GAME_CHOICES = [choice for choice in GAME_CHOICES if GAMES[choice.value].is_open]
DIFFICULTY_CHOICES = [
    *(
        Choice(name=tr("Level {level}", level=level), value=grade)
        for level, grade in enumerate(GRADES, 1)
    ),
    Choice(name=tr("Any shuffle (may be impossible)"), value=ANY),
]
WHICH_GAME = tr("Which game (Winery unless you say)")
HOW_HARD = tr("From level 1, the gentlest, to level 10")
WHICH_DEAL = tr("A deal number, to play those very cards")
