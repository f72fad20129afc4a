"""Checks, in every language, each row of buttons that any test of the bot brings about."""

import sys

from discord import ui

from tests.shown import visible
from winery.bot.display.controls import Act, Control, count_that_fit, rows
from winery.words import Words, in_english, languages, say, speaking

_checked = set()


def too_wide(labels):
    """The row as it reads in each language in which it would wrap."""
    for language in languages()[1:]:
        with speaking(language):
            said = [visible(say(label)) for label in labels]
        if count_that_fit(said) < len(said):
            yield f"{language}: {said}"


def watch_rows(monkeypatch):
    """Gives a list that gains each row which is too wide. `rows` may split its own anywhere."""
    found, make_button, make_row = [], Control.button, ui.ActionRow.__init__

    def button(control, label, *style, **options):
        made = make_button(control, label, *style, **options)
        made.words = label
        return made

    def row(self, *children, **options):
        make_row(self, *children, **options)
        needed = [child for child in children if hasattr(child, "words")]
        while needed and Control.read(needed[-1].custom_id).act == Act.INSTEAD:
            needed.pop()  # A correction that does not fit at the end of its row is under More.
        labels = [child.words for child in needed]
        labels = labels if any(isinstance(label, Words) for label in labels) else []
        is_fixed = sys._getframe(2).f_code is not rows.__code__  # `Row` adds a frame, as an alias.
        if is_fixed and (key := tuple(map(in_english, labels))) not in _checked:
            _checked.add(key)
            found.extend(too_wide(labels))

    monkeypatch.setattr(Control, "button", button)
    monkeypatch.setattr(ui.ActionRow, "__init__", row)
    return found
