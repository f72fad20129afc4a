"""Challenges, and duels, which are challenges for two: their posts, and a taker's board."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime

import discord
from discord import ButtonStyle, User, app_commands
from discord.utils import format_dt

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.choices import GAME_CHOICES, WHICH_GAME
from winery.bot.display.controls import Act, Button, Control, Row, rows
from winery.bot.display.screen import Follows, Screen, Where, for_everyone
from winery.bot.game.message import Board, Finish, Heading, ModeView, board_screen
from winery.bot.game.status import figures, level, par
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, post_screen, send_dm
from winery.bot.outbox.posts import collapse, draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, ModeName, Status
from winery.data.records import Deal
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY, Rules, find_rules
from winery.play.modes import challenge as challenges
from winery.play.modes.base import Seat
from winery.play.modes.challenge import DUEL_CLOSED, Challenge, ChallengeEntry, PostDuelResult
from winery.play.modes.duel import TellDuellist, ask_to_duel, tell_by_dm
from winery.play.players.settings import players_language
from winery.play.players.stats import read_rivalry
from winery.play.posts import find_post, record_shown
from winery.play.runtime.services import Services
from winery.words import language_for, say, speaking, tr, tr_in

_ROWS = 10
_REMATCH, _DECLINE, _RESULT = "duel-again", "decline-duel", "duel-result"
_RESULT_BELOW = tr("This duel's result is below.")


class ChallengeView(ModeView[Challenge]):
    def title(self, game: Game) -> str:
        if ChallengeEntry.of(game).is_duel:
            return tr("{game} duel", game=game.rules.name)
        return tr("{game} challenge", game=game.rules.name)

    def heading(self, seat: Seat[Challenge]) -> Heading:
        return replace(super().heading(seat), figures=figures(seat.game, known_winnable=True))

    def board(self, seat: Seat[Challenge], note: str) -> Board:
        return replace(super().board(seat, note), lines=[_standing(seat.context, seat.caller.id)])

    def finish(self, seat: Seat[Challenge]) -> Finish:
        usual = super().finish(seat)
        if seat.context.is_decided:
            usual = replace(usual, rows=[Row(_rematch_button(seat.context)), *usual.rows[1:]])
        return replace(usual, lines=[*usual.lines, _standing(seat.context, seat.caller.id)])


@control(Act.CHALLENGE)
async def post(request: Request) -> Screen:
    posted = await challenges.post_challenge(request.services, request.caller, request.game_id)
    return await _draw_post(request.services, posted, Where.PUBLIC)


@control(Act.TAKE_CHALLENGE, enrols=True)
async def take(request: Request) -> Answer:
    services = request.services
    seat = await challenges.take_challenge(services, request.caller, request.control.subject)
    return await _draw_post(services, seat.context, Where.HERE), board_screen(seat)


@draws_post(ModeName.CHALLENGE)
async def current_post(services: Services, challenge_id: int) -> Screen:
    challenge = await challenges.find_challenge(services, challenge_id)
    return await _draw_post(services, challenge, Where.HERE)


async def _draw_post(services: Services, challenge: Challenge, where: Where) -> Screen:
    """Draw the post in the server's language, or a private copy in the player's."""
    with nullcontext() if where is Where.PRIVATE else for_everyone():
        if challenge.is_decided:
            lines, buttons = await _duel_result(services, challenge), [_rematch_button(challenge)]
        elif challenge.closes_at:
            lines, buttons = _invitation(challenge, challenge.closes_at)
        elif challenge.is_duel:
            lines, buttons = [f"-# ⚔️ {say(DUEL_CLOSED)}"], []
        else:
            take = Control(Act.TAKE_CHALLENGE, challenge.id)
            lines = [*_introduction(challenge), *_results(challenge)]
            buttons = [take.button(tr("Beat it"), ButtonStyle.success)]
        follows = Follows(challenge.id, challenge.revision)
        return Screen(["\n".join(lines), *rows(*buttons)], where, follows)


def _introduction(challenge: Challenge) -> list[str]:
    poster, rating = challenge.poster, challenge.deal.rating
    boast = tr("Beat this deal")
    if poster:
        # Translators: {count} is a number of moves.
        boast = tr("I did this in {count}: beat it", count=poster.moves)
    by = poster and tr("from {name}", name=_name(challenge, poster))
    lines = [f"## ⚔️ {boast}", f"-# {markup.dotted(_about(challenge.deal), by)}"]
    if poster and rating and rating.proved and poster.moves == rating.par:
        lines.append("-# " + tr("No win is shorter, so the best you can do is tie."))
    if challenge.solution_shown:
        why = tr("A race's replay shows this win, so every result counts as assisted.")
        if not challenge.deal.cards.rules.is_open:
            why = tr(
                "A deal number or a public game has shown these face-down cards, so every result "
                "counts as assisted."
            )
        lines.append(f"-# {why}")
    return lines


def _about(deal: Deal) -> str:
    difficulty = deal.rating and level(deal.rating.level)
    return markup.dotted(deal.cards.rules.name, difficulty, deal.par and par(deal.rating))


def _results(challenge: Challenge) -> list[str]:
    standings = challenge.standings
    lines = []
    for rank, one in standings[:_ROWS]:
        result = _name(challenge, one), markup.moves(one.moves), one.assisted and tr("assisted")
        lines.append(f"{markup.place(rank)} {markup.dotted(*result)}")
    unlisted, statuses = len(standings[_ROWS:]), [one.status for one in challenge.entrants]
    playing, gave_up = statuses.count(Status.PLAYING), statuses.count(Status.GIVEN_UP)
    rest = markup.dotted(
        unlisted and tr("{count} more won", count=unlisted),
        playing and tr("{count} playing", count=playing),
        gave_up and tr("{count} gave up", count=gave_up),
    )
    return [*lines, f"-# {rest}"] if rest else lines


def _name(challenge: Challenge, entrant: Entrant) -> str:
    if challenge.by_team and entrant == challenge.poster:
        return tr("{name} and friends", name=markup.name(entrant.name))
    return markup.name(entrant.name)


def _standing(challenge: Challenge, player_id: int) -> str:
    """Return the line on a taker's own board that gives the target and their rank."""
    if challenge.is_decided:
        return _verdict(challenge)
    if challenge.closes_at:
        other = next(one for one in challenge.entrants if one.player_id != player_id)
        against = tr("against {name}", name=markup.name(other.name))
        ends = tr("ends {when}", when=format_dt(challenge.closes_at, "R"))
        return "⚔️ " + markup.dotted(against, ends)
    if challenge.is_duel:
        return f"⚔️ {say(DUEL_CLOSED)}"
    rank = next((rank for rank, one in challenge.standings if one.player_id == player_id), None)
    poster = challenge.poster
    # Translators: {count} is a number of moves.
    target = poster and tr("{count} to beat", count=poster.moves)
    place = rank and tr("you are #{rank}", rank=rank)
    return "⚔️ " + (markup.dotted(target, place) or tr_in("noun", "Challenge"))


