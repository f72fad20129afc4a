import re
from random import Random

import pytest
from playwright.sync_api import expect

from scripts.catalogues import read_catalogue
from tests.browser import CHROMIUM, demo
from winery.bot.display.controls import as_wide_as_any_card, count_that_fit, without_emoji_suits
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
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
        expect(screen.last).to_contain_text("2 moves")
        picture = screen.last.locator("img[alt*='Foundations: 2♥']")
        expect(picture).to_have_js_property("naturalWidth", 1100)
        (grey := screen.last.get_by_role("button", name="More", exact=True)).hover()
        expect(grey).to_have_css("background-color", "rgb(76, 77, 84)")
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


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM")
def test_every_keypad_fits_a_small_phone_and_its_keys_are_equally_wide(tmp_path):
    """Portuguese has the widest word for Draw."""
    with demo(tmp_path, width=360, language="pt_BR") as screen:
        for rules in GAMES.values():
            screen.slash("new", game=rules.name, deal=1)
            expect(screen.last).to_contain_text(f"{rules.name} #1")
            screen.screenshot()
            rows = screen.rows()
            assert all(len({top for _, top, _ in row}) == 1 for row in rows), rules.name
            keys = [width for row in rows[:-2] for *_, width in row][bool(rules.stock) :]
            assert keys == [52] * (rules.piles + rules.cells + bool(rules.stock))
            assert screen.last.bounding_box()["height"] < 600, rules.name
        labels = [without_emoji_suits(as_wide_as_any_card(str(one))) for one in (*DECK, *"–×")]
        widths = screen.widths(labels)
        assert max(widths) - min(widths) < 4, dict(zip(labels, widths, strict=False))
        assert screen.wrapping([[label] * 4 for label in labels]) == []
