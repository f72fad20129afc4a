"""Buttons, menus and forms whose `custom_id` says everything needed to act on them.

An id is `1:act:subject:revision:detail`, where `1` is the format's version. Nothing about a message
is kept in memory, so its controls work after a restart or a month. The keys of a game in play and
of a pinned panel outlive releases too, so never change what an id means: add a new act instead.

Discord fixes no button's width, and wraps a row that is too wide, so widths are estimated here.
"""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ui

from winery.data.game.games import Game
from winery.engine.errors import Refusal
from winery.words import say, tr, tr_in

ROW_WIDTH, NARROWEST_BUTTON, PADDING, GAP = 284, 52, 32, 8
"""Android's sizes, in dp, on a phone that is 360 dp wide. All widths here are in dp."""
_HAIR_SPACE, _WORD_JOINER = "\u200a", "\u2060"
_HAIR_SPACES = {"10": 0, "J": 9, "Q": 4, "A": 5, "K": 5, "–": 16, "×": 15}
"""How many make a rank as wide as a ten. Any other digit takes six."""
_WIDTHS = {
    "ijl .,:'!": 4,
    "ftr()I/": 5.5,
    "csz": 7,
    "aekvxyTZ": 8.2,
    "ABCDGHNOQRU": 10.8,
    "mwMW": 13,
    "→♣♦♥♠": 14,
}
_LETTERS = {letter: width for letters, width in _WIDTHS.items() for letter in letters}
_AS_TEXT = "\ufe0e"
_SUITS = str.maketrans({suit: suit + _AS_TEXT for suit in "♣♦♥♠"})


def without_emoji_suits(label: str) -> str:
    """Mark suits as text. Android draws them as emoji, which are wider and dark on a button."""
    return label.translate(_SUITS)


