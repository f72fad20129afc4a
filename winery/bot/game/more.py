"""What `More` opens. It takes the keypad's place, so that its choices can redraw the board."""

from discord import ButtonStyle, SelectOption, ui

from winery.bot.display.choices import game_menu
from winery.bot.display.controls import Act, Button, Control, Row, my_games_button, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.game.message import heading, in_place, picture
from winery.bot.game.view import view_of
from winery.engine.notation.descriptions import describe_move
from winery.engine.taps import base_choices, moves_home, seen_stock_moves, take_backs
from winery.play.game.actions import Ability
from winery.play.modes import allowed, traits_of
from winery.play.modes.base import Seat
from winery.words import say, tr, tr_in


def more_screen(seat: Seat) -> Screen:
    """It leaves out whatever the game does not allow."""
    game, view = seat.game, view_of(seat.game)
    menu, another = view.more(seat), view.next_game(game)
    parts: list[Part] = [heading(seat), picture(seat), *menu.rows]
    if moves := take_backs(game.position):
        options = (SelectOption(label=describe_move(game.position, m), value=m.code) for m in moves)
        parts.append(
            Control.on(game, Act.TAKE_BACK).menu(tr("Take a card back from home"), options)
        )
    if not traits_of(game).shared and (moves := seen_stock_moves(game.position)):
        options = (SelectOption(label=describe_move(game.position, m), value=m.code) for m in moves)
        parts.append(
            Control.on(game, Act.FROM_STOCK).menu(tr("Play a card seen in the stock"), options)
        )
    if Ability.REDIRECT in allowed(seat) and (moves := game.history.alternatives()):
        before = game.history.previous
        options = (SelectOption(label=describe_move(before, m), value=m.code) for m in moves)
        parts.append(Control.on(game, Act.INSTEAD).menu(tr("Put the last card elsewhere"), options))
    review = _if_allowed(seat, Ability.REVIEW, Act.REVIEW, tr("Review"))
    if game.history.turns and review:
        caution = tr("Until the game is over, Review counts as help.")
        parts.append(ui.Section(f"-# {caution}", accessory=review[0]))
    parts += [
        *rows(
            *_if_allowed(seat, Ability.UNDO, Act.RESTART, menu.restart_label),
            another.control.button(another.label_in_play),
            *_if_allowed(seat, Ability.GIVE_UP, Act.ASK_GIVE_UP, tr("Give up"), ButtonStyle.danger),
            *_export(seat),
        ),
        # Back lies where More was, so a double tap only opens and closes the menu.
        Row(
            Control.on(game, Act.TYPE).button(tr("Type moves")),
            Control.on(game, Act.BOARD).button(
                tr_in("to the previous screen", "Back"), ButtonStyle.primary
            ),
        ),
        Row(
            Control.on(game, Act.RULES, game.rules.id).button(tr("Rules")),
            Control(Act.SETTINGS).button(tr("Settings")),
            my_games_button(),
        ),
    ]
    return Screen(parts, _where(seat))


def after_game_screen(seat: Seat) -> Screen:
    game = seat.game
    buttons = rows(
        *_if_allowed(seat, Ability.REPLAY, Act.REPLAY, tr("Replay")),
        *_if_allowed(seat, Ability.SAME_DEAL, Act.SAME_DEAL, tr("Retry")),
        *_if_allowed(seat, Ability.CHALLENGE, Act.CHALLENGE, tr("Challenge")),
        *_export(seat),
        my_games_button(),
        Control.on(game, Act.BOARD).button(
            tr_in("to the previous screen", "Back"), ButtonStyle.primary
        ),
    )
    own = view_of(game).more(seat).rows
    return Screen([heading(seat), picture(seat), game_menu(), *own, *buttons], _where(seat))


def _export(seat: Seat) -> list[Button]:
    if seat.game.is_low_level:
        return []
    return _if_allowed(seat, Ability.COPY, Act.EXPORT, tr("Export"))


def _if_allowed(
    seat: Seat, needs: Ability, act: Act, label: str, style: ButtonStyle = ButtonStyle.secondary
) -> list[Button]:
    return [Control.on(seat.game, act).button(label, style)] if needs in allowed(seat) else []


def _where(seat: Seat) -> Where:
    """On a shared board the menu opens privately, so that the others can play on."""
    return Where.ASIDE if traits_of(seat.game).shared else in_place(seat)


def base_screen(seat: Seat) -> Screen:
    position = seat.game.position.seen
    back = Control.on(seat.game, Act.BOARD).button(tr_in("to the previous screen", "Back"))
    options = (
        SelectOption(
            label=tr("Base {rank}: {card} goes home", rank=move.card.rank_label, card=move.card),
            value=move.code,
            description=tr(
                "Cards that can follow at once: {number}",
                number=len(moves_home(position.after([move]))),
            ),
        )
        for move in base_choices(position)
    )
    question = tr("**Which rank goes home first?** All suits start there, and go on from K to A.")
    menu = Control.on(seat.game, Act.BASE).menu(tr("Choose the base"), options)
    return Screen([heading(seat), picture(seat), question, menu, Row(back)], _where(seat))


def question_screen(seat: Seat, question: str, yes: Button) -> Screen:
    no = Control.on(seat.game, Act.BOARD).button(tr("Keep playing"), ButtonStyle.primary)
    return Screen([heading(seat), picture(seat), question, Row(no, yes)], _where(seat))


def give_up_screen(seat: Seat) -> Screen:
    yes = Control.on(seat.game, Act.GIVE_UP).button(tr("Give up"), ButtonStyle.danger)
    question = tr("**Give up this game?**")
    warning = say(view_of(seat.game).more(seat).give_up_warning)
    return question_screen(seat, f"{question} {warning}", yes)
