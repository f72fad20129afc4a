import re

import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, demo


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM")
def test_the_demo_is_played_in_a_browser_by_two_players(tmp_path):
    with demo(tmp_path) as screen:
        expect(screen.last).to_contain_text("Tap a card")
        screen.press("A♥")
        expect(screen.last).to_contain_text("A♥ → home")
        picture = screen.last.locator("img[alt*='Foundations: 2♥']")
        expect(picture).to_have_js_property("naturalWidth", 1100)
        screen.view_as("Player 2")
        screen.press("Undo")
        expect(screen.last).to_contain_text("someone else's game")
        screen.press("Play this deal")
        expect(screen.last).to_contain_text(re.compile(r"Player 2\s*0 moves"))
        screen.slash("race")
        for player, button in (("Player 1", "Join"), ("Player 2", "Start")):
            screen.view_as(player)
            screen.press(button)
        expect(screen.last).to_contain_text("Go!")
    assert not (tmp_path / "winery.db").exists()
