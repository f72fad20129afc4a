"""In a ranked game, nobody learns a face-down card and then goes back, or learns it elsewhere."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from tests.known import table
from tests.shown import BUTTON, SELECT, Shown
from tests.stocked import made_deals
from winery.bot.display.controls import Act, Control
from winery.data.game.dealing import add_stock
from winery.data.game.games import ModeName, games_of
from winery.data.tables import games
from winery.engine.analysis.shortcuts import shortcuts
from winery.engine.deals import deal
from winery.engine.history import History, write_turns
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.rules import GAMES
from winery.engine.taps import all_choices, draws_to_next_playable
from winery.play.game.creating import start_game
from winery.play.modes.base import NO_WAY_BACK
from winery.play.runtime.services import Caller

pytestmark = pytest.mark.slow
KLONDIKE = GAMES["klondike"]
KLONDIKE_1 = next(row["line"] for row in table("family.tsv") if row["game"] == "klondike")
KLONDIKE_50 = """
4D>2 AC>f 8S>6 draw draw 3S>2 2H>2 TH>3 draw draw KS>1 draw 7H>6 draw 3D>5 2S>5 JH>7 9S>3 4S>4
draw draw draw 6S>6 5H>6 draw draw draw AD>f 2D>f draw AH>f 2H>f draw draw AS>f 2S>f 3D>f 3S>f
4S>f 4C>6
"""
ALL_ASSISTED = (
    "-# A deal number or a public game has shown these face-down cards, so every result counts as "
    "assisted."
)


async def games_played_by(person):
    """In the order that they were dealt."""
    async with person.room.services.database.read() as connection:
        found = await games_of(connection, person.id, list(ModeName), 100, 0)
    return sorted(found, key=lambda game: game.id)


async def last_game(person):
    return (await games_played_by(person))[-1]


async def deal_unnumbered(person, rules=KLONDIKE, private=True):
    cards = made_deals(rules, 1)[0]
    await start_game(person.room.services, Caller(person.id, "name"), cards, private=private)


async def post_win(person):
    return await person.press(await person.play_par(), "More", "Challenge")


async def stock(room, rules):
    async with room.services.database.write() as connection:
        await add_stock(connection, 1, made_deals(rules, 1)[0])


async def in_a_challenge(friend, cheat, rules=KLONDIKE):
    """Each of these gives the public posts, and then the cheat's board."""
    await deal_unnumbered(friend, rules)
    post = await post_win(friend)
    await friend.room.wait(hours=2)
    twin = await friend.press(await friend.slash("show"), "More", "Challenge")
    return post, twin, await cheat.press(post, "Beat it")


async def in_a_race(friend, cheat, rules=KLONDIKE):
    await stock(friend.room, rules)
    lobby = await cheat.press(await friend.slash("race", game=rules.id), "Join")
    post = await friend.press(lobby, "Start")
    await friend.room.tick(seconds=5)
    return await friend.room.tick(post), await cheat.slash("show")


async def in_a_duel(friend, cheat, rules=KLONDIKE):
    await stock(friend.room, rules)
    post = await friend.slash("duel", player=cheat.actor, game=rules.id)
    return post, await cheat.press(post, "Play")


CONTESTS = [in_a_challenge, in_a_race, in_a_duel]


async def turn_up_a_card(person):
    """Follow the known win, a move at a time. Gives the board."""
    start = (await last_game(person)).history.start
    for move in (await person.par_line()).split():
        board = await person.slash("move", moves=move)
        if (await last_game(person)).position.face_down != start.face_down:
            return board
    raise AssertionError


async def erase(person):
    await person.press(await person.slash("mydata"), "Erase my data", "Erase for good")


async def press_one_kept_from_before(person, shown, act, detail=""):
    """The last release drew these buttons in a contest, and they are still in its channels."""
    control = Control.on(await last_game(person), act, detail).button("Old").custom_id
    stored = person.room.env.backend.get_message(shown.handle.channel_id, shown.id)
    button = {"type": BUTTON, "style": 2, "label": "Old", "custom_id": control}
    stored.components.append({"type": 1, "components": [button]})
    return await person.click(shown, control)


def cards_written_out(shown):
    """The cards in an export's boards, or in a download's deals."""
    texts = re.findall(r"```(.*?)```", shown.text, re.DOTALL)
    for name, data in shown.files.items():
        if name.endswith(".json"):
            texts += [game["deal"] or "" for game in json.loads(data)["games"]]
    return texts


