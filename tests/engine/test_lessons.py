"""Every lesson, played on the keypad in every way that it can be."""

import pytest

from winery.engine.autoplay import safe_moves
from winery.engine.cards import CARDS
from winery.engine.history import History
from winery.engine.lessons import LESSONS, Outcome, _find_solution, judge, lessons_for, solution
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.notation.descriptions import describe_target
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.engine.taps import Landing, choices_at, draws_to_next_playable, landing

every_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def keys(position, recent=None):
    """The moves that each button offers."""
    places = [choices_at(position, place, recent) for place in position.places]
    return [*places, draws_to_next_playable(position)[:1]]


def taps(lesson, history):
    """What each card button leads to, by the card's code."""
    return {
        move.card.code: history.tap(move, autoplay=lesson.autoplay)
        for moves in keys(history.position, history.last_move and history.last_move.to)
        for move in moves[:1]
    }


def arrows(lesson, history):
    return {
        describe_target(history.previous, move): history.redirect(move, autoplay=lesson.autoplay)
        for move in history.alternatives()
    }


def press(lesson, *buttons):
    history = History(lesson.position)
    for button in buttons:
        history = (taps(lesson, history) | arrows(lesson, history))[button]
    return history


def reachable(lesson):
    """Every history that a learner can make. Wrong moves are taken back, so lead no further."""
    found, waiting = set(), [History(lesson.position)]
    while waiting:
        if (history := waiting.pop()) not in found:
            found.add(history)
            if judge(lesson, history).outcome in (Outcome.GOING, Outcome.REDIRECT):
                waiting += [*taps(lesson, history).values(), *arrows(lesson, history).values()]
    return found


def can_reach(lesson, position, turns, allowed=lambda position, move: True):
    """A plain search, with none of the judge's pruning."""
    level = {position}
    for _ in range(turns):
        level |= {
            History(here).tap(move, autoplay=lesson.autoplay).position
            for here in level
            for moves in keys(here)
            for move in moves
            if allowed(here, move)
        }
    return any(here.is_home(lesson.target) for here in level)


def test_the_lessons_keep_their_ids_and_their_order():
    ideas = ["home", "building", "cells", "arrows", "empty-pile", "looking-ahead"]
    assert [one.id for one in lessons_for(WINERY)] == [f"winery-{idea}" for idea in ideas]
    ideas.remove("cells")
    assert [one.id for one in lessons_for(FORTRESS)] == [f"fortress-{idea}" for idea in ideas]
    assert lessons_for(GAMES["bastion"]) == ()


@pytest.mark.parametrize("rules", [WINERY, FORTRESS], ids=lambda rules: rules.id)
def test_autoplay_comes_on_once_and_the_lesson_says_so(rules):
    autoplay = [lesson.autoplay for lesson in lessons_for(rules)]
    assert (autoplay[0], autoplay) == (False, sorted(autoplay))
    assert lessons_for(rules)[autoplay.index(True)].sentence.endswith("go home by themselves.")


@every_lesson
def test_it_is_a_whole_deck_at_rest_and_its_words_fit(lesson):
    assert read_board(write_board(lesson.position), lesson.rules) == lesson.position
    assert not (lesson.autoplay and safe_moves(lesson.position))
    assert len(lesson.title.split()) in (2, 3)
    assert len(lesson.sentence) <= 110
    assert len(lesson.goal) <= 34
    assert judge(lesson, History(lesson.position)) == (Outcome.GOING, "")


@every_lesson
def test_its_solution_is_the_shortest_and_can_be_played_on_the_keypad(lesson):
    history = History(lesson.position)
    for move in solution(lesson):
        assert judge(lesson, history).outcome is Outcome.GOING
        history = taps(lesson, history)[move.card.code]
        if history.last_move != move:
            history = history.redirect(move, autoplay=lesson.autoplay)
    assert judge(lesson, history) == (Outcome.DONE, lesson.praise)
    assert len(history.turns) == lesson.taps
    assert not can_reach(lesson, lesson.position, lesson.taps - 1)


