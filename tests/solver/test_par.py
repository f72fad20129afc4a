from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from tests.known import endgame, table
from tests.solver.sweeps import PLAIN_GAMES, every_game_sampled
from winery.engine.cards import DECK, Card, Suit
from winery.engine.deals import deal
from winery.engine.moves import HOME
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.solver.answers import Difficulty
from winery.solver.kernel import encoding, jobs, memory
from winery.solver.kernel.best_first import Limits, Searcher, Weights
from winery.solver.kernel.memory import shared_memory
from winery.solver.kernel.nodes import EXHAUSTED, GAVE_UP, STOP
from winery.solver.kernel.proof import Prover
from winery.solver.kernel.shortening import prove_shortest, shortest
from winery.solver.kernel.solving import solve

SHORTEST = {(row["game"], int(row["deal"])): int(row["moves"]) for row in table("shortest.tsv")}


def bound(position):
    """With no room to search, a proof rules out just what the bound does."""
    prover = Prover(position)
    return next(moves for moves in count() if prover.find_shorter(moves + 1, 0) != EXHAUSTED)


def shortest_win(position, longest=200):
    prover = Prover(position)
    outcome = prover.find_shorter(longest + 1, 50_000)
    return prover.line(outcome) if outcome >= 0 else outcome


def fewest_moves(start):
    """Every legal move, the lines that waste least first. None if lost or too large."""
    seen, order, waiting = set(), count(1), [(0, 0, 0, start)]
    while waiting and len(seen) < 200:
        _, _, moves, position = heappop(waiting)
        if position.is_won:
            return moves
        key = frozenset(position.piles), frozenset(position.cells), position.foundations
        if key not in seen:
            seen.add(key)
            for move in position.legal_moves():
                after = position.after([move])
                heappush(waiting, (moves + 1 - after.cards_home, -next(order), moves + 1, after))
    return None


def fewest_moves_with_endless_cells(position):
    """Every order in which the cards could go home."""
    over = {card: set(pile[at + 1 :]) for pile in position.piles for at, card in enumerate(pile)}

    @cache
    def least(home):
        out = {card for card in DECK if card.rank > home[card.suit]}
        unmoved = out.difference(*(cards for card, cards in over.items() if card not in out))
        costs = [
            len(over.get(Card(home[suit] + 1, suit), set()) & unmoved)
            + least((*home[:suit], home[suit] + 1, *home[suit + 1 :]))
            for suit in Suit
            if home[suit] < 13
        ]
        return 1 + min(costs) if costs else 0

    return least(position.foundations)


def scattered(rules, random, lowest, highest):
    """The top of each suit, anywhere, in a game that may have had piles taken away."""
    home = tuple(random.randint(lowest, highest) for _ in Suit)
    cards = [card for card in DECK if card.rank > home[card.suit]]
    random.shuffle(cards)
    cells = tuple(cards.pop() if random.random() < 0.6 else None for _ in range(rules.cells))
    piles = [[] for _ in range(rules.piles)]
    for card in cards:
        random.choice(piles).append(card)
    return Position(rules, tuple(map(tuple, piles)), cells, home)


def test_the_bound_counts_a_deadlock_between_suits():
    assert bound(endgame(WINERY, "QS KH", "QH KS")) == 5
    assert bound(endgame(WINERY, "QS KS", "QH KH")) == 6
    assert bound(endgame(WINERY, "KS QS", "KH QH")) == 4


@every_game_sampled("fortress", "good-measure", "citadel", games=PLAIN_GAMES)
def test_the_bound_never_overestimates_and_the_proof_finds_the_shortest(rules):
    random, aside = Random(rules.id), []
    while len(aside) < 10:
        piles = random.choice([2, 3, 3, 4, 4, rules.piles])
        position = scattered(replace(rules, piles=piles), random, 9, 11)
        if len(solve(position).line) + position.cards_home > 52 and (
            fewest := fewest_moves(position)
        ):
            assert bound(position) == fewest_moves_with_endless_cells(position) <= fewest
            assert len(shortest_win(position)) == fewest
            assert shortest_win(position, fewest - 1) == EXHAUSTED
            aside.append(fewest + position.cards_home - 52)
    assert max(aside) >= 2


