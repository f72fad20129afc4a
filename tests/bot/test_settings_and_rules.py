from tests.known import endgame
from tests.solver.sweeps import ONE_OF_EACH_KIND, every_game_sampled
from winery.engine.rules import FORTRESS


async def switch(person, name):
    screen = await person.slash("settings")
    (option,) = [one for one in screen.all(3)[0]["options"] if one["value"].startswith(name)]
    return await person.choose(screen, option["label"])


async def test_autoplay_can_be_turned_off_and_the_setting_lasts(room, one):
    assert (await switch(one, "autoplay")).text.splitlines()[1] == "⬜ Autoplay: off"
    await room.restart()
    board = await one.press(await one.paste(endgame(FORTRESS, "5H 4H 3H KH")), "K♥")
    assert "1 move" in board.text
    assert "3♥" in board.enabled


async def test_private_boards_are_a_default_that_an_option_overrides(one):
    await switch(one, "private")
    assert (await one.slash("new")).private
    assert not (await one.slash("new", private=False)).private


async def test_the_four_colour_deck_is_another_picture_under_another_name(one):
    before = await one.slash("new", deal=1)
    after = await one.press(await switch(one, "four_colour"), "Show my game")
    assert after.alt == before.alt
    assert set(after.files).isdisjoint(before.files)
    assert set(after.files.values()).isdisjoint(before.files.values())


async def test_a_text_board_drops_the_picture_and_marks_the_last_move(one):
    board = await one.slash("new", deal=1)
    await switch(one, "text_only")
    board = await one.press(board, "8♦")
    assert not board.files
    assert " a: 2♥\n" in board.text
    assert "10: K♣ Q♦ A♣ 7♦ 9♣ [8♦]" in board.text


@every_game_sampled(*ONE_OF_EACH_KIND)
async def test_the_rules_are_illustrated_and_lead_to_a_game(one, rules):
    page = await one.slash("rules", game=rules.id)
    assert page.private
    assert page.files
    assert rules.building.value in page.text
    assert f"**{rules.name}** · one" in (await one.press(page, "Play")).text


async def test_the_time_zone_has_a_page_of_its_own(one):
    page = await one.press(await one.slash("settings"), "Time zone")
    settings = await one.choose(page, "Mon 21:00")
    assert (settings.id, settings.text.splitlines()[-1]) == (
        page.id,
        "**Time zone** · Mon 21:00 · Tokyo",
    )
