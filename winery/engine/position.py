"""A position says where every card is, and generates the legal moves."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from winery.engine.cards import DECK, Card, Suit
from winery.engine.errors import IllegalMove
from winery.engine.moves import CELLS, HOME, PILES, Move, Place, Zone
from winery.engine.rules import Rules
from winery.engine.text import listed


@dataclass(frozen=True)
class Position:
    rules: Rules
    piles: tuple[tuple[Card, ...], ...]
    """Each pile is listed from its bottom card to its top card, which is the one that can move."""
    cells: tuple[Card | None, ...] = ()
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    """The rank each suit has reached, indexed by `Suit`."""

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the cached properties out when a position is pickled for another process."""
        return Position, (self.rules, self.piles, self.cells, self.foundations)

    @property
    def cards_home(self) -> int:
        return sum(self.foundations)

    @property
    def is_won(self) -> bool:
        return self.cards_home == len(DECK)

    @property
    def places(self) -> tuple[Place, ...]:
        """The places of this game's piles, followed by those of its cells."""
        return PILES[: len(self.piles)] + CELLS[: len(self.cells)]

    @cached_property
    def tops(self) -> dict[Place, Card | None]:
        """The card on top of each pile and in each cell."""
        cards = [pile[-1] if pile else None for pile in self.piles]
        return dict(zip(self.places, (*cards, *self.cells), strict=True))

    @cached_property
    def free_cards(self) -> dict[Card, Place]:
        """The cards that may be picked up, each with the place that it is in."""
        free = {card: place for place, card in self.tops.items() if card}
        if self.rules.takes_back:
            for suit, rank in enumerate(self.foundations):
                if rank:
                    free[DECK[4 * (rank - 1) + suit]] = HOME
        return free

    def foundation_top(self, suit: Suit) -> Card | None:
        rank = self.foundations[suit]
        return Card(rank, suit) if rank else None

    def is_home(self, card: Card) -> bool:
        return card.rank <= self.foundations[card.suit]

    def place_of(self, card: Card) -> Place:
        if self.is_home(card):
            return HOME
        if card in self.cells:
            return CELLS[self.cells.index(card)]
        return next(PILES[slot] for slot, pile in enumerate(self.piles) if card in pile)

    def destinations(self, card: Card) -> list[Place]:
        """Return every place where the card may go: home first, then piles, then cells."""
        return self.movable.get(card, [])

    @cached_property
    def movable(self) -> dict[Card, list[Place]]:
        """The destinations of each card that can move. Only this decides what is legal."""
        tops, takers, foundations = self.tops, self.rules.building.takers, self.foundations
        free, empty_cells = self.free_cards, []
        found = {card: [HOME] for card in free if card.rank == foundations[card.suit] + 1}
        for place, top in tops.items():
            if place.zone is Zone.CELL:
                empty_cells += [] if top else [place]
            elif top or self.rules.refills:
                for card in takers[top] if top else free:
                    if card in free:
                        found.setdefault(card, []).append(place)
        return {card: to for card in free if (to := found.get(card, []) + empty_cells)}

    def legal_moves(self) -> list[Move]:
        return [Move(card, to) for card, places in self.movable.items() for to in places]

    def play(self, move: Move) -> "Position":
        """Return the position after a move, or raise `IllegalMove` with the reason."""
        if move.to not in self.destinations(move.card):
            raise IllegalMove(f"{self.why_not_free(move.card) or self._why_not_there(move)}.")
        return self.after((move,))

    def after(self, moves: Iterable[Move]) -> "Position":
        """Return the position after these moves, without checking that they are legal."""
        piles, cells, foundations = list(self.piles), list(self.cells), list(self.foundations)
        slot_of = {pile[-1]: slot for slot, pile in enumerate(piles) if pile}
        for card, (zone, slot) in moves:
            if (source := slot_of.pop(card, None)) is not None:
                piles[source] = rest = piles[source][:-1]
                if rest:
                    slot_of[rest[-1]] = source
            elif card in cells:
                cells[cells.index(card)] = None
            else:
                foundations[card.suit] -= 1
            if zone is Zone.PILE:
                piles[slot] += (card,)
                slot_of[card] = slot
            elif zone is Zone.CELL:
                cells[slot] = card
            else:
                foundations[card.suit] += 1
        return Position(self.rules, tuple(piles), tuple(cells), tuple(foundations))

    def why_not_free(self, card: Card) -> str | None:
        """Return the reason why the card cannot be picked up, or None if it can."""
        if card in self.free_cards:
            return None
        place = self.place_of(card)
        if place != HOME:
            pile = self.piles[place.slot]
            return f"{card} is under {pile[pile.index(card) + 1]}"
        if not self.rules.takes_back:
            return f"{card} is home, and in {self.rules.name} it stays there"
        return f"{card} is home, under {Card(card.rank + 1, card.suit)}"

    def _why_not_there(self, move: Move) -> str:
        card, to = move
        if self.place_of(card) == to:
            return f"{card} is already {'home' if to == HOME else f'in {to}'}"
        if to == HOME:
            needed = Card(self.foundations[card.suit] + 1, card.suit)
            return f"the {card.suit.symbol} foundation takes {needed} next"
        if to not in self.tops:
            return f"{self.rules.name} has no {to}"
        top = self.tops[to]
        if top is None:
            return f"in {self.rules.name} an empty pile stays empty"
        if to.zone is Zone.CELL:
            return f"{to} already holds {top}"
        if takes := self.rules.building.takers[top]:
            return f"{to} takes {listed(takes, 'or')}"
        return f"{to} ends in {top}, which takes no card"
