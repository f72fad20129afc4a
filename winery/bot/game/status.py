"""The text above a board."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control
from winery.data.game.games import Game, Status
from winery.data.players.settings import Player
from winery.data.records import LAST_STEP, Rating
from winery.engine.analysis.dead_ends import is_dead_end, taps_go_in_circles
from winery.engine.analysis.reasons import explain_move
from winery.engine.cards import DECK
from winery.engine.moves import DRAW, HOME, MOVES, WASTE, Move
from winery.engine.notation.descriptions import describe_move
from winery.engine.position import Position
from winery.engine.taps import Landing, choices, choices_at, has_a_tap, landing
from winery.words import tr, tr_count

TIPS = {
    # Translators: These six must each fit one line of a phone, which is about 35 letters.
    "green": tr("A green button sends its card home."),
    "blue": tr("A blue button builds on another card."),
    "grey": tr("A grey button uses an empty place."),
    "correction": tr("“Instead” replaces your last move."),
    "home": tr("Home sends up every card that fits."),
    "run": tr("Run moves several cards in one tap."),
}
"""Each takes the last move's line once, when a player first meets it, so no button shifts."""
_COLOURS = {
    Landing.HOME: "green",
    Landing.BUILD: "blue",
    Landing.EMPTY: "grey",
    Landing.CELL: "grey",
}


def new_tip(player: Player, game: Game, last_row: Iterable[Button]) -> str | None:
    """Name a kind of button that this board has and that has not been explained to the player."""
    due = [name for name in TIPS if not player.knows(name)]
    if not due:
        return None
    controls = (Control.read(button.custom_id or "") for button in last_row)
    met = {"correction" if one.act == Act.INSTEAD else one.detail for one in controls}
    if any(colour in due for colour in _COLOURS.values()):
        keys = (choices_at(game.position, place) for place in game.position.places)
        met.update(_COLOURS[landing(game.position, moves[0].to)] for moves in keys if moves)
    return next((name for name in due if name in met), None)


def move_with_reason(position: Position, line: Sequence[Move]) -> str:
    """Describe the line's first move, with a reason taken from the moves that follow it."""
    sentence = markup.with_cards(explain_move(position, line, "{move}"))
    return sentence.replace("{move}", markup.cards(describe_move(position, line[0])))


def par(rating: Rating | None) -> str | None:
    """Write the par, with a star if it is proved shortest. The low levels show none."""
    if rating is None or rating.par is None or rating.is_made:
        return None
    return tr("par {moves}", moves=rating.par) + ("★" if rating.proved else "")


def level(number: int | None) -> str | None:
    return tr("level {number}", number=number) if number else None


def figures(game: Game, *, known_winnable: bool = False) -> str:
    help_or_level = tr("assisted") if game.assisted else level(game.level)
    caution = not (game.assisted or known_winnable or game.level) and tr("may be impossible")
    shown_par = game.par and par(game.rating)
    return markup.dotted(markup.moves(len(game.history.moves)), shown_par or caution, help_or_level)


def outcome(game: Game) -> str:
    """Say how a game ended or how far it has come, for a list of games."""
    moves = len(game.history.moves)
    if game.status is Status.WON and game.assisted:
        return tr_count("Won in {count} move, assisted", "Won in {count} moves, assisted", moves)
    if game.status is Status.WON:
        return tr_count("Won in {count} move", "Won in {count} moves", moves)
    if game.is_over:
        return tr_count("Given up after {count} move", "Given up after {count} moves", moves)
    progress = tr_count(
        "{home} of {all} cards home in {count} move",
        "{home} of {all} cards home in {count} moves",
        moves,
        home=game.position.cards_home,
        all=len(DECK),
    )
    # Translators: {progress} is such as "12 of 52 cards home in 30 moves".
    return tr("Unfinished: {progress}", progress=progress)


def _last_turn(game: Game) -> str:
    history = game.history
    turn = history.turns[-1]
    if turn[0] == DRAW and not history.ends_in_shortcut:
        return _draws(game)
    if history.ends_in_shortcut:
        home = sum(move.to == HOME for move in turn)
        carried = len({move.card for move in turn if move.to not in (HOME, WASTE)})
        return markup.dotted(
            carried and tr_count("{count} card moved", "{count} cards moved", carried),
            home and markup.cards_home(home),
        )
    text = markup.cards(describe_move(history.previous, turn[0]))
    if home := len(turn) - 1:
        return tr_count(
            "{move}, then {count} card home", "{move}, then {count} cards home", home, move=text
        )
    return text