async def try_anything(cheat, entry, screens, random):
    """Play a move, type a command, or use any control on any message met so far."""
    kind = random.random()
    if kind < 0.35:
        moves = [move.code for move in all_choices(entry.position)]
        return await cheat.slash("move", moves=random.choice([*moves, "next", "undo"]))
    if kind < 0.55:
        command = random.choice(["undo", "undo", "export", "review", "mydata", "show"])
        return await cheat.slash(command)
    shown = cheat.room.see(random.choice([screens[-1], random.choice(screens)]).handle)
    ending = {Act.GIVE_UP, Act.NEW, Act.HINT, Act.SETTINGS, Act.RULES}
    controls = [
        one
        for one in (*shown.all(BUTTON), *shown.all(SELECT))
        if "custom_id" in one and not one.get("disabled")
        if one["custom_id"].split(":")[1] not in ending and "Erase" not in one.get("label", "")
    ]
    if not controls:
        return None
    control = random.choice(controls)
    if control["type"] == BUTTON:
        return await cheat.click(shown, control["custom_id"])
    option = random.choice(control["options"])
    return await cheat.select(shown, control["custom_id"], option["value"])


@pytest.mark.parametrize("enter", CONTESTS)
@pytest.mark.parametrize(("game", "seed"), [("klondike", 1), ("klondike", 2), ("martha", 3)])
async def test_nothing_a_player_does_shows_a_card_early_or_hides_it_again(
    one, two, enter, game, seed
):
    random, screens = Random(seed), [*await enter(one, two, GAMES[game])]
    entry = await last_game(two)
    kept = ()
    for _ in range(50):
        shown = await try_anything(two, entry, screens, random)
        played = await games_played_by(two)
        (entry,) = [game for game in played if game.deal.cards == entry.deal.cards]
        if entry.is_over:
            break
        assert entry.history.turns[: len(kept)] == kept
        unseen = [position.unseen for position in entry.history.positions()]
        kept = entry.history.turns[: unseen.index(entry.position.unseen)]
        if isinstance(shown, Shown):
            screens.append(shown)
            written = " ".join(cards_written_out(shown))
            assert [card for card in entry.position.unseen if card.code in written] == []
    assert kept
    assert not entry.assisted


@pytest.mark.parametrize("enter", CONTESTS)
async def test_nobody_goes_back_past_a_card_turned_up(one, two, enter):
    *_, board = await enter(one, two)
    assert board.text.endswith(f". {NO_WAY_BACK}")
    board = await turn_up_a_card(two)
    assert "Undo" not in board.enabled
    assert "Restart" not in (await two.press(board, "More")).enabled
    assert (await two.slash("undo")).text == NO_WAY_BACK
    await two.slash("move", moves=" ".join(["draw"] * 25))
    board = await two.slash("move", moves="draw")  # It has been seen, so it can be taken back.
    history = (await last_game(two)).history
    for act, detail in [(Act.RESTART, ""), (Act.GO_BACK, "0")]:
        assert (await press_one_kept_from_before(two, board, act, detail)).text == NO_WAY_BACK
    await two.slash("undo")
    assert (await last_game(two)).history == history.undo()


async def test_once_the_race_is_over_its_game_may_go_back(room, one, two):
    await in_a_race(one, two)
    await turn_up_a_card(two)
    await one.play_par()
    await room.tick(seconds=3600)
    await two.press(await two.slash("show"), "More", "Restart")
    assert (await last_game(two)).history.turns == ()


async def test_a_game_that_was_restarted_before_this_rule_goes_on(room, one, two):
    await in_a_challenge(one, two)
    await turn_up_a_card(two)
    entry = await last_game(two)
    async with room.services.database.write() as connection:
        restarted = {"turns": "", "undone": write_turns(entry.history.turns), "undos": 1}
        await connection.execute(games.update().filter_by(id=entry.id).values(restarted))
    await two.press(await two.slash("show"), "Redo")
    assert (await last_game(two)).history.turns == entry.history.turns[:1]


async def test_a_second_challenge_on_the_same_cards_waits_for_the_first(one, two):
    _, twin, board = await in_a_challenge(one, two)
    assert (await two.press(twin, "Beat it")).text == (
        "Those cards are a Klondike challenge that you have open. They cannot be played anywhere "
        "else for now. Try again when you have won that challenge or given up."
    )
    await two.press(board, "More", "Give up", "Give up")
    await two.press(twin, "Beat it")
    assert (await last_game(two)).assisted


async def test_a_game_given_up_is_not_exported_while_its_cards_are_an_open_challenge(one, two):
    _, twin, _ = await in_a_challenge(one, two)
    await two.slash("move", moves="draw")
    finish = await two.press(await two.slash("show"), "More", "Give up", "Give up")
    await two.press(twin, "Beat it")
    await two.press(finish, "More", "Back")
    assert (await two.slash("export")).text == (
        "Those cards are a Klondike challenge that you have open. They cannot be copied here for "
        "now. Try again when you have won that challenge or given up."
    )


