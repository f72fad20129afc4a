from tests.solver.sweeps import every_game_sampled
from winery.engine.rules import FORTRESS, GAMES, WINERY

RELATIVES = [rules for rules in GAMES.values() if rules not in (WINERY, FORTRESS)]


@every_game_sampled("bastion", games=RELATIVES)
async def test_a_relative_is_dealt_hinted_won_reviewed_raced_and_shared(room, one, two, rules):
    board = await one.slash("new", game=rules.id, difficulty="easy")
    assert ("par" in board.text) == rules.is_open
    assert sum(map(len, board.rows[:-2])) == rules.piles + rules.cells + 2 * bool(rules.stock)
    line = await one.par_line()
    await one.press(board, "Hint", "Hint", "Hint", "Play it", "Undo")
    if rules.is_open:
        exported = (await one.slash("export")).text.split("```")[1]
        imported = await two.submit(await two.slash("import"), exported)
        assert (rules.name in imported.text, imported.alt) == (True, board.alt)
        assert "Winnable" in (await two.press(imported, "Hint")).text
    finish = await one.slash("move", moves=line)
    review = await one.press(finish, "Review")
    assert ("right on par" in review.text) == rules.is_open
    assert (await one.press(review, "Replay")).files
    assert f"**{rules.name}** · won 1 of 1 · now level 7" in (await one.slash("stats")).text

    await one.slash("coop", game=rules.id)
    ending = "Won in" if rules.is_open else "That line turned up a card, and stopped here."
    assert ending in (await one.play_par()).text
    post = await one.press(await two.press(await one.slash("race", game=rules.id), "Join"), "Start")
    await room.tick(seconds=5)
    await two.play_par()
    assert "two wins!" in (await room.tick(post)).text

    await one.slash("new", game=rules.id, difficulty="medium")
    post = await one.press(await one.play_par(), "Challenge")
    await two.press(post, "Beat it")
    assert "Won in" in (await two.play_par()).text