@every_lesson
def test_every_move_is_judged_rightly_and_there_is_no_dead_end(lesson):
    said = []
    for history in reachable(lesson):
        outcome, say = judge(lesson, history)
        said.append(say)
        left = lesson.taps - len(history.turns)
        right = left >= 0 and can_reach(lesson, history.position, left)
        assert right == (outcome in (Outcome.GOING, Outcome.DONE))
        assert len(say) <= 90
        assert not history.position.is_won
        onward = {judge(lesson, after).outcome for after in taps(lesson, history).values()}
        if outcome is Outcome.GOING:
            assert onward - {Outcome.WRONG}
        elif outcome is Outcome.REDIRECT:
            (mended,) = [after for name, after in arrows(lesson, history).items() if name in say]
            assert judge(lesson, mended).outcome in (Outcome.GOING, Outcome.DONE)
            assert onward <= {Outcome.WRONG}
        elif outcome is Outcome.WRONG:
            assert say
            assert judge(lesson, history.undo()).outcome in (Outcome.GOING, Outcome.REDIRECT)
        else:
            assert onward <= {Outcome.DONE}
    assert [words for words in lesson.mistakes.values() if words not in " ".join(said)] == []


@every_lesson
def test_only_the_arrow_lessons_need_an_arrow(lesson):
    level = [History(lesson.position)]
    for _ in range(lesson.taps):
        level = [after for history in level for after in taps(lesson, history).values()]
    done = any(history.position.is_home(lesson.target) for history in level)
    assert done == (not lesson.id.endswith("arrows"))


@pytest.mark.parametrize(
    ("name", "idea"),
    [
        ("winery-home", Landing.HOME),
        ("winery-building", Landing.BUILD),
        ("winery-cells", Landing.CELL),
        ("winery-empty-pile", Landing.EMPTY),
        ("fortress-home", Landing.HOME),
        ("fortress-building", Landing.BUILD),
        ("fortress-empty-pile", Landing.EMPTY),
    ],
)
def test_a_lesson_cannot_be_done_without_its_idea(name, idea):
    def avoids(position, move):
        return landing(position, move.to) is not idea

    lesson = LESSONS[name]
    assert not can_reach(lesson, lesson.position, lesson.taps, avoids)


@pytest.mark.parametrize(
    ("name", "obvious", "right"),
    [("winery-looking-ahead", "QS", "KC"), ("fortress-looking-ahead", "KS", "KD")],
)
def test_looking_ahead_punishes_the_obvious_tap_however_long_one_goes_on(name, obvious, right):
    lesson = LESSONS[name]
    history = press(lesson, obvious)
    assert judge(lesson, history) == (Outcome.WRONG, lesson.mistakes[CARDS[obvious]])
    assert not can_reach(lesson, history.position, 10)
    assert judge(lesson, press(lesson, right)).outcome is Outcome.GOING


def test_an_arrow_is_named_until_it_is_pressed_and_any_that_works_is_accepted():
    lesson = LESSONS["winery-arrows"]
    assert judge(lesson, press(lesson, "TH")) == (
        Outcome.REDIRECT,
        "Right card! But 10♥ covers J♠, which you need. Press → empty instead below.",
    )
    assert judge(lesson, press(lesson, "TH", "QH")) == (
        Outcome.WRONG,
        "One thing first: press → empty instead, in the bottom row.",
    )
    for arrow in ("→ empty", "→ cell"):
        assert judge(lesson, press(lesson, "TH", arrow, "JS")).outcome is Outcome.DONE


@pytest.mark.parametrize(
    ("name", "buttons", "say"),
    [
        ("winery-home", "2S", "2♠ can wait: A♠ is green, so it can go home now."),
        ("fortress-home", "2H", "Not quite: 2♥ would cover A♥, which you need."),
        ("winery-building", "TS", "A fair move, but 9♠ still covers 8♠."),
        ("winery-cells", "9S JC", "Save that room for Q♠, which still covers 7♠."),
    ],
)
def test_a_wrong_move_is_told_why(name, buttons, say):
    lesson = LESSONS[name]
    assert judge(lesson, press(lesson, *buttons.split())) == (Outcome.WRONG, say)


@every_lesson
def test_judging_a_tap_looks_at_few_positions_even_with_nothing_cached(lesson):
    for history in taps(lesson, History(lesson.position)).values():
        _find_solution.cache_clear()
        judge(lesson, history)
        assert _find_solution.cache_info().misses <= 50


def test_drawing_past_a_card_that_can_go_home_is_told_why():
    lesson = LESSONS["klondike-draw"]
    history = History(lesson.position)
    for _ in range(2):
        history = history.tap(draws_to_next_playable(history.position)[0], autoplay=False)
    assert judge(lesson, history) == (
        Outcome.WRONG,
        "The stock can wait: 7♠ is green, so it can go home now.",
    )