def _draws(game: Game) -> str:
    turn = game.history.turns[-1]
    top = game.history.previous.after(turn[: turn.count(DRAW)]).tops[WASTE]
    if top is None:
        return tr("Turned the waste over")
    card, home = markup.cards(str(top)), len(turn) - turn.count(DRAW)
    if home or len(turn) == 1:
        return markup.dotted(tr("Drew {card}", card=card), home and markup.cards_home(home))
    if choices(game.position, top):
        return tr("Drew until {card}, which can be played", card=card)
    return tr("Drew every card, and none can be played")


def undone(game: Game) -> str:
    """Describe the turn that has just been undone."""
    return tr("Undone: {move}", move=_last_turn(replace(game, history=game.history.redo())))


def news(game: Game, note: str) -> str:
    """Say what has just happened. A note hides the last move, unless it has `→` buttons."""
    if not game.history.turns:
        return note
    if not note:
        return _last_turn(game)
    last = game.history.alternatives() and tr("last move {move}", move=_last_turn(game))
    return markup.dotted(note, last)


def last_line(game: Game, note: str, stuck: str | None = None) -> str:
    """Return the last line of a board's text, which is empty if there is nothing to say."""
    if stuck and not game.history.turns:
        return stuck
    latest = news(game, note)
    return "\n".join(filter(None, [stuck, latest and f"-# {latest}"]))


def hint(game: Game) -> str | None:
    if game.hint is None:
        return None
    if game.hint.move is None:
        if game.hint.unasked and game.hint.back_to == len(game.history.turns) - 1:
            return "🧭 " + tr("**That move lost the game.**")
        if game.hint.unasked:
            return "🧭 " + tr("**A recent move lost the game.**")
        if game.hint.impossible:
            return tr("**This deal cannot be won,** however it is played.")
        return tr("**This can no longer be won.**")
    return f"💡 {_advice(game, MOVES[game.hint.move], game.hint.step)}"


def _advice(game: Game, move: Move, step: int) -> str:
    if step == 1:
        return tr("Winnable! Hint again for the card.")
    if step < LAST_STEP:
        if move == DRAW:
            return tr("Draw from the stock. Hint again to play it.")
        card = markup.cards(str(move.card))
        if game.position.is_home(move.card):
            return tr("Take {card} back from home. Hint again to play it.", card=card)
        return tr("Move {card}. Hint again for where.", card=card)
    line = game.plan.rest_from(game.position) if game.plan else ()
    return move_with_reason(game.position, line or [move])


def why_stuck(game: Game, *, one_try: bool) -> str | None:
    on_table = has_a_tap(game.position)
    if is_dead_end(game.position):
        what, ways = tr("**No moves left**."), _ways_out(game, one_try=one_try)
    elif not on_table or taps_go_in_circles(game.position):
        what = tr("**No moves left** on the table.")
        ways = tr("Undo, restart, or take a card back under More.")
    else:
        return None
    if one_try and game.history.last_turning_up:
        ways = tr("A card that is turned up stays up, so you may have to give up.")
    if on_table or any(map(game.history.choices_at, game.position.places)):
        what = tr("**No moves left** but ones that go in circles.")
    caution = "" if game.assisted or one_try else "\n-# " + tr("Review counts as help.")
    return f"{what} {ways}{caution}"


def _ways_out(game: Game, *, one_try: bool) -> str:
    if one_try:
        return tr("Undo, restart or give up.")
    return tr("Undo, restart or take a new deal.") if game.history.turns else tr("Take a new deal.")


def finish(game: Game) -> str:
    moves = len(game.history.moves)
    if game.status is Status.GIVEN_UP:
        return tr_count(
            "Given up with {home} of {all} cards home in {count} move.",
            "Given up with {home} of {all} cards home in {count} moves.",
            moves,
            home=game.position.cards_home,
            all=len(DECK),
        )
    how = markup.dotted(
        f"⏱️ {markup.duration(game.seconds)}",
        game.undos and not game.is_low_level and markup.undos(game.undos),
        game.assisted and tr("assisted"),
    )
    lines = ["### 🍷 " + tr_count("Won in {count} move!", "Won in {count} moves!", moves), how]
    if game.rating and game.par:
        lines.insert(1, _score(moves, game.par, proved=game.rating.proved))
    return "\n".join(lines)


def _score(moves: int, par: int, *, proved: bool) -> str:
    if moves == par:
        return tr("Right on par, the shortest win.") if proved else tr("Right on par.")
    if moves < par:
        return tr("That beats par, which was {par}.", par=par)
    if proved:
        return tr("Par, the shortest win, is {par}.", par=par)
    return tr("Par, the best known, is {par}.", par=par)