@every_game_sampled("winery", "fortress", "freecell", "citadel", games=PLAIN_GAMES)
def test_the_proof_agrees_with_a_plain_search_when_space_is_short(rules):
    random, wins = Random(rules.id), 0
    while wins < 30:
        piles = random.randint(4, 7) - rules.cells // 2
        position = scattered(replace(rules, piles=piles), random, 6, 9)
        searcher = Searcher(position)
        outcome = searcher.run(Weights(over_own_suit=1, move=1), Limits(20_000, bound=200))
        if outcome >= 0:
            fewest, wins = len(searcher.line(outcome)), wins + 1
            assert bound(position) <= fewest == len(shortest_win(position))


def test_a_shortest_win_can_take_a_card_back():
    position = deal(WINERY, 185)
    line, taken_back = shortest_win(position), 0
    for move in line:
        taken_back += position.is_home(move.card)
        position = position.play(move)
    assert position.is_won
    assert sum(move.to == HOME for move in line) == 52 + taken_back > 52


@pytest.mark.parametrize(
    ("game", "number"),
    [*(("winery", n) for n in (1, 3, 6, 10, 11, 12, 24, 25)), ("freecell", 2), ("freecell", 3)],
)
def test_par_is_the_known_shortest(game, number):
    par = shortest(deal(GAMES[game], number))
    assert (len(par.line), par.proved_shortest) == (SHORTEST[game, number], True)


def test_a_proof_that_runs_out_of_room_claims_nothing():
    win = solve(position := deal(WINERY, 17))
    assert shortest_win(position) == GAVE_UP
    assert prove_shortest(position, win, 1000) == win


def test_a_proof_under_way_gives_way_until_it_has_lost_four_seconds(monkeypatch):
    """The stop flag shares its memory with node 1000's top cards, so storing that node sets it."""
    prover, stopped_at = Prover(deal(WINERY, 23)), []
    whole = prover.find_shorter(200, 5000), prover.positions_seen
    rigged = shared_memory()._replace(counters=shared_memory().states[1000, 1:])
    rigged.counters[:] = 0
    for module in (memory, encoding):
        monkeypatch.setattr(module, "shared_memory", lambda: rigged)

    def pause_if_wanted():
        if rigged.counters[STOP]:
            stopped_at.append(prover.positions_seen // 100)
            memory.cancel_pause()

    monkeypatch.setattr(memory, "pause_if_wanted", pause_if_wanted)
    monkeypatch.setattr(memory, "time", SimpleNamespace(thread_time=lambda: 4 * len(stopped_at)))
    assert (prover.find_shorter(200, 5000), prover.positions_seen) == whole
    assert stopped_at == [10, 10]


def test_a_daily_is_the_seeds_first_deal_whose_par_is_proved(monkeypatch):
    number, par = jobs.find_daily(FORTRESS, Difficulty.HARD, "seed")
    stocked, its_par = jobs.find_deal(FORTRESS, Difficulty.HARD, "seed")
    assert (number, len(par.line)) == (stocked, len(its_par.line))
    assert (par.proved_shortest, par.difficulty) == (True, Difficulty.HARD)
    prove_shortest(position := deal(FORTRESS, number), solve(position), jobs.DAILY_BUDGET)
    monkeypatch.setattr(jobs, "DAILY_BUDGET", Searcher(position).positions_seen // 2)
    other, par = jobs.find_daily(FORTRESS, Difficulty.HARD, "seed")
    assert other != number
    assert (par.proved_shortest, par.difficulty) == (True, Difficulty.HARD)
    assert deal(FORTRESS, other).after(par.line).is_won