async def numbered(person):
    await person.slash("new", game="klondike", deal=1, private=True)
    return await person.press(await person.slash("move", moves=KLONDIKE_1), "More", "Challenge")


async def played_in_public(person):
    await deal_unnumbered(person, private=False)
    return await post_win(person)


async def played_together(person):
    await stock(person.room, KLONDIKE)
    await person.slash("coop", game="klondike")
    for move in (await person.par_line()).split():
        await person.slash("move", moves=move)
    return await person.press(await person.slash("show"), "More", "Challenge")


async def posted_again_without_its_number(person):
    post, taker = await numbered(person), person.room.join("taker")
    await taker.press(post, "Beat it")
    await erase(person)
    return await taker.press(await taker.slash("move", moves=KLONDIKE_1), "More", "Challenge")


@pytest.mark.parametrize(
    "show", [numbered, played_in_public, played_together, posted_again_without_its_number]
)
@pytest.mark.both_databases
async def test_cards_that_were_shown_are_never_ranked_as_unseen(one, two, show):
    post = await show(one)
    assert ALL_ASSISTED in post.text.splitlines()
    await two.press(post, "Beat it")
    assert (await last_game(two)).assisted


@pytest.mark.parametrize("erases", [False, True])
async def test_an_earlier_game_of_the_cards_makes_a_challenge_assisted(room, one, two, erases):
    await deal_unnumbered(two)
    if erases:
        await erase(two)
    stranger = room.join("stranger")
    post, *_ = await in_a_challenge(one, stranger)
    await two.press(post, "Beat it")
    assert [(await last_game(who)).assisted for who in (two, stranger)] == [True, False]
    assert "assisted" not in post.text


async def test_a_poster_who_looked_and_went_back_is_assisted(one):
    await deal_unnumbered(one)
    await one.press(await turn_up_a_card(one), "More", "Restart")
    post = await post_win(one)
    assert post.text.splitlines()[2].split(" · ")[::2] == ["🥇 one", "assisted"]


async def test_a_correction_after_a_card_has_turned_up_counts_as_an_undo(one):
    await one.slash("new", game="klondike", deal=50)
    await one.slash("move", moves=KLONDIKE_50)
    board = await one.slash("move", moves="5c")
    (move,) = (await last_game(one)).history.alternatives()[:1]
    await press_one_kept_from_before(one, board, Act.INSTEAD, move.code)
    assert (await last_game(one)).undos == 1


@pytest.mark.both_databases
async def test_erasing_ones_data_buys_no_second_start_in_a_race(room, one, two):
    post, _ = await in_a_race(one, two)
    await room.join("three").press(post, "Join")
    await turn_up_a_card(two)
    await erase(two)
    assert (await two.press(room.see(post.handle), "Join")).text == (
        "You have played these cards in this race, so you cannot join again."
    )
    assert await games_played_by(two) == []


async def test_importing_a_board_does_not_confirm_a_guess(one, two):
    await in_a_challenge(one, two)
    cards = (await last_game(two)).history.start
    rest = cards.stock[:12], cards.stock[12:]
    board = replace(deal(GAMES["fortress"], 1), piles=(*cards.piles, *rest, ()))
    await two.submit(await two.slash("import", game="fortress"), write_board(board))
    assert (await two.slash("show")).text.startswith("**Fortress (imported)**")


@pytest.mark.parametrize("seed", range(6))
def test_which_shortcuts_appear_and_whether_draw_fades_tell_nothing_of_the_stock(seed):
    random, cards = Random(seed), made_deals(KLONDIKE, 1 + seed % 3)[seed // 3]
    line = read_printed_moves(cards.rating.line)

    def shown(position):
        offered = [one.kind for one in shortcuts(History(position))]
        return offered, bool(draws_to_next_playable(position))

    for played in range(0, len(line), 3):
        position = cards.cards.after(line[:played])
        rest = position.stock + position.waste
        ours, other = (
            replace(position, stock=tuple(order), waste=(), stock_seen=False)
            for order in (rest, random.sample(rest, len(rest)))
        )
        assert shown(ours) == shown(other)


@pytest.mark.parametrize("game", ["klondike", "martha"])
@pytest.mark.parametrize("seed", range(1, 9))
def test_the_turn_that_last_turned_up_a_card_is_found_without_replaying(game, seed):
    random, history, last = Random(seed), History(deal(GAMES[game], seed)), 0
    while len(history.turns) < 150 and (legal := history.position.legal_moves()):
        history = history.play(random.choice(legal), autoplay=bool(seed % 2))
        if history.position.unseen != history.previous.unseen:
            last = len(history.turns)
        assert history.last_turning_up == last
    assert last
