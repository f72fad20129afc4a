"""The menus and questions that take the keypad's place: More, the base, and costly buttons."""

from collections.abc import Iterator

from discord import ButtonStyle, SelectOption, ui

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control, explains, route
from winery.bot.display import controls, markup
from winery.bot.display.choices import game_menu
from winery.bot.display.controls import Act, Button, Control, Row, my_games_button, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.display.second_press import ASK_FIRST, COSTLY, NEVER_MIND, Question
from winery.bot.game.keypad import corrections
from winery.bot.game.message import heading, if_allowed, picture, redrawn_board, view_of
from winery.engine.analysis.landmarks import Landmark, landmarks
from winery.engine.moves import HOME, Move
from winery.engine.notation.descriptions import describe_move
from winery.engine.position import Position
from winery.engine.taps import all_choices, base_choices, moves_home, seen_stock_moves
from winery.play.game.actions import Ability
from winery.play.game.advice import review_ahead
from winery.play.game.fair_play import NeedsConsent
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat
from winery.words import say, tr

OTHER_MOVE = "other-move"


@control(Act.MORE)
async def more(request: Request) -> Screen:
    seat = await take_seat(request.services, request.caller, request.game_id)
    if seat.game.is_over:
        return redrawn_board(request, seat)
    game, view = seat.game, view_of(seat.game)
    menu, another = view.more(seat), view.next_game(game)
    parts: list[Part] = [*menu.rows, *_ways_back(seat), *menu_of_moves(seat)]
    review = if_allowed(seat, Ability.REVIEW, Act.REVIEW, tr("Review"))
    if game.history.turns and review:
        caution = tr("Until the game is over, Review counts as help.")
        if allowed(seat).one_try:  # Of ranked games, only a try to improve on a win has Review.
            caution = tr("Review makes your result final.")
        parts.append(ui.Section(f"-# {caution}", accessory=review[0]))
    restart = Control.on(game, Act.RESTART).button(menu.restart_label)
    # Back lies where More was, so a double tap only opens and closes the menu.
    tools = [Control.on(game, Act.TYPE).button(tr("Type moves")), _back(seat), *_export(seat)]
    tool_row = rows(*tools)[0]
    parts += [
        *rows(
            *if_allowed(seat, Ability.GIVE_UP, Act.ASK_GIVE_UP, tr("Give up"), ButtonStyle.danger),
            *([restart] if allowed(seat).may_go_back_to(0) else []),
            another.control.button(another.label_in_play),
            *tools[len(tool_row.children) :],
        ),
        tool_row,
        Row(
            Control.on(game, Act.RULES, game.rules.id).button(tr("Rules")),
            Control(Act.SETTINGS).button(tr("Settings")),
            my_games_button(),
        ),
    ]
    return _under_the_board(seat, *parts)


def _ways_back(seat: Seat) -> Iterator[Part]:
    """Yield a button for the latest landmark, and a menu of the earlier ones."""
    game, rights = seat.game, allowed(seat)
    if Ability.UNDO not in rights or not (found := landmarks(game.history, rights.earliest_turn)):
        return

    def when(one: Landmark) -> str:
        move = tr("Move {number}", number=one.moves)
        return markup.dotted(move, markup.cards_home(one.position.cards_home))

    latest, *earlier = found
    button = Control.on(game, Act.GO_BACK, str(latest.turns)).button(tr("Rewind"))
    yield ui.Section(f"{markup.with_cards(latest.words)}\n-# {when(latest)}", accessory=button)
    if earlier:
        options = (
            SelectOption(label=one.words, value=str(one.turns), description=when(one))
            for one in earlier
        )
        yield Control.on(game, Act.GO_BACK).menu(tr("Rewind further"), options)


def menu_of_moves(seat: Seat) -> list[Row]:
    """Return the menu of corrections and of every move that no key makes. A long one is split."""
    game, rights = seat.game, allowed(seat)
    options = [
        SelectOption(
            label=one.label or "",
            value=Control.read(one.custom_id or "").detail,
            description=tr("Replaces the last move"),
        )
        for one in corrections(game, rights, seat.player.autoplay)
    ]
    if Ability.MOVE in rights:
        options += [_option(game.position.seen, move) for move in _moves_with_no_key(seat)]
    return [
        Control.on(game, OTHER_MOVE, str(n)).menu(
            tr("More moves") if n else tr("Make a move that has no button"), options[n:]
        )
        for n in range(0, len(options), controls.MOST_OPTIONS)
    ]


def _moves_with_no_key(seat: Seat) -> list[Move]:
    history, position = seat.game.history, seat.game.position
    if view_of(seat.game).board(seat, "").needed_places:  # Some keys are not shown.
        return all_choices(position)
    keys = [move for place in position.places for move in history.choices_at(place)[:1]]
    moves = base_choices(position) + all_choices(position) + seen_stock_moves(position)
    return [move for move in moves if move not in keys]


