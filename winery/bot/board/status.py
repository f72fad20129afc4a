"""The text above a board."""

from dataclasses import replace

from winery.bot.board.reasons import move_with_reason
from winery.bot.display import markup
from winery.data.playing.games import Game, Status
from winery.data.records import LAST_STEP, Rating
from winery.engine.analysis.dead_ends import is_dead_end
from winery.engine.cards import DECK
from winery.engine.moves import DRAW, HOME, MOVES, WASTE
from winery.engine.notation.descriptions import describe_move
from winery.engine.taps import choices, has_a_tap
from winery.engine.text import counted


def par(rating: Rating | None) -> str | None:
    """A star marks a par that is proved shortest. The low levels do not show par."""
    if rating is None or rating.par is None or rating.is_made:
        return None
    return f"par {rating.par}{'★' if rating.proved else ''}"


def level(number: int | None) -> str | None:
    return f"level {number}" if number else None


def figures(game: Game, *, known_winnable: bool = False) -> str:
    help_or_level = "assisted" if game.assisted else level(game.level)
    caution = not (game.assisted or known_winnable or game.level) and "may be impossible"
    shown_par = game.par and par(game.rating)
    return markup.dotted(
        counted(len(game.history.moves), "move"), shown_par or caution, help_or_level
    )


def against_par(moves: int, par: int) -> str:
    if moves == par:
        return "right on par"
    return f"{moves - par} over par" if moves > par else f"{par - moves} under par"


def progress(game: Game) -> str:
    moves = counted(len(game.history.moves), "move")
    return f"{game.position.cards_home} of {len(DECK)} cards home in {moves}"


def outcome(game: Game) -> str:
    """For a list of games."""
    moves = counted(len(game.history.moves), "move")
    if game.status is Status.WON:
        return f"Won in {moves}, assisted" if game.assisted else f"Won in {moves}"
    return f"Given up after {moves}" if game.is_over else f"Unfinished: {progress(game)}"


def last_turn(game: Game) -> str:
    history = game.history
    turn = history.turns[-1]
    if turn[0] == DRAW and not history.ends_in_shortcut:
        return _draws(game)
    if history.ends_in_shortcut:
        home = sum(move.to == HOME for move in turn)
        carried = len({move.card for move in turn if move.to not in (HOME, WASTE)})
        return markup.dotted(
            carried and f"{counted(carried, 'card')} moved",
            home and markup.cards_home(home),
        )
    text = markup.cards(describe_move(history.previous, turn[0]))
    return f"{text}, then {counted(len(turn) - 1, 'card')} home" if turn[1:] else text


def _draws(game: Game) -> str:
    turn, top = game.history.turns[-1], game.position.tops[WASTE]
    if home := len(turn) - turn.count(DRAW):
        return f"Drew {markup.cards(str(turn[-home].card))}, then {counted(home, 'card')} home"
    if top is None:
        return "Turned the waste over"
    if len(turn) == 1:
        return f"Drew {markup.cards(str(top))}"
    if choices(game.position, top):
        return f"Drew until {markup.cards(str(top))}, which can be played"
    return "Drew every card, and none can be played"


def undone(game: Game) -> str:
    """For just after an undo."""
    return f"Undone: {last_turn(replace(game, history=game.history.redo()))}"


def news(game: Game, note: str) -> str:
    """After a note, the last move is named only if a `→` button could send it elsewhere."""
    if not game.history.turns:
        return note
    if not note:
        return last_turn(game)
    return markup.dotted(note, game.history.alternatives() and f"last move {last_turn(game)}")


def last_line(game: Game, note: str, stuck: str | None = None) -> str:
    """Empty if there is nothing to say."""
    if stuck and not game.history.turns:
        return stuck
    latest = news(game, note)
    return "\n".join(filter(None, [stuck, latest and f"-# {latest}"]))


def hint(game: Game) -> str | None:
    if game.hint is None:
        return None
    if game.hint.move is None:
        if game.hint.unasked:
            just_now = game.hint.back_to == len(game.history.turns) - 1
            return f"🧭 **{'That move' if just_now else 'A recent move'} lost the game.**"
        if game.hint.impossible:
            return "**This deal cannot be won,** however it is played."
        return "**This can no longer be won.**"
    move = MOVES[game.hint.move]
    if game.hint.step == 1:
        return "💡 Winnable! Hint again for the card."
    if game.hint.step < LAST_STEP and move == DRAW:
        return "💡 Draw from the stock. Hint again to play it."
    if game.hint.step < LAST_STEP and game.position.is_home(move.card):
        return f"💡 Take {markup.cards(str(move.card))} back from home. Hint again to play it."
    if game.hint.step < LAST_STEP:
        return f"💡 Move {markup.cards(str(move.card))}. Hint again for where."
    line = game.plan.rest_from(game.position) if game.plan else ()
    return f"💡 {move_with_reason(game.position, line or [move])}"


def why_stuck(game: Game, *, one_try: bool) -> str | None:
    ways = f"{'Undo, restart or take' if game.history.turns else 'Take'} a new deal."
    if one_try:
        ways = "Undo, restart or give up."
    caution = "" if game.assisted or one_try else "\n-# Review counts as help."
    on_table = has_a_tap(game.position)
    if is_dead_end(game.position):
        circles = " but ones that go in circles" if on_table else ""
        return f"**No moves left**{circles}. {ways}{caution}"
    if not on_table:
        ways = "Undo, restart, or take a card back under More."
        return f"**No moves left** on the table. {ways}{caution}"
    return None


def finish(game: Game) -> str:
    if game.status is Status.GIVEN_UP:
        return f"Given up with {progress(game)}."
    undos = game.undos and not game.is_low_level and counted(game.undos, "undo")
    how = markup.dotted(f"⏱️ {markup.duration(game.seconds)}", undos, game.assisted and "assisted")
    moves = len(game.history.moves)
    lines = [f"### 🍷 Won in {counted(moves, 'move')}!", how]
    if game.rating and game.par:
        lines.insert(1, _score(moves, game.par, proved=game.rating.proved))
    return "\n".join(lines)


def _score(moves: int, par: int, *, proved: bool) -> str:
    if moves == par:
        return "Right on par, the shortest win." if proved else "Right on par."
    if moves < par:
        return f"That beats par, which was {par}."
    return f"Par, the shortest win, is {par}." if proved else f"Par, the best known, is {par}."
