"""Where every card is, which moves are legal, and why any other move is not.

No reason for refusing a move depends on a card that the player has not seen.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from winery.engine.cards import ACE, DECK, KING, ORDERS, UNSEEN, Card, Suit, card_at
from winery.engine.errors import IllegalMove
from winery.engine.moves import CELLS, DRAW, HOME, PILES, WASTE, Move, Place, Zone
from winery.engine.rules import Rules
from winery.words import one_of, tr

_SUITS = tuple(Suit)


@dataclass(frozen=True)
class Position:
    rules: Rules
    piles: tuple[tuple[Card, ...], ...]
    """Each pile is listed from its bottom card to its top card."""
    cells: tuple[Card | None, ...] = ()
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    """How many cards of each suit are home, indexed by `Suit`."""
    base: int = ACE
    """The rank that every foundation starts with. It means nothing unless `has_base`."""
    face_down: frozenset[Card] = frozenset()
    """The cards in the piles that have not been turned up."""
    stock: tuple[Card, ...] = ()
    """The next card to be drawn comes first."""
    waste: tuple[Card, ...] = ()
    """The last card drawn, which is the one that can move, comes last."""
    stock_seen: bool = field(default=False, compare=False)
    """Whether the waste has been turned over, so that the player has seen all of the stock."""

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the cached properties out when a position is pickled for another process."""
        return Position, tuple(getattr(self, one.name) for one in fields(self))

    @property
    def cards_home(self) -> int:
        return sum(self.foundations)

    @property
    def is_won(self) -> bool:
        return self.cards_home == len(DECK)

    @property
    def has_base(self) -> bool:
        return not self.rules.chooses_base or any(self.foundations)

    @property
    def unseen(self) -> frozenset[Card]:
        """The cards whose places the player does not know."""
        return self.face_down if self.stock_seen else self.face_down.union(self.stock)

    @property
    def seen(self) -> "Position":
        """The position as the player knows it, with `UNSEEN` for each card that is `unseen`.

        Whatever is shown to a player is made from this.
        """
        if not (self.face_down or self.stock):
            return self
        unseen = self.unseen
        *piles, stock = (
            tuple([UNSEEN if card in unseen else card for card in cards])
            for cards in (*self.piles, self.stock)
        )
        face_down = frozenset([UNSEEN] if self.face_down else [])
        return replace(self, piles=tuple(piles), stock=stock, face_down=face_down)

    @property
    def places(self) -> tuple[Place, ...]:
        """The places of this game's piles, followed by those of its cells and its waste."""
        places = PILES[: len(self.piles)] + CELLS[: len(self.cells)]
        return (*places, WASTE) if self.rules.stock else places

    @property
    def cells_in_play(self) -> list[tuple[Place, Card | None]]:
        """Each cell and its card. A reserve takes no card, so once it is emptied it is left out."""
        cells = zip(CELLS, self.cells, strict=False)
        return [(place, card) for place, card in cells if card or self.rules.refills_cells]

    @cached_property
    def tops(self) -> dict[Place, Card | None]:
        """The card on top of each pile, in each cell and on top of the waste."""
        cards = [*[pile[-1] if pile else None for pile in self.piles], *self.cells]
        if self.rules.stock:
            cards.append(self.waste[-1] if self.waste else None)
        return dict(zip(self.places, cards, strict=True))

    @cached_property
    def free_cards(self) -> dict[Card, Place]:
        """The cards that may be picked up, alone or with their run, each with its place."""
        rules, free = self.rules, {card: place for place, card in self.tops.items() if card}
        if rules.moves_runs:
            free |= {card: at for at in PILES[: len(self.piles)] for card in self.top_run(at)}
        if rules.takes_back:
            for suit, count in zip(_SUITS, self.foundations, strict=True):
                if count > rules.chooses_base:
                    free[card_at(count, suit, self.base)] = HOME
        return free

    def card_to_move(self, place: Place) -> Card:
        """Return the top card of a place, or raise `IllegalMove` if it has none."""
        if place not in self.tops:
            raise IllegalMove(_no_such_place(self.rules, place))
        if card := self.tops[place]:
            return card
        raise IllegalMove(tr("{place} is empty.", place=place.words))

    def top_run(self, place: Place) -> tuple[Card, ...]:
        """Return the face-up cards built on each other at the top of a pile, the deepest first."""
        pile, bases = self.piles[place.slot], self.rules.bases
        start = len(pile) - 1
        while start > 0 and pile[start - 1] in bases.get(pile[start], ()):
            if pile[start - 1] in self.face_down:
                break
            start -= 1
        return pile[max(start, 0) :]

    def order(self, card: Card) -> int:
        """Return the card's place on its foundation, from 1 for the base rank to 13."""
        return ORDERS[self.base][card.rank]

    def foundation_top(self, suit: Suit) -> Card | None:
        count = self.foundations[suit]
        return card_at(count, suit, self.base) if count else None

    def next_home(self, suit: Suit) -> Card | None:
        """Return the card that a foundation takes next, or None if it is full or has no base."""
        count = self.foundations[suit]
        return card_at(count + 1, suit, self.base) if count < KING and self.has_base else None

    def is_home(self, card: Card) -> bool:
        return ORDERS[self.base][card.rank] <= self.foundations[card.suit]

    def place_of(self, card: Card) -> Place:
        """Return where the card is. The stock counts as part of the waste."""
        if self.is_home(card):
            return HOME
        if card in self.cells:
            return CELLS[self.cells.index(card)]
        return next((PILES[slot] for slot, pile in enumerate(self.piles) if card in pile), WASTE)

    def destinations(self, card: Card) -> list[Place]:
        """Return every place where the card may go: home first, then piles, then cells."""
        return self.movable.get(card, [])

    @cached_property
    def movable(self) -> dict[Card, list[Place]]:
        """The destinations of each card that can move. Only this decides where a card may go."""
        rules, tops, free = self.rules, self.tops, self.free_cards
        order, foundations, has_base = ORDERS[self.base], self.foundations, self.has_base
        alone = [c for c, at in free.items() if tops.get(at, c) == c] if rules.moves_runs else free
        found = {
            card: [HOME]
            for card in alone
            if order[card.rank] == foundations[card.suit] + 1 or not has_base
        }
        if rules.base_comes_first and not has_base:
            return found
        takers, empty_cells = rules.takers, []
        refilling = (free if rules.refills_with_runs else alone) if rules.refills else ()
        if rules.refills_with_kings:
            refilling = [card for card in refilling if card.rank == KING]
        for place, top in tops.items():
            if place.zone is Zone.PILE:
                for card in takers[top] if top else refilling:
                    if card in free and free[card] != place:
                        found.setdefault(card, []).append(place)
            elif top is None and place.zone is Zone.CELL and rules.refills_cells:
                empty_cells.append(place)
        for card in alone if empty_cells else ():
            found.setdefault(card, []).extend(empty_cells)
        return {card: found[card] for card in free if card in found}

    @property
    def can_draw(self) -> bool:
        must_choose = self.rules.base_comes_first and not self.has_base
        return bool(self.stock or self.waste) and not must_choose

    def legal_moves(self) -> list[Move]:
        moves = [Move(card, to) for card, places in self.movable.items() for to in places]
        return [*moves, DRAW] if self.can_draw else moves

    def play(self, move: Move) -> "Position":
        """Return the position after a move, or raise `IllegalMove` with the reason."""
        if not (self.can_draw if move == DRAW else move.to in self.destinations(move.card)):
            raise IllegalMove(_why_illegal(self, move))
        return self.after((move,))

    def after(self, moves: Iterable[Move]) -> "Position":
        """Return the position after these moves, without checking that they are legal."""
        piles, cells, foundations = list(self.piles), list(self.cells), list(self.foundations)
        base, face_down, stock, waste = self.base, self.face_down, self.stock, self.waste
        stock_seen, rules = self.stock_seen, self.rules
        slot_of = {pile[-1]: slot for slot, pile in enumerate(piles) if pile}
        to_pile, to_cell, to_waste = Zone.PILE, Zone.CELL, Zone.WASTE  # Quicker as local names.
        for card, (zone, slot) in moves:
            if zone is to_waste:
                stock_seen = stock_seen or not stock
                stock, waste = (stock[1:], (*waste, stock[0])) if stock else (waste, ())
                continue
            moved: tuple[Card, ...] = (card,)
            source, depth = slot_of.pop(card, None), -1
            if source is None and rules.moves_runs:
                for at, pile in enumerate(piles):
                    if card in pile:
                        source, depth = at, pile.index(card)
                        moved = pile[depth:]
            if source is not None:
                piles[source] = rest = piles[source][:depth]
                if rest:
                    slot_of[rest[-1]] = source
                    face_down = face_down and face_down.difference(rest[-1:])
            elif card in cells:
                cells[cells.index(card)] = None
            elif card in waste:
                waste = waste[:-1]
            else:
                foundations[card.suit] -= 1
            if zone is to_pile:
                if piles[slot]:
                    slot_of.pop(piles[slot][-1], None)
                piles[slot] += moved
                slot_of[moved[-1]] = slot
            elif zone is to_cell:
                cells[slot] = card
            else:
                if rules.chooses_base and not any(foundations):
                    base = card.rank
                foundations[card.suit] += 1
        board = tuple(piles), tuple(cells), tuple(foundations)
        return Position(rules, *board, base, face_down, stock, waste, stock_seen)