def _option(position: Position, move: Move) -> SelectOption:
    label, description = describe_move(position, move), None
    if move.to == HOME and not position.has_base:
        label = tr("Base {rank}: {card} goes home", rank=move.card.rank_label, card=move.card)
        following = len(moves_home(position.after([move])))
        description = tr("Cards that can follow at once: {number}", number=following)
    elif position.is_home(move.card):
        description = tr("Take a card back from home")
    elif move.card not in position.free_cards:
        description = tr("Play a card seen in the stock")
    return SelectOption(label=label, value=move.code, description=description)


@control(Act.AFTER_GAME)
async def after_game(request: Request) -> Screen:
    seat = await find_seat(request.services, request.caller, request.game_id)
    buttons = rows(
        *if_allowed(seat, Ability.REPLAY, Act.REPLAY, tr("Replay")),
        *if_allowed(seat, Ability.SAME_DEAL, Act.SAME_DEAL, tr("Retry")),
        *if_allowed(seat, Ability.CHALLENGE, Act.CHALLENGE, tr("Challenge")),
        *_export(seat),
        my_games_button(),
        _back(seat),
    )
    return _under_the_board(seat, game_menu(), *view_of(seat.game).more(seat).rows, *buttons)


@control(Act.ASK_BASE)
async def ask_base(request: Request) -> Screen:
    seat = await take_seat(request.services, request.caller, request.game_id)
    position = seat.game.position.seen
    if seat.game.is_over or position.has_base:
        return redrawn_board(request, seat)
    options = (_option(position, move) for move in base_choices(position))
    question = tr("**Which rank goes home first?** All suits start there, and go on from K to A.")
    menu = Control.on(seat.game, Act.BASE).menu(tr("Choose the base"), options)
    back = Control.on(seat.game, Act.BOARD).back_button()
    return _under_the_board(seat, question, menu, Row(back))


@control(Act.ASK_GIVE_UP)
async def ask_give_up(request: Request) -> Screen:
    seat = await take_seat(request.services, request.caller, request.game_id)
    return redrawn_board(request, seat) if seat.game.is_over else give_up_screen(seat)


def give_up_screen(seat: Seat) -> Screen:
    yes = Control.on(seat.game, Act.GIVE_UP).button(tr("Give up"), ButtonStyle.danger)
    question = tr("**Give up this game?**")
    warning = say(view_of(seat.game).more(seat).give_up_warning)
    return question_screen(seat, f"{question} {warning}", yes)


@control(ASK_FIRST)
async def ask_first(request: Request) -> Answer:
    """Ask about a costly button that came to lie under the player's finger."""
    act, _, detail = request.control.detail.partition(" ")
    if (act, detail) not in COSTLY:
        raise controls.UnknownControl
    request.control = request.control._replace(act=act, detail=detail)
    question, label = map(say, COSTLY[act, detail])
    yes = request.control.button(label)
    if act in (Act.START, Act.LEAVE, Act.EXCLUDE):
        return Screen([question, Question(yes)])
    seat = await find_seat(request.services, request.caller, request.game_id)
    is_free = seat.game.is_over or (seat.game.assisted and act in (Act.HINT, Act.REVIEW))
    is_first_hint = act == Act.HINT and not seat.player.knows("hint")
    asks_itself = allowed(seat).hint_warning or (is_first_hint and traits_of(seat.game).whole_game)
    if is_free or asks_itself:
        return await route(request)
    return question_screen(seat, question, yes)


@explains(NeedsConsent)
def _ask_for_consent(request: Request, warning: NeedsConsent) -> Screen:
    review_ahead(request.services, warning.seat.game)  # A hint needs the same searches.
    act = {Ability.HINT: Act.HINT, Ability.ANSWER: Act.ANSWER}.get(warning.kind, Act.REVIEW)
    question, label = COSTLY[act, ""]
    yes = Control.on(warning.seat.game, act, "sure").button(label)
    return question_screen(warning.seat, f"{say(question)} {warning.words}", yes)


@control(NEVER_MIND)
async def never_mind(_request: Request) -> Screen:
    return Screen([tr("Nothing was changed.")], Where.ASIDE)


def question_screen(seat: Seat, question: str, yes: Button) -> Screen:
    no = Control.on(seat.game, Act.BOARD).button(tr("Keep playing"), ButtonStyle.primary)
    return _under_the_board(seat, question, Question(yes, no))


def _under_the_board(seat: Seat, *parts: Part) -> Screen:
    """Put these in the keypad's place. A shared board's open privately, so that others play on."""
    where = Where.ASIDE if seat.private or traits_of(seat.game).shared else Where.HERE
    return Screen([heading(seat), picture(seat), *parts], where)


def _back(seat: Seat) -> Button:
    return Control.on(seat.game, Act.BOARD).back_button(ButtonStyle.primary)


def _export(seat: Seat) -> list[Button]:
    if seat.game.is_low_level:
        return []
    return if_allowed(seat, Ability.COPY, Act.EXPORT, tr("Export"))
