"""Keeping a second press on the same spot from giving up, skipping, revealing or ending anything.

The answer to any button but a card's key goes through `guard`. A `Question` keeps its Yes away from
the spot that was pressed, and a costly button that has come to lie there asks first.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ComponentType, ui

from winery.bot.display.controls import ROW_WIDTH, Act, Button, Control, Row, rows, spans
from winery.words import tr

ASK_FIRST, NEVER_MIND = "ask-first", "never-mind"
_WITH_BUTTONS = ComponentType.action_row, ComponentType.section
_SKIP = tr("**Skip this puzzle?**"), tr("Skip it")
COSTLY: dict[tuple[str, str], tuple[str, str]] = {
    (Act.HINT, ""): (tr("**Take a hint?**"), tr("Hint anyway")),
    (Act.REVIEW, ""): (tr("**Review it now?**"), tr("Review anyway")),
    (Act.ANSWER, ""): (tr("**See the answer?**"), tr("Show it")),
    (Act.NEXT_PUZZLE, ""): _SKIP,
    (Act.NEXT_IN_SPRINT, ""): _SKIP,
    (Act.START, ""): (tr("**Start the race now?**"), tr("Start it")),
    (Act.LEAVE, ""): (tr("**Leave this race?**"), tr("Leave")),
    (Act.EXCLUDE, "on"): (tr("**Exclude them from this server's boards?**"), tr("Exclude")),
}
"""The act and detail of each button that may cost something at once, with its question and Yes."""


class Question(ui.ActionRow[Any]):
    """A question's two answers, which must be a screen's last part and its only buttons."""

    def __init__(self, yes: Button, no: Button | None = None) -> None:
        no = no or Control(NEVER_MIND).button(tr("No"), ButtonStyle.primary)
        super().__init__(no, yes)
        self.yes, self.no = yes, no


class Spot(NamedTuple):
    """Where a button lies. A message may grow at either end, so rows are counted both ways."""

    from_top: int
    from_bottom: int
    left: float
    right: float

    def covers(self, other: "Spot") -> bool:
        in_row = self.from_top == other.from_top or self.from_bottom == other.from_bottom
        return in_row and self.left < other.right and other.left < self.right


def _spots(parts: Sequence[Any]) -> Iterator[tuple[Any, Spot]]:
    """Yield each control of a message, sent or received. One beside text may be anywhere across."""
    lines = [part for part in parts if part.type in _WITH_BUTTONS]
    for top, row in enumerate(lines):
        bottom = len(lines) - 1 - top
        if row.type is ComponentType.section:
            yield row.accessory, Spot(top, bottom, 0, ROW_WIDTH)
        elif (buttons := row.children)[0].type is ComponentType.button:
            for button, span in zip(buttons, spans([b.label or "" for b in buttons]), strict=True):
                yield button, Spot(top, bottom, *span)


def pressed_spot(message: discord.Message | None, custom_id: str) -> Spot | None:
    """Return where the button with this id lies in the message, if it has one."""
    spots = _spots(message.components if message else [])
    return next((spot for button, spot in spots if button.custom_id == custom_id), None)


def _under(pressed: Spot, parts: Sequence[Any]) -> list[Button]:
    return [button for button, spot in _spots(parts) if pressed.covers(spot)]


def guard(view: ui.LayoutView, pressed: Spot) -> None:
    """Change the view so that pressing that spot again costs nothing."""
    if isinstance(question := view.children[-1], Question):
        view.remove_item(question)
        for row in _away_from(pressed, question.yes, question.no):
            view.add_item(row)
        return
    for button in _under(pressed, view.children):
        meant = Control.read(button.custom_id) if button.custom_id else None
        if meant and (meant.act, meant.detail) in COSTLY:
            asks = meant._replace(act=ASK_FIRST, detail=f"{meant.act} {meant.detail}")
            button.custom_id = asks.id


def _away_from(pressed: Spot, yes: Button, no: Button) -> list[Row]:
    """Return the first layout whose Yes is not under the spot, or else the one with Yes highest."""
    for layout in ([(no, yes)], [(no,), (yes,)], [(yes, no)], [(yes,), (no,)]):
        found = [row for buttons in layout for row in rows(*buttons)]
        if yes not in _under(pressed, found):
            break
    return found
