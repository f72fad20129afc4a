"""`/winery duel`, a duel's post, and word of its result. `challenge.py` has its board."""

from dataclasses import replace

import discord
from discord import ButtonStyle, User, app_commands
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.choices import GAME_CHOICES, WHICH_GAME
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where, for_everyone
from winery.bot.game.status import level, par
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, post_screen, send_dm
from winery.bot.outbox.posts import collapse
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.game.entrants import Entrant
from winery.data.game.games import Status
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY, Rules, find_rules
from winery.play.modes.challenge import Challenge, NotInDuel, PostDuelResult, find_challenge
from winery.play.modes.duel import TellDuellist, ask_to_duel, tell_by_dm
from winery.play.players.settings import players_language
from winery.play.players.stats import read_rivalry
from winery.play.posts import SeenMessage, find_post, record_shown
from winery.play.runtime.services import Services
from winery.words import language_for, speaking, tr, tr_in

REMATCH, _DECLINE, _RESULT = "duel-again", "decline-duel", "duel-result"
_RESULT_BELOW = tr("This duel's result is below.")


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


@control(REMATCH, enrols=True)
async def rematch(request: Request) -> Screen:
    last = await find_challenge(request.services, request.control.subject)
    if not last.is_decided:
        raise Refusal(tr("This duel has closed."))
    if not last.entrant(request.caller.id):
        raise NotInDuel
    (other,) = (one for one in last.entrants if one.player_id != request.caller.id)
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
    if not is_new:
        return await duel_screen(request.services, duel, Where.PRIVATE)
    with for_everyone():
        return replace(await duel_screen(request.services, duel, Where.PUBLIC), pings=opponent_id)


@control(_DECLINE)
async def decline(request: Request) -> Screen:
    """Change nothing, so that declining cannot be told from being away."""
    duel = await find_challenge(request.services, request.control.subject)
    if not duel.closes_at:
        raise Refusal(tr("This duel has closed."))
    if not (entrant := duel.entrant(request.caller.id)):
        raise NotInDuel
    if entrant == duel.poster or entrant.game_id:
        raise Refusal(tr("You are in this duel already. To leave it, give up on your board."))
    never = Control(Act.SET, detail="duels=off").button(tr("Refuse all duels"))
    return Screen([tr("Declined. Nobody is told, and it will close with no loser."), *rows(never)])


async def duel_screen(services: Services, duel: Challenge, where: Where) -> Screen:
    """Return a duel's post, which shows no moves until it is over."""
    lines, buttons = ["-# ⚔️ " + tr("This duel has closed.")], []
    rating = duel.deal.rating
    about = markup.dotted(duel.deal.cards.rules.name, rating and level(rating.level))
    if duel.closes_at:
        starter, opponent = duel.entrants
        ends = tr("ends {when}", when=format_dt(duel.closes_at, "R"))
        lines = [
            "### ⚔️ "
            + tr(
                "{name} asks {opponent} to a duel",
                name=markup.name(starter.name),
                opponent=f"<@{opponent.player_id}>",
            ),
            tr("The same cards, and fewest moves wins."),
            f"-# {markup.dotted(about, ends)}",
            *(
                "✅ " + tr("{name} has played", name=markup.name(one.name))
                for one in duel.entrants
                if one.status != Status.PLAYING
            ),
        ]
        play = Control(Act.TAKE_CHALLENGE, duel.id)
        buttons = [play.button(tr_in("start a game", "Play"), ButtonStyle.success)]
        buttons += [] if duel.is_taken_up else [Control(_DECLINE, duel.id).button(tr("Decline"))]
    elif duel.is_decided:
        first, second = sorted(duel.entrants, key=lambda one: one.rank or 0)
        rivalry = await read_rivalry(services, first.player_id, second.player_id, duel.server_id)
        lines = [
            f"### {verdict(duel)}",
            f"-# {markup.dotted(about, duel.deal.par and par(rating))}",
            *map(_result, (first, second)),
            *markup.rivalry(rivalry, first.name, second.name),
        ]
        buttons = [Control(REMATCH, duel.id).button(tr("Rematch"), ButtonStyle.success)]
    return Screen(["\n".join(lines), *rows(*buttons)], where, Follows(duel.id, duel.revision))


def verdict(duel: Challenge) -> str:
    first, second = sorted(duel.entrants, key=lambda one: one.rank or 0)
    name, other = markup.name(first.name), markup.name(second.name)
    if first.rank == second.rank:
        return "🤝 " + tr("{name} and {other} tie their duel", name=name, other=other)
    return "🏆 " + tr("{name} wins the duel with {other}", name=name, other=other)


def _result(one: Entrant) -> str:
    outcome = markup.moves(one.moves) if one.status == Status.WON else tr("did not finish")
    return markup.dotted(f"**{markup.name(one.name)}**", outcome, one.assisted and tr("assisted"))


@delivers(PostDuelResult)
async def post_result(delivery: Delivery, send: PostDuelResult) -> None:
    """Post the result in place of the invitation, which may be buried, or else send DMs."""
    services = delivery.services
    duel, post = (
        await find_challenge(services, send.duel_id),
        await find_post(services, send.duel_id),
    )
    if not (duel.is_decided and post):
        return
    if not (post.bot_can_edit and post.channel_id):
        await tell_by_dm(services, duel.id)
        return
    with speaking(language_for(post.language)):
        screen = await duel_screen(services, duel, Where.PUBLIC)
    try:
        message_id = await post_screen(delivery, post.channel_id, screen)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await tell_by_dm(services, duel.id)
        raise
    # Its revision is not given, so it is drawn again, without anyone who was erased meanwhile.
    seen = SeenMessage(post.channel_id, message_id, language=screen.language)
    if invitation := await record_shown(services, duel.id, None, seen, is_new=True):
        await collapse(delivery.client, services, invitation, _RESULT_BELOW)


@delivers(TellDuellist)
async def tell_duellist(delivery: Delivery, send: TellDuellist) -> None:
    with speaking(await players_language(delivery.services, send.player_id)):
        result = Control(_RESULT, send.duel_id).button(tr("See the result"))
        await send_dm(delivery, send.player_id, Notice("⚔️ " + tr("Your duel is over."), [result]))


@control(_RESULT)
async def show_result(request: Request) -> Screen:
    duel = await find_challenge(request.services, request.control.subject)
    return await duel_screen(request.services, duel, Where.PRIVATE)
