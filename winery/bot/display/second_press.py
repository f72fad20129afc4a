"""Keeping a second press on the same spot from giving up, skipping, revealing or ending anything.

Every answer to a press goes through `guard`. A `Question` keeps its Yes away from the spot that
was pressed, and a costly button that has come to lie there asks first, as it otherwise need not.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ui

from winery.bot.display.controls import Act, Button, Control, Row, spans
from winery.words import tr

ASK_FIRST, NEVER_MIND = "ask-first", "never-mind"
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


def _spot(rows: Sequence[Sequence[Any]], row: int, column: int) -> Spot:
    labels = [getattr(button, "label", None) or "" for button in rows[row]]
    return Spot(row, len(rows) - 1 - row, *spans(labels)[column])


def pressed_spot(message: discord.Message | None, custom_id: str) -> Spot | None:
    """Return where the button with this id lies in the message, if it has one."""
    parts = message.components if message else []
    rows = [part.children for part in parts if isinstance(part, discord.ActionRow)]
    for row, buttons in enumerate(rows):
        for column, button in enumerate(buttons):
            if button.custom_id == custom_id and isinstance(button, discord.Button):
                return _spot(rows, row, column)
    return None


def guard(view: ui.LayoutView, pressed: Spot) -> None:
    """Change the view so that pressing that spot again costs nothing."""
    parts = [part for part in view.children if isinstance(part, ui.ActionRow)]
    if parts and isinstance(parts[-1], Question):
        view.remove_item(parts[-1])
        for answers in _away_from(pressed, parts[-1].yes, parts[-1].no):
            view.add_item(Row(*answers))
        return
    rows = [part.children for part in parts]
    for row in {pressed.from_top, len(rows) - 1 - pressed.from_bottom} & {*range(len(rows))}:
        for column, button in enumerate(rows[row]):
            if isinstance(button, ui.Button) and button.custom_id:
                meant = Control.read(button.custom_id)
                if (meant.act, meant.detail) in COSTLY and pressed.covers(_spot(rows, row, column)):
                    asks = meant._replace(act=ASK_FIRST, detail=f"{meant.act} {meant.detail}")
                    button.custom_id = asks.id


def _away_from(pressed: Spot, yes: Button, no: Button) -> list[list[Button]]:
    """Return the first layout whose Yes is not under the spot."""
    layouts = [([[no, yes]], 0, 1), ([[no], [yes]], 1, 0), ([[yes, no]], 0, 0)]
    clear = (rows for rows, *place in layouts if not pressed.covers(_spot(rows, *place)))
    return next(clear, [[yes], [no]])