@command("duel", tr("You and a friend play the same cards, within two days"))
@app_commands.describe(player=tr("Your opponent"), game=WHICH_GAME)
@app_commands.choices(game=GAME_CHOICES)
async def ask(request: Request, player: User, game: str = WINERY.id) -> Screen:
    return await _ask(request, player.id, player.display_name, find_rules(game), is_bot=player.bot)


@control(Act.DUEL, enrols=True)
async def choose_opponent(request: Request) -> Screen:
    if not request.chosen:
        text = tr(
            "**Duel:** you and a friend play the same cards, within two days. Fewest moves wins."
        )
        menu = Control(Act.DUEL).member_menu(tr("Your opponent"))
        back = Control(Act.COMMAND, detail="help").back_button()
        return Screen([text, menu, *rows(back)], Where.ASIDE)
    user = request.resolved("users")
    name = user.get("global_name") or user["username"]
    return await _ask(request, int(user["id"]), name, WINERY, is_bot=user.get("bot", False))


@control(_REMATCH, enrols=True)
async def rematch(request: Request) -> Screen:
    last = await challenges.find_challenge(request.services, request.control.subject)
    if not last.is_decided:
        raise Refusal(DUEL_CLOSED)
    own = last.duellist(request.caller.id)
    (other,) = (one for one in last.entrants if one != own)
    return await _ask(request, other.player_id, other.name, last.deal.cards.rules)


async def _ask(
    request: Request, opponent_id: int, name: str, rules: Rules, *, is_bot: bool = False
) -> Screen:
    """Post a new duel, or privately show the open one. Being an answer, it needs no permission."""
    if is_bot:
        raise Refusal(tr("Bots do not play: choose a person."))
    if not (request.caller.server_id or request.interaction.context.private_channel):
        raise Refusal(tr("They would not see a duel here. Ask in a chat that you share."))
    duel, is_new = await ask_to_duel(request.services, request.caller, opponent_id, name, rules)
    screen = await _draw_post(request.services, duel, Where.PUBLIC if is_new else Where.PRIVATE)
    return replace(screen, pings=opponent_id) if is_new else screen


