from winery.engine.deals import deal
from winery.engine.rules import FORTRESS


def level(board):
    return board.text.splitlines()[1].rpartition(" · ")[2]


async def test_a_harder_deal_is_offered_after_a_win_and_comes_first_when_it_is_due(one):
    await one.slash("new", game="fortress")
    finish = await one.play_par()
    assert finish.rows[0] == ["New deal", "Harder deal"]
    assert level(await one.press(finish, "New deal")) == "level 1"
    finish = await one.play_par()
    assert finish.text.splitlines()[-1] == "⬆️ You are up to **level 2**."
    assert finish.rows[0] == ["Harder deal", "Stay on level 1"]
    board = await one.press(finish, "Harder deal")
    assert (level(board), board.private) == ("level 2", True)
    assert board.rows[-1][:2] == ["Learn", "Coach me"]
    assert level(await one.press(finish, "Stay on level 1")) == "level 1"


async def test_a_loss_leads_to_an_easier_deal_and_every_play_button_follows(one):
    board = await one.slash("new", difficulty="easy")
    assert {"Learn", "Coach me"} <= set((await one.press(board, "More")).enabled)
    finish = await one.press(await one.slash("show"), "More", "Give up", "Give up")
    assert finish.text.splitlines()[-1] == "Your next deal is at level 6."
    assert finish.rows[0] == ["Easier deal", "Stay on level 7"]
    lesson = await one.press(await one.slash("learn"), "More")
    boards = [
        await one.press(await one.slash("help"), "Play"),
        await one.press(await one.slash("rules"), "Play"),
        await one.press(lesson, "New deal"),
        await one.slash("new"),
        await one.press(finish, "Easier deal"),
    ]
    assert set(map(level, boards)) == {"level 6"}


async def test_there_is_nothing_below_level_1_or_above_level_10(one):
    lost = await one.press(await one.slash("new"), "More", "Give up", "Give up")
    await one.slash("new", game="fortress", difficulty="expert")
    for finish in (lost, await one.play_par()):
        assert [label for label in finish.enabled if label.endswith("er deal")] == []


async def test_a_stuck_board_offers_an_easier_deal(one):
    for _ in range(8):
        board = await one.slash("new", game="fortress", difficulty="expert")
        for _ in range(20):
            if "No moves left" in board.text:
                assert level(await one.press(board, "Easier deal")) == "level 9"
                return
            board = await one.press(board, board.enabled[0])
    raise AssertionError("No game got stuck.")


async def test_a_made_deal_is_not_taken_for_an_imported_board(one):
    board = await one.slash("new", game="fortress", difficulty="4")
    assert board.text.splitlines()[0] == "**Fortress** · one"
    await one.play_par()
    assert (await one.slash("stats")).text.splitlines()[
        1
    ] == "**Fortress** · won 1 of 1 · now level 4"
    assert (await one.paste(deal(FORTRESS, 3))).text.startswith("**Fortress (imported)**")


async def test_races_and_challenges_name_the_level(one):
    lobby = await one.slash("race", game="fortress", difficulty="3")
    assert lobby.text.splitlines()[1] == "-# First to finish · level 3 · no hints"
    await one.slash("new", game="fortress", difficulty="3")
    challenge = await one.press(await one.play_par(), "More", "Challenge")
    assert challenge.text.splitlines()[1].split(" · ")[:2] == ["-# Fortress", "level 3"]


async def test_an_old_finish_announces_nothing_and_its_harder_deal_is_never_easier(one):
    await one.slash("new", game="fortress")
    first = await one.play_par()
    saved = await one.press(first, "New deal")
    await one.slash("new", game="fortress", difficulty="6")
    assert level(await one.press(first, "Harder deal")) == "level 6"
    await one.press(saved, "More")
    finish = await one.play_par()
    assert finish.rows[0][0] == "New deal"
    assert level(await one.press(finish, "Harder deal")) == "level 7"


async def test_a_newcomer_who_plays_anothers_deal_does_so_in_private(one, two):
    public = await one.slash("new", deal=1)
    assert (await two.press(public, "8♦", "Play this deal")).private


async def test_someone_who_has_played_in_public_is_told_when_that_changes(one):
    await one.press(await one.slash("new", deal=1), "8♦")
    notices = [(await one.slash("new")).text.splitlines()[2] for _ in range(2)]
    assert notices[0] == "Your games are private from now on. Settings can change that."
    assert notices[1] != notices[0]
