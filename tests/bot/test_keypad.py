"""The keys, with card faces and with labels, and the row of tools."""

import pytest

from tests.engine.test_lessons import press, reachable
from tests.shown import BUTTON, SELECT
from winery.bot.display import screen
from winery.bot.hosting.card_emoji import load_card_emoji
from winery.bot.pages.rules import key_to_markings
from winery.data.players.settings import Player
from winery.engine.lessons import LESSONS, Outcome, judge
from winery.engine.moves import HOME
from winery.render.layout import key_rows


@pytest.fixture
async def faces(room):
    for name in {face.name for face in screen.FACES}:
        room.env.backend.create_application_emoji(name)
    await load_card_emoji(room.env.bot, upload=False)
    yield
    screen.use({})


def emoji_names(shown):
    return [button["emoji"]["name"] for button in shown.all(BUTTON) if "emoji" in button]


async def test_card_faces_are_laid_out_as_the_picture_is_and_are_named_in_words(one, faces):
    board = await one.slash("new", deal=1)
    assert board.rows[:-2] == [
        ["2♥", "6♥", "6♦", "8♠"],
        ["8♦", "Q♠", "6♣", "3♦"],
        ["8♣", "10♣", "6♠", "9♣"],
    ]
    assert emoji_names(board)[3:5] == ["eight_of_spades_stuck", "eight_of_diamonds"]
    assert emoji_names(await one.press(board, "8♦", "2♥"))[0] == "empty"


async def test_a_tap_on_a_stuck_card_says_why_on_the_board_and_changes_nothing(one, faces):
    board = await one.slash("new", deal=1)
    told = await one.press(board, "6♦")
    assert "`6♦` needs a pile that ends in `7♣` or `7♠`." in told.text.splitlines()
    assert (told.id, told.components[2:]) == (board.id, board.components[2:])
    assert "needs a pile" not in (await one.press(told, "8♦")).text


async def test_on_a_shared_board_a_stuck_card_is_explained_in_private(room, one, two, faces):
    board = await one.slash("coop", deal=1)
    told = await two.press(board, "6♦")
    assert (told.private, told.plain) == (True, "`6♦` needs a pile that ends in `7♣` or `7♠`.")
    assert room.see(board.handle).components == board.components


@pytest.mark.parametrize(("game", "shape"), [("fortress", [4, 4, 2]), ("freecell", [4, 4, 4])])
async def test_other_games_have_even_rows(one, faces, game, shape):
    assert [len(row) for row in (await one.slash("new", game=game, deal=1)).rows[:-2]] == shape


def test_the_four_colour_deck_has_faces_of_its_own():
    names = {face.name for face in screen.FACES}
    assert len(names) == 2 + 2 * 52 + 26
    assert {"ten_of_clubs_in_green", "queen_of_diamonds_in_blue"} < names


async def test_under_a_text_board_the_keys_have_labels_and_no_line_is_cut_off(room, one, faces):
    await one.slash("new", deal=23)
    room.env.inject_error("POST", "/interactions/*/callback", status=403, code=50013)
    board = await one.slash("move", moves="qd jc 10s 10d")
    assert emoji_names(board) == []
    assert "\n10: J♠ Q♠ 7♥ 8♠ K♣ Q♦ J♣\n  ↳ [10♦]\n" in board.text


@pytest.mark.parametrize("code", [50035, 10014])
async def test_rejected_faces_become_labels_under_the_same_picture(room, one, faces, code):
    board = await one.slash("new", deal=1)
    room.env.inject_error("POST", "/interactions/*/callback", status=400, code=code, times=2)
    moved = await one.press(board, "8♦")
    assert (emoji_names(moved), len(moved.files), moved.rows[0][:2]) == ([], 1, ["2♥", "6♥"])
    assert emoji_names(await one.press(moved, "Undo")) == emoji_names(board)


async def test_a_label_is_padded_to_the_width_of_a_ten(one):
    board = await one.slash("new", deal=1)
    hair, joiner = "\u200a\u2060"
    assert board.button("8♦")["label"] == f"{joiner}{hair * 3}8♦\ufe0e{hair * 3}{joiner}"


async def test_redo_appears_after_the_other_tools(one):
    moved = await one.press(await one.slash("new", deal=1), "8♦")
    assert moved.rows[-2] == ["Undo", "Hint", "More"]
    assert (await one.press(moved, "Undo")).rows[-2] == ["Undo", "Hint", "More", "Redo"]


async def test_the_first_lesson_has_only_the_rows_it_needs_no_hint_and_no_arrows(one, faces):
    board = await one.slash("learn")
    assert board.rows == [["–", "–", "A♠", "2♠"], ["10♠", *"–––"], ["Undo", "More"], ["Rules"]]
    moved = await one.press(board, "A♠")
    assert moved.rows == [["–", "–", "3♠", "2♠"], *board.rows[1:]]
    menus = (await one.press(moved, "More")).all(SELECT)
    assert not any("instead" in option["label"] for menu in menus for option in menu["options"])


async def test_a_card_typed_away_from_home_in_a_lesson_is_taken_back_and_its_key_works(one):
    await one.slash("learn")
    board = await one.slash("move", moves="as>cell")
    assert board.plain.splitlines()[-1] == "💬 Right card! But `A♠` can go home. I took it back."
    assert "Foundations: A♠" in (await one.press(board, "A♠")).alt


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_in_a_lesson_no_green_key_is_refused_and_no_hidden_key_is_needed(lesson):
    shown = [row for row in key_rows(lesson.rules) if lesson.needed_places & set(row)]
    can_go_on, going = set(), set()
    for history in reachable(lesson):
        outcome, move = judge(lesson, history).outcome, history.last_move
        assert lesson.has_arrows or outcome is not Outcome.REDIRECT
        if outcome is Outcome.GOING:
            going.add(history.turns)
        if move and outcome is Outcome.WRONG:
            assert move.to != HOME
        elif move:
            place = history.previous.place_of(move.card)
            if any(place in row for row in shown):
                can_go_on.add(history.turns[:-1])
    assert going <= can_go_on


def test_a_lesson_does_not_ask_for_what_was_just_done():
    lesson = LESSONS["fortress-looking-ahead"]
    assert judge(lesson, press(lesson, "JH")) == (
        Outcome.WRONG,
        "That sends 8♥ home, but it uses up your room and empties no pile.",
    )


async def test_a_lesson_refuses_what_it_lacks_in_a_whole_sentence(one):
    await one.slash("learn")
    assert [(await one.slash(command)).text for command in ("hint", "review", "export")] == [
        "You cannot do that in a lesson."
    ] * 3


async def test_a_lesson_refuses_export_and_one_typed_move_is_not_numbered(one):
    await one.slash("learn")
    assert (await one.slash("export")).plain == "You cannot do that in a lesson."
    refusal = await one.slash("move", moves="ks")
    assert refusal.plain.splitlines()[0] == "“ks”: `K♠` is under `9♠`."


def test_the_key_explains_only_the_markings_that_a_player_sees():
    assert key_to_markings(Player(1))[7:] == [
        "A gold frame shows the last move, and a blue frame shows a hint.",
        "A card filled with its suit's colour goes home next, so dig it out.",
    ]
    assert len(key_to_markings(Player(1, marks=False))) == 8
    assert key_to_markings(Player(1, text_only=True))[7:] == [
        "The cards that last moved are in [brackets]."
    ]