def _why_illegal(position: Position, move: Move) -> str:
    """Return the reason for a move that `Position.play` refuses."""
    rules = position.rules
    if move != DRAW and (reason := why_not_free(position, move.card)):
        return reason
    if move == DRAW and not rules.stock:
        return _no_such_place(rules, WASTE)
    if rules.base_comes_first and not position.has_base:
        return tr("the first move must send a card home, to choose the base rank.")
    return tr("the stock is used up.") if move == DRAW else _why_not_there(position, move)


def why_not_free(position: Position, card: Card) -> str | None:
    """Return the reason why the card cannot be picked up, or None if it can."""
    if card in position.free_cards:
        return None
    if card in position.unseen:
        return tr("{card} has not been turned up yet.", card=card)
    place, rules = position.place_of(card), position.rules
    if place == WASTE:
        return tr("{card} is not on top of the waste.", card=card)
    if place != HOME:
        return _what_covers(position, card)
    if not rules.takes_back:
        return tr("{card} is home, and in {game} it stays there.", card=card, game=rules.name)
    if rules.chooses_base and card.rank == position.base:
        return tr("{card} is a base card, so it stays home.", card=card)
    cover = card_at(position.order(card) + 1, card.suit, position.base)
    return tr("{card} is home, under {cover}.", card=card, cover=cover)


