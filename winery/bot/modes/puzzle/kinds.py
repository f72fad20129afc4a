"""The buttons that lead to each kind of puzzle."""

from winery.bot.display.controls import Act, Button, Control
from winery.engine.rules import Rules
from winery.words import tr, tr_in

PUZZLE, SOLO_SPRINT, SECOND_CHANCE = "puzzle", "solo-sprint", "second-chance"


def todays_puzzle() -> Button:
    return Control(Act.DAILY_PUZZLE).button(tr_in("board button", "Today's puzzle"))


def solo_sprint(rules: Rules) -> Button:
    return Control(SOLO_SPRINT, detail=rules.id).button(tr("Sprint"))


def second_chance() -> Button:
    return Control(SECOND_CHANCE).button(tr_in("board button", "Second chance"))
