import re
from random import Random

import pytest
from playwright.sync_api import expect

from scripts.catalogues import read_catalogue
from tests.browser import CHROMIUM, demo
from winery.bot.display.controls import count_that_fit, without_emoji_suits
from winery.engine.cards import DECK
from winery.words import CATALOGUES


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM")
def test_the_demo_is_played_in_a_browser_by_two_players(tmp_path):
    with demo(tmp_path) as screen:
        expect(screen.last).to_contain_text("Shiraz")
        screen.view_as("Newcomer")
        screen.slash("new")
        expect(screen.last).to_contain_text("level 1")
        screen.view_as("Merlot")
        screen.slash("new", deal=3, private=False)
        screen.press("A♥")
        expect(screen.last).to_contain_text("A♥ → home")
        picture = screen.last.locator("img[alt*='Foundations: 2♥']")
        expect(picture).to_have_js_property("naturalWidth", 1100)
        screen.view_as("Rioja")
        screen.press("Undo")
        expect(screen.last).to_contain_text("someone else's game")
        screen.press("Play this deal")
        expect(screen.last).to_contain_text(re.compile(r"Rioja\s*0 moves"))
        screen.slash("race")
        for player, button in (("Merlot", "Join"), ("Rioja", "Start")):
            screen.view_as(player)
            screen.press(button)
        expect(screen.last).to_contain_text("Go!")
    assert not (tmp_path / "winery.db").exists()


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM")
def test_no_row_wraps_at_360_pixels(tmp_path):
    """Other tests check each row against `count_that_fit`, and this one checks that function."""
    words = {
        text
        for path in CATALOGUES.glob("*.po")
        for message in read_catalogue(path)
        for text in (message.id, message.string)
        if isinstance(text, str) and re.fullmatch(r"[\w →]{2,16}", text)
    }
    cards = [without_emoji_suits(str(card)) for card in DECK]
    offers = [f"→ {to}" for to in (*cards, "cell", "empty", "home")]
    offers += [f"{name} ({n})" for name in ("Home", "Run") for n in range(2, 53)]
    assert len(words) > 30
    random, pool = Random(1), [*sorted(words), *offers]
    rows = [random.sample(pool, 4) for _ in range(3000)]
    rows += [[card] * 4 for card in cards] + [
        ["Undo", "Hint", "More", "↷"],
        ["Zurück", "Tipp", "Mehr", "↷"],
    ]
    with demo(tmp_path, width=360) as screen:
        screen.slash("help")
        assert screen.wrapping([row[: count_that_fit(row)] for row in rows]) == []
        assert len(screen.wrapping([[without_emoji_suits("10♥")] * 5])) == 1