@cache
def as_wide_as_any_card(name: str) -> str:
    """Pad a key's label to the width of a ten. The joiners keep spaces from being trimmed."""
    count = _HAIR_SPACES.get(name.rstrip("♣♦♥♠"), 6)
    left, right = _HAIR_SPACE * (count // 2), _HAIR_SPACE * (count - count // 2)
    return f"{_WORD_JOINER}{left}{name}{right}{_WORD_JOINER}"


@lru_cache(maxsize=1000)
def _width(label: str) -> float:
    """Return the width of a button with this label, slightly overestimated."""
    text = sum(_LETTERS.get(char, 8.8) for char in label if char != _AS_TEXT)
    return max(PADDING + text, NARROWEST_BUTTON)


def spans(labels: Sequence[str]) -> list[tuple[float, float]]:
    """Return the left and right edges of each of these buttons, in a row."""
    lefts = accumulate((_width(label) + GAP for label in labels), initial=0.0)
    return [(left, right - GAP) for left, right in pairwise(lefts)]


def count_that_fit(labels: Sequence[str]) -> int:
    """Return how many of these buttons, from the first, go in one row. The first always does."""
    return sum(left == 0 or right <= ROW_WIDTH for left, right in spans(labels))


MOST_OPTIONS = 25
_LONGEST_OPTION = 100
_VERSION = "1"
_FORMAT = re.compile(_VERSION + r":([a-z-]+):([0-9a-f]{1,16}):([0-9]{1,9}):(.*)")

Button = ui.Button[Any]
Row = ui.ActionRow[Any]


class UnknownControl(Refusal):
    sentence = tr("That button is not one I know; /winery show brings up a fresh board.")


class Act(StrEnum):
    """What a control does. An act that only one module uses can be a plain string there."""

    NOTHING = "nothing"
    TAP = "tap"
    INSTEAD = "instead"
    UNDO = "undo"
    REDO = "redo"
    RESTART = "restart"
    MORE = "more"
    BOARD = "board"
    TAKE_BACK = "take-back"
    TYPE = "type"
    TYPED = "typed"
    ASK_GIVE_UP = "ask-give-up"
    GIVE_UP = "give-up"
    SWITCH = "switch"
    SHOW = "show"
    NEW = "new"
    SAME_DEAL = "same-deal"
    EXPORT = "export"
    IMPORT = "import"
    IMPORTED = "imported"
    IMPORT_READING = "import-reading"
    IMPORT_AS = "import-as"
    RULES = "rules"
    RULES_PAGE = "rules-page"
    SETTINGS = "settings"
    SET = "set"
    HINT = "hint"
    FOLLOW = "follow"
    GO_BACK = "go-back"
    REVIEW = "review"
    REVIEW_STEP = "review-step"
    TRY_AGAIN = "try-again"
    REPLAY = "replay"
    REPLAY_PAR = "replay-par"
    DAILY = "daily"
    SHARE = "share"
    BE_NAMED = "be-named"
    LEADERBOARD = "leaderboard"
    POST_CHANNEL = "recap-channel"
    MY_DATA = "my-data"
    ASK_ERASE = "ask-erase"
    ERASE = "erase"
    RACE = "race"
    JOIN = "join"
    LEAVE = "leave"
    START = "start"
    RACE_FORMAT = "race-format"
    RACE_BOARD = "race-board"
    REMATCH = "rematch"
    COOP = "coop"
    BRING_DOWN = "bring-down"
    CHALLENGE = "challenge"
    TAKE_CHALLENGE = "take-challenge"
    DUEL = "duel"
    SHORTCUT = "shortcut"
    MY_GAMES = "my-games"
    CLEAR_GAMES = "clear-games"
    COMMAND = "command"
    COACH = "coach"
    SCORING = "scoring"
    LEARN = "learn"
    LESSON = "lesson"
    NEXT_PUZZLE = "next-puzzle"
    DAILY_PUZZLE = "daily-puzzle"
    ANSWER = "answer"
    SHARE_PUZZLE = "share-puzzle"
    ZONE = "zone"
    SET_UP = "set-up"
    SERVER_ZONE = "server-zone"
    PANEL = "panel"
    HALL_OF_FAME = "hall-of-fame"
    PODIUM_GAME = "podium-game"
    MODERATE = "moderate"
    VOID = "void"
    EXCLUDE = "exclude"
    STOP_REMINDERS = "stop-reminders"
    SCHEDULE = "schedule"
    SCHEDULED = "scheduled"
    ASK_CANCEL = "ask-cancel"
    CANCEL = "cancel"
    RACE_NIGHT = "race-night"
    EVERY_WEEK = "every-week"
    ASK_RACE_NIGHT = "ask-race-night"
    START_RACE_NIGHT = "start-race-night"
    ASK_STOP_RACE_NIGHT = "ask-stop-race-night"
    STOP_RACE_NIGHT = "stop-race-night"
    NEXT_IN_SPRINT = "next-in-sprint"
    SECOND = "second"
    DIVISION = "division"
    SHARE_STATS = "share-stats"
    MORE_STATS = "more-stats"
    TRY_BETTER = "try-better"
    AFTER_GAME = "after-game"
    OPEN_GAME = "open-game"
    ASK_CLEAR_GAMES = "ask-clear-games"
    SETTINGS_PAGE = "settings-page"
    SET_UP_PAGE = "set-up-page"
    ASK_BASE = "ask-base"
    BASE = "base"
    FROM_STOCK = "from-stock"
    HOST = "host"


class Control(NamedTuple):
    act: str
    """One of `Act`, or any other name of `a-z` and `-` that has a handler."""
    subject: int = 0
    """The id of the game, race, challenge or player that it acts on, or 0."""
    revision: int = 0
    """The revision of the game that its message shows."""
    detail: str = ""

    @classmethod
    def on(cls, game: Game, act: str, detail: str = "") -> "Control":
        return cls(act, game.id, game.revision, detail)

    @classmethod
    def read(cls, custom_id: str) -> "Control":
        found = _FORMAT.fullmatch(custom_id)
        if not found or int(found[2], 16) >= 2**63:
            raise UnknownControl
        return cls(found[1], int(found[2], 16), int(found[3]), found[4])

    @property
    def id(self) -> str:
        return f"{_VERSION}:{self.act}:{self.subject:x}:{self.revision}:{self.detail}"

    def button(
        self, label: str, style: ButtonStyle = ButtonStyle.secondary, *, enabled: bool = True
    ) -> Button:
        text = without_emoji_suits(say(label))
        return ui.Button(custom_id=self.id, label=text, style=style, disabled=not enabled)

    def back_button(self, style: ButtonStyle = ButtonStyle.secondary) -> Button:
        return self.button(tr_in("to the previous screen", "Back"), style)

    def menu(
        self, placeholder: str, options: Iterable[discord.SelectOption], *, several: bool = False
    ) -> Row:
        listed = list(options)[:MOST_OPTIONS]
        for option in listed:
            option.label = without_emoji_suits(say(option.label))[:_LONGEST_OPTION]
            option.description = option.description and say(option.description)[:_LONGEST_OPTION]
        text, most = say(placeholder), len(listed) if several else 1
        return Row(ui.Select(custom_id=self.id, placeholder=text, options=listed, max_values=most))

    def channel_menu(self, placeholder: str, *kinds: discord.ChannelType) -> Row:
        text = say(placeholder)
        return Row(ui.ChannelSelect(custom_id=self.id, placeholder=text, channel_types=list(kinds)))

    def role_menu(self, placeholder: str, chosen: int | None) -> Row:
        """Return a menu of roles, which can be emptied to choose none."""
        text, roles = say(placeholder), [discord.Object(chosen)] if chosen else []
        return Row(
            ui.RoleSelect(custom_id=self.id, placeholder=text, min_values=0, default_values=roles)
        )

    def member_menu(self, placeholder: str) -> Row:
        return Row(ui.UserSelect(custom_id=self.id, placeholder=say(placeholder)))

    def form(self, title: str, label: str, hint: str, example: str, text: str = "") -> ui.Modal:
        """Return a form with one box of text."""
        form = ui.Modal(title=title, custom_id=self.id, timeout=None)
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id="text",
            style=discord.TextStyle.paragraph,
            placeholder=example,
            default=text or None,
            max_length=4000,
        )
        form.add_item(ui.Label(text=label, description=hint, component=box))
        return form


def read_id(text: str) -> int:
    """Parse a game's id from a menu option's value."""
    if not re.fullmatch("[0-9a-f]{1,16}", text):
        raise UnknownControl
    return int(text, 16) % 2**63


def that_fit(buttons: Sequence[Button]) -> Sequence[Button]:
    return buttons[: count_that_fit([button.label or "" for button in buttons])]


def rows(*buttons: Button) -> list[Row]:
    """Lay out buttons with as many to a row as fit a phone."""
    first = that_fit(buttons)
    return [Row(*first), *rows(*buttons[len(first) :])] if buttons else []


def show_my_game(style: ButtonStyle = ButtonStyle.secondary) -> Button:
    return Control(Act.SHOW).button(tr("Show my game"), style)


def my_games_button() -> Button:
    return Control(Act.MY_GAMES).button(tr("My games"))
