"""Checks, in every language, each row of buttons and each menu that any test brings about."""

import sys

from discord import ui

from tests.shown import visible
from winery.bot.display.controls import Act, Control, _width, count_that_fit, rows
from winery.words import Words, in_english, languages, say, speaking

_checked = set()
WIDEST_PLACEHOLDER = _width("Fortsetzen, analysieren oder wi…")
"""This is where a phone was seen to cut one off."""
LONGEST_OPTION = 100


def too_wide(labels):
    """The row as it reads in each language in which it would wrap."""
    for language in languages()[1:]:
        with speaking(language):
            said = [visible(say(label)) for label in labels]
        if count_that_fit(said) < len(said):
            yield f"{language}: {said}"


def cut_off(text, fits):
    """The text as it reads in each language in which it would be cut off."""
    if isinstance(text, Words) and (key := (in_english(text), fits)) not in _checked:
        _checked.add(key)
        for language in languages():
            with speaking(language):
                said = say(text)
            if not fits(said):
                yield f"{language}: {said}"


def fits_a_menu(placeholder):
    return _width(placeholder) < WIDEST_PLACEHOLDER


def fits_an_option(text):
    return len(text) <= LONGEST_OPTION


def watch_rows(monkeypatch):
    """Gives a list that gains whatever is too wide. `rows` may split its own anywhere."""
    found, make_button, make_row = [], Control.button, ui.ActionRow.__init__
    make_menu = Control.menu

    def menu(control, placeholder, options, **how):
        options = list(options)
        for text in (text for option in options for text in (option.label, option.description)):
            found.extend(cut_off(text, fits_an_option))
        return make_menu(control, placeholder, options, **how)

    def button(control, label, *style, **options):
        made = make_button(control, label, *style, **options)
        made.words = label
        return made

    def row(self, *children, **options):
        make_row(self, *children, **options)
        for child in children:
            found.extend(cut_off(getattr(child, "placeholder", None), fits_a_menu))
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
    monkeypatch.setattr(Control, "menu", menu)
    monkeypatch.setattr(ui.ActionRow, "__init__", row)
    return found