@control(_DECLINE)
async def decline(request: Request) -> Screen:
    """Change nothing, so that declining cannot be told from being away."""
    duel = await challenges.find_challenge(request.services, request.control.subject)
    if not duel.closes_at:
        raise Refusal(DUEL_CLOSED)
    entrant = duel.duellist(request.caller.id)
    if entrant == duel.poster or entrant.game_id:
        raise Refusal(tr("You are in this duel already. To leave it, give up on your board."))
    never = Control(Act.SET, detail="duels=off").button(tr("Refuse all duels"))
    return Screen([tr("Declined. Nobody is told, and it will close with no loser."), *rows(never)])


def _invitation(duel: Challenge, closes_at: datetime) -> tuple[list[str], list[Button]]:
    """Return an open duel's lines and buttons. It shows no moves until it is over."""
    (starter, opponent), rating = duel.entrants, duel.deal.rating
    name, asked = markup.name(starter.name), f"<@{opponent.player_id}>"
    ends = tr("ends {when}", when=format_dt(closes_at, "R"))
    played = (markup.name(one.name) for one in duel.entrants if one.status != Status.PLAYING)
    lines = [
        "### ⚔️ " + tr("{name} asks {opponent} to a duel", name=name, opponent=asked),
        tr("The same cards, and fewest moves wins."),
        "-# " + markup.dotted(duel.deal.cards.rules.name, rating and level(rating.level), ends),
        *("✅ " + tr("{name} has played", name=one) for one in played),
    ]
    play = Control(Act.TAKE_CHALLENGE, duel.id)
    decline = [] if duel.is_taken_up else [Control(_DECLINE, duel.id).button(tr("Decline"))]
    return lines, [play.button(tr_in("start a game", "Play"), ButtonStyle.success), *decline]


async def _duel_result(services: Services, duel: Challenge) -> list[str]:
    first, second = sorted(duel.entrants, key=lambda one: one.rank or 0)
    lines = [f"### {_verdict(duel)}", f"-# {_about(duel.deal)}"]
    for one in first, second:
        name, assisted = markup.name(one.name), one.assisted and tr("assisted")
        outcome = markup.moves(one.moves) if one.status == Status.WON else tr("did not finish")
        lines.append(markup.dotted(f"**{name}**", outcome, assisted))
    rivalry = await read_rivalry(services, first.player_id, second.player_id, duel.server_id)
    return [*lines, *markup.rivalry(rivalry, first.name, second.name)]


def _rematch_button(duel: Challenge) -> Button:
    return Control(_REMATCH, duel.id).button(tr("Rematch"), ButtonStyle.success)


def _verdict(duel: Challenge) -> str:
    first, second = sorted(duel.entrants, key=lambda one: one.rank or 0)
    name, other = markup.name(first.name), markup.name(second.name)
    if first.rank == second.rank:
        return "🤝 " + tr("{name} and {other} tie their duel", name=name, other=other)
    return "🏆 " + tr("{name} wins the duel with {other}", name=name, other=other)


@delivers(PostDuelResult)
async def post_result(delivery: Delivery, send: PostDuelResult) -> None:
    """Post the result in place of the invitation, which may be buried, or else send DMs."""
    services = delivery.services
    duel = await challenges.find_challenge(services, send.duel_id)
    post = await find_post(services, send.duel_id)
    if not (duel.is_decided and post):
        return
    if not (post.bot_can_edit and post.channel_id):
        await tell_by_dm(services, duel.id)
        return
    with speaking(language_for(post.language)):
        screen = await _draw_post(services, duel, Where.PUBLIC)
    try:
        seen = await post_screen(delivery, post.channel_id, screen)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await tell_by_dm(services, duel.id)
        raise
    # Its revision is not given, so it is drawn again, without anyone who was erased meanwhile.
    if invitation := await record_shown(services, duel.id, None, seen, is_new=True):
        await collapse(delivery.client, services, invitation, _RESULT_BELOW)


@delivers(TellDuellist)
async def tell_duellist(delivery: Delivery, send: TellDuellist) -> None:
    with speaking(await players_language(delivery.services, send.player_id)):
        result = Control(_RESULT, send.duel_id).button(tr("See the result"))
        await send_dm(delivery, send.player_id, Notice("⚔️ " + tr("Your duel is over."), [result]))


@control(_RESULT)
async def show_result(request: Request) -> Screen:
    duel = await challenges.find_challenge(request.services, request.control.subject)
    return await _draw_post(request.services, duel, Where.PRIVATE)
