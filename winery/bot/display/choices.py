"""The menus and command options that several screens share: games, languages and time zones."""

from datetime import datetime

from babel import Locale
from discord import SelectOption
from discord.app_commands import Choice, Range

from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl
from winery.engine.deals import LAST_DEAL
from winery.engine.errors import Refusal
from winery.engine.rules import FORTRESS, GAMES, KLONDIKE, WINERY, Rules
from winery.play.game.dealing import ANY, AskedLevel
from winery.play.players.zones import COMMON, city, zone_called
from winery.words import languages, tr, written_date

_LONGEST_CHOICE = 100
_MOST_BUTTONS = 15
MORE_GAMES = "more"
_BEST_KNOWN = (WINERY, FORTRESS, KLONDIKE, GAMES["freecell"])
_LESSER = tuple(game for game in GAMES.values() if game not in _BEST_KNOWN)
_LABELS = {game: game.name for game in GAMES.values()} | {KLONDIKE: tr("Klondike (Solitaire)")}
"""Discord finds a choice by its label, so this has the name that people will type."""


def game_options(chosen: Rules | None = None, *, lesser: bool = False) -> list[SelectOption]:
    """Return the best-known games and a way to the others, or with `lesser`, the others."""
    more = [] if lesser else [SelectOption(label=tr("More games…"), value=MORE_GAMES)]
    options = [
        SelectOption(
            label=_LABELS[game],
            value=game.id,
            description=game.summary or None,
            default=game == chosen,
        )
        for game in (_LESSER if lesser else _BEST_KNOWN)
    ]
    return options + more


def game_menu(*, lesser: bool = False) -> Row:
    """Return a menu that deals the game that is picked, at the player's level."""
    menu = Control(Act.NEW, detail="menu")
    return menu.menu(tr("Play another kind of solitaire"), game_options(lesser=lesser))


def language_name(language: str) -> str:
    """Return the language's name for itself, so that anyone can find their own."""
    name = Locale.parse(language).get_display_name() or language
    return name[0].upper() + name[1:]


def language_options(chosen: str | None) -> list[SelectOption]:
    return [
        SelectOption(label=language_name(one), value=one, default=one == chosen)
        for one in languages()
    ]


DealNumber = Range[int, 1, LAST_DEAL]
GAME_CHOICES = [Choice(name=_LABELS[game], value=game.id) for game in _BEST_KNOWN + _LESSER]
OPEN_GAME_CHOICES = [choice for choice in GAME_CHOICES if GAMES[choice.value].is_open]
_DIFFICULTIES = ("gentle", "2", "3", "4", "5", "6", "easy", "medium", "hard", "expert")
"""The word that a command's option or a button carries for each of the levels 1 to 10."""
DIFFICULTY_CHOICES = [
    *(
        Choice(name=tr("Level {level}", level=level), value=word)
        for level, word in enumerate(_DIFFICULTIES, 1)
    ),
    Choice(name=tr("Any shuffle (may be impossible)"), value=ANY),
]
WHICH_GAME = tr("Which game (Winery unless you say)")
HOW_HARD = tr("From level 1, the gentlest, to level 10")
WHICH_DEAL = tr("A deal number, to play those very cards")


def refused(refusal: Refusal, typed: str) -> list[Choice[str]]:
    """Return a suggestion that shows the refusal. Taking it sends the text as it was typed."""
    return [Choice(name=refusal.words[:_LONGEST_CHOICE], value=typed[:_LONGEST_CHOICE])]


def clock_in(zone: str, now: datetime) -> str:
    return f"{written_date(now.astimezone(zone_called(zone)), 'EEE HH:mm')} · {city(zone)}"


def zone_buttons(act: str, zones: list[str], now: datetime) -> list[Button]:
    return [Control(act, detail=zone).button(clock_in(zone, now)) for zone in zones[:_MOST_BUTTONS]]


def zone_options(now: datetime) -> list[SelectOption]:
    zones = sorted(COMMON, key=lambda zone: now.astimezone(zone_called(zone)).replace(tzinfo=None))
    return [SelectOption(label=clock_in(zone, now), value=zone) for zone in zones]


def write_difficulty(level: int) -> str:
    return _DIFFICULTIES[level - 1]


def read_difficulty(word: str | None) -> AskedLevel:
    if word in _DIFFICULTIES:
        return _DIFFICULTIES.index(word) + 1
    if word and word != ANY:
        raise UnknownControl
    return ANY if word else None