def why_not_on_top(position: Position, card: Card) -> str | None:
    """Return why a card that is not home cannot be built on, or None if nothing covers it."""
    if card in position.tops.values():
        return None
    return why_not_free(position, card) or _what_covers(position, card)


def _no_such_place(rules: Rules, place: Place) -> str:
    if place == WASTE:
        return tr("{game} has no stock to draw from.", game=rules.name)
    return tr("{game} has no {place}.", game=rules.name, place=place.words)


def _what_covers(position: Position, card: Card) -> str:
    pile = position.seen.piles[position.place_of(card).slot]
    cover = pile[pile.index(card) + 1]
    if cover == UNSEEN:
        return tr("{card} is under a face-down card.", card=card)
    return tr("{card} is under {cover}.", card=card, cover=cover)


def _why_not_there(position: Position, move: Move) -> str:
    (card, to), rules = move, position.rules
    source = position.place_of(card)
    if source == to == HOME:
        return tr("{card} is already home.", card=card)
    if source == to:
        return tr("{card} is already in {place}.", card=card, place=to.words)
    if to == WASTE:
        return tr("only a draw puts a card on the waste.")
    if to.zone is not Zone.PILE and position.tops.get(source, card) != card:
        return _what_covers(position, card)
    if to == HOME:
        wanted = position.next_home(card.suit)
        return tr("the {suit} foundation takes {card} next.", suit=card.suit.symbol, card=wanted)
    if to not in position.tops:
        return _no_such_place(rules, to)
    top = position.tops[to]
    if to.zone is Zone.CELL:
        if rules.refills_cells:
            return tr("{place} already holds {top}.", place=to.words, top=top)
        return tr("in {game} no card goes to a cell.", game=rules.name)
    if top is None:
        if not rules.refills:
            return tr("in {game} an empty pile stays empty.", game=rules.name)
        if rules.refills_with_kings and card.rank != KING:
            return tr("an empty pile takes only a king.")
        return tr("an empty pile takes one card, not a run.")
    if takes := rules.takers[top]:
        return tr("{place} takes {takes}.", place=to.words, takes=one_of(takes))
    return tr("{place} ends in {top}, which takes no card.", place=to.words, top=top)
