import pytest

from tests.organising import manager, setting
from tests.players import FORTRESS_3
from winery import words
from winery.play.server.settings import find_server

GERMAN = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\n"

msgid "Today"
msgstr "Heute"

msgid "Daily"
msgstr "Tagesspiel"

msgid "Review"
msgstr "Analyse"
"""


@pytest.fixture(autouse=True)
def _a_little_german(tmp_path, monkeypatch):
    (tmp_path / "de.po").write_text(GERMAN)
    monkeypatch.setattr(words, "CATALOGUES", tmp_path)
    caches = words.languages, words.language_for, words.catalogue
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


async def choose_language(admin, name):
    return await admin.choose(await setting(admin, "Language"), name)


async def test_shared_posts_follow_the_choice_and_the_managers_screens_do_not(room):
    admin = await manager(room)
    assert "They are in Deutsch." in (await choose_language(admin, "Deutsch")).text
    panel = await admin.press(await admin.slash("setup"), "Post a panel to pin")
    assert "Tagesspiel" in panel.enabled
    await choose_language(admin, "English")
    assert (await find_server(room.services, room.guild.id)).language is None


async def test_the_days_post_is_redrawn_in_the_servers_present_language(room):
    admin = await manager(room)
    await room.wait(days=1)
    (post,) = await room.recaps()
    await choose_language(admin, "Deutsch")
    assert "Heute · " in (await room.tick(post, seconds=120)).text
    await choose_language(admin, "English")
    assert "Today · " in (await room.tick(post, seconds=120)).text


async def test_a_late_par_redraws_a_private_copy_in_its_viewers_language(room, one):
    await choose_language(await manager(room), "Deutsch")
    board = await one.slash("coop", game="fortress", deal=3)
    copy = await one.submit(await one.press(board, "More", "Type moves"), FORTRESS_3)
    copy, board = await room.tick(copy), await room.tick(board)
    assert "par" in copy.text.lower()
    assert (copy.rows[-1][0], board.rows[-1][0]) == ("Review", "Analyse")
