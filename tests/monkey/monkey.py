"""Players who use whatever commands and controls they find, at random."""

import re
from collections import Counter, defaultdict
from copy import deepcopy
from dataclasses import replace
from datetime import timedelta
from random import Random

from discord import Permissions
from simcord import ResponseMessage
from simcord.backend.access import can_access_message
from simcord.interactions import command_leaves

from tests.languages.made_up import unmarked
from tests.monkey import checks
from tests.monkey.records import Records, layout
from tests.monkey.second_press import press_and_try_twice
from tests.shown import BUTTON, SELECT, walk
from winery.engine.cards import Card, Suit
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.rules import GAMES
from winery.play.modes.puzzle.rules import AnyPuzzleState

WEIGHTS = (
    {
        "fortress": 200,
        "bastion": 10,
        "klondike": 40,
        "martha": 10,
        "chessboard": 15,
    }  # Quick to solve.
    | {"Replay": 0.1, "Solution": 0.5}  # Slow to draw.
    | {"winery move": 6, "winery import": 3, "winery daily": 2, "winery race": 2}
    | {"Challenge": 10, "Beat it": 10, "Join": 30, "Start": 20, "Leave": 0.3}
    | {"How it is won": 30, "sprint": 3, "Cancel": 0.3}
    | {"winery settings": 2, "Settings": 2, "private=on": 40}
    | {"More": 4, "Give up": 4, "Erase for good": 0.3}
)
"""By a command's name, a choice's value, a control's label, or the setting that ends its id."""
SLOW = re.compile("winery|vineyard|streets|castle|citadel|measure", re.IGNORECASE)
"""Games that take the solver a second or so."""
JUNK = ["0", "-1", "ah", "8d 2h 3>10", "@everyone <@1>", "```", "🍷♠\u202e", "'; --", "x" * 4000]
TEXT_BOX, STRING, INTEGER, BOOLEAN, NUMBER = 4, 3, 4, 5, 10


def kind_of(control):
    """Its label and id without their numbers. All controls that name a card are of one kind."""
    label = unmarked(control.get("label") or control.get("placeholder", ""))
    if re.search("[♣♦♥♠]", label):
        return "a card", ""
    return re.sub(r"\d+", "", label), re.sub(r"[0-9a-f]{8,}|\d+", "", control["custom_id"])


class Monkey:
    def __init__(self, room, seed):
        self.room, self.random = room, Random(seed)
        self.used = Counter()
        """How often each command, kind of control, mode and so on has come up."""
        room.random.seed(seed)
        powers = Permissions(manage_guild=True, manage_messages=True)
        role = room.guild.create_role("Staff", permissions=powers)
        people = [room.join("Ada", roles=[role]), room.join("Bruno"), room.join("Chen")]
        self.players = [person.actor for person in people]
        self.player = self.players[0]
        # What options and menus take when they ask for a user, a channel, a role or a mention.
        users, channels = self.players, [room.channel]
        self.option_takes = {6: users, 7: channels, 8: [role], 9: users}
        self.menu_takes = {5: users, 6: [role], 7: users, 8: channels}
        synced = room.env.backend.commands[None].values()
        leaves = [leaf for command in synced for leaf in command_leaves(command)]
        self.commands = {" ".join(path): leaf.get("options") or [] for path, leaf in leaves}
        self.records, self.own_runs = Records(room), defaultdict(set)
        self.messages, self.pressed, self.steps = {}, Counter(), []
        self.faults, self.typed = [], ""

    async def step(self):
        """Do one thing, and give the faults that it showed."""
        if not self.steps:
            await self.records.refresh()
        if self.random.random() < 0.3:
            self.player = self.random.choice(self.players)
        self.faults, self.typed = [], ""
        (act,) = self.random.choices([self.command, self.control, self.pass_time], [30, 64, 6])
        await act()
        await self.inspect(answers_player=act != self.pass_time)
        return self.faults

    def pick(self, things, name=str):
        return self.random.choices(things, [WEIGHTS.get(name(one), 1) for one in things])[0]

    async def send(self, what, interaction):
        self.steps.append(f"{self.player.name}: {what}"[:200])
        first = len(self.room.env.http_requests)
        result = await interaction
        games = self.records.games.values()
        by_vote = any(g.mode == "vote" and f"{g.id:x}" in what for g in games)
        self.faults += checks.answered_once(self.room.env.http_requests[first:], by_vote)
        return result

    async def fill_in(self, actor, result):
        """Nearly always submit the form that has opened, if one has."""
        if (form := result.modal) and self.random.random() < 0.95:
            values = {
                part["custom_id"]: self.text(form["title"], part)
                if part["type"] == TEXT_BOX
                else self.selection(part)
                for part in walk(form["components"])
                if part["type"] in (TEXT_BOX, SELECT, *self.menu_takes)
            }
            await self.send(f"submits {values}", actor.submit_modal(result, values))

    async def command(self):
        names = list(self.commands)
        name = self.pick([name for name in names if not self.used[name]] or names)
        self.used[name] += 1
        if not name.startswith("winery "):  # It is in a member's Apps menu.
            target = self.pick(self.players)
            use = self.player.context_menu(self.room.channel, name, target)
            await self.send(f"{name} on {target.name}", use)
            return
        options = {}
        for option in self.commands[name]:
            favoured = any(choice["value"] in WEIGHTS for choice in option.get("choices") or ())
            if option.get("required") or self.random.random() < (0.995 if favoured else 0.3):
                options[option["name"]] = self.value(option)
        in_dm = self.random.random() < 0.05
        actor, place = (self.player.user, []) if in_dm else (self.player, [self.room.channel])
        for option in self.commands[name]:
            if option.get("autocomplete") and self.random.random() < 0.3:
                typing = name, option["name"], str(options.get(option["name"], ""))[:9]
                await self.send(f"types {typing}", actor.autocomplete(*place, *typing))
        what = f"/{name} {'in a DM ' * in_dm}{options}"
        await self.fill_in(actor, await self.send(what, actor.slash(*place, name, **options)))

    async def control(self):
        """Mostly on a recent message, and mostly of a kind that has seldom been used."""
        found = []
        # Leaving out messages with no controls keeps a slow answer's notice from changing the dice.
        visible = [
            (stored, shown)
            for stored, shown, _ in reversed(self.messages.values())
            if any("custom_id" in part for part in shown.everything)
            and can_access_message(self.room.env, stored.channel_id, stored, self.player)
        ]
        for age, (stored, shown) in enumerate(visible):
            parts = [p for p in shown.everything if "custom_id" in p and not p.get("disabled")]
            kinds = [kind_of(part) for part in parts]
            for part, kind in zip(parts, kinds, strict=True):
                weight = WEIGHTS.get(kind[1].split(":")[-1] if "=" in kind[1] else kind[0], 1)
                weight *= 0.05 + 0.4 ** self.used[kind]
                weight /= kinds.count(kind) * 4 ** self.pressed[self.player.id, shown.id, kind]
                weight /= 30 if SLOW.search(f"{shown.text[:40]} {kind}") else 1
                found.append((weight / (0.5 + age) ** 1.3, stored, shown, part, kind))
        if not found:
            return await self.command()
        ((_, stored, shown, part, kind),) = self.random.choices(found, [one[0] for one in found])
        self.used[kind] += 1
        self.pressed[self.player.id, shown.id, kind] += 1
        actor = self.player if stored.channel_id == self.room.channel.id else self.player.user
        what, custom_id = part.get("label"), part["custom_id"]
        if part["type"] == BUTTON:
            use = actor.click(shown.handle, custom_id=custom_id)
        else:
            what = self.selection(part)
            use = actor.select(shown.handle, what, custom_id=custom_id)
        where = f"{'private' if shown.private else 'public'} {shown.text[:50]!r}"
        use = self.send(f"{what} ({custom_id}) on {where}", use)
        result, faults = await press_and_try_twice(self.room, shown, use)
        self.faults += faults
        return await self.fill_in(actor, result)

    async def pass_time(self):
        (seconds,) = self.random.choices([6, 90, 25 * 60, 24 * 3600], [24, 4, 1, 1])
        restart = self.random.random() < 0.1
        self.steps.append(f"{seconds} seconds pass{', and the bot restarts' * restart}")
        if restart:
            await self.room.restart()
        await self.room.tick(seconds=seconds)
        await self.room.recaps()
        if self.random.random() < 0.3:
            await self.room.chore()

    def selection(self, menu):
        values = [option["value"] for option in menu.get("options", ())]
        return [self.pick(values or self.menu_takes[menu["type"]])]

    def value(self, option):
        if option.get("choices"):
            return self.pick([choice["value"] for choice in option["choices"]])
        if option["type"] == STRING:
            return self.text(option["name"], option)
        if option["type"] == BOOLEAN:
            return self.random.random() < 0.5
        if option["type"] in (INTEGER, NUMBER):
            low, high = option.get("min_value", 0), option.get("max_value", 1000)
            played = [game.number or low for game in self.records.games.values()][-4:]
            return self.pick([low, high, *(number for number in played if low <= number <= high)])
        return self.pick(self.option_takes[option["type"]])

    def text(self, title, box):
        """Mostly what the title seems to ask for, and otherwise anything."""
        makers = {"move": self.line, "board": self.board, "code": self.code, "date": self.date}
        fitting = [maker for word, maker in makers.items() if word in title.lower()]
        anything = [*makers.values(), str, str]
        maker = self.pick(fitting if fitting and self.random.random() < 0.85 else anything)
        text = (maker() or self.pick(JUNK))[: box.get("max_length") or 4000]
        self.typed = text = text.ljust(box.get("min_length") or 1, "x")
        return text

    def line(self):
        player = self.records.row("players", self.player.id)
        if not (game := self.records.games.get(player and player.game_id)):
            return ""
        if game.mode in ("puzzle", "sprint", "solo_sprint", "second_chance"):
            return AnyPuzzleState.of(game).answer
        moves = self.records.way_to_win(game) or game.position.legal_moves()[-1:]
        whole = 0.3 if self.records.is_contest(game) else 0.7
        length = None if self.random.random() < whole else self.random.randint(1, 3)
        return " ".join(move.code for move in moves[:length])

    def board(self):
        """Some game's cards in disguise, for choice those of a contest of this player's."""
        games = list(self.records.games.values()) + 10 * self.records.contests(self.player.id)
        if not (games := [game for game in games if game.rules.is_open]):
            return ""
        game = self.random.choice(games)
        fresh = replace(game, history=History(game.history.start))
        board = fresh.position.after(self.records.way_to_win(fresh)[: self.pick([0, 0, 3, 12])])
        # Exchanging two suits of one colour changes no game.
        suits = [Suit(suit) for suit in self.pick([(0, 1, 2, 3), (0, 2, 1, 3), (3, 1, 2, 0)])]

        def exchanged(cards):
            return tuple(card and Card(card.rank, suits[card.suit]) for card in cards)

        piles = [exchanged(pile) for pile in board.piles]
        if self.random.random() < 0.5:
            self.random.shuffle(piles)
        homes = tuple(board.foundations[suit] for suit in suits)
        board = replace(board, piles=tuple(piles), cells=exchanged(board.cells), foundations=homes)
        if layout(board) not in map(self.records.cards, self.records.games.values()):
            self.records.disguises.setdefault(layout(board), self.records.cards(game))
        return f"{GAMES[self.pick(list(GAMES))].name}\n{write_board(board)}"

    def code(self):
        return self.pick([race.code for race in self.records.rows["races"]][-2:] or [""])

    def date(self):
        day = self.room.clock().date() + timedelta(self.random.randint(-2, 1))
        return self.pick([str(day), f"{day:%A}", f"{day:%d/%m/%Y}", "yesterday"])

    async def inspect(self, answers_player):
        records, room = self.records, self.room
        for game in await records.refresh():
            self.faults += checks.log_replays(game)
            self.used.update([("mode", game.mode), ("status", game.status)])
            for player_id in records.players_of(game):
                self.own_runs[player_id] |= checks.runs(checks.moves_of(game))
        self.faults += checks.totals_equal_results(records)
        pressed = self.steps[-1] if self.steps else ""
        own_runs = self.own_runs[self.player.id] | checks.runs(self.typed)
        for stored in [m for held in room.env.backend.messages.values() for m in held.values()]:
            contents = stored.edited_timestamp, stored.components, stored.attachments
            if stored.id in self.messages and self.messages[stored.id][2] == contents:
                continue
            shown = room.see(ResponseMessage(room.env, stored))
            self.messages.pop(stored.id, None)
            self.messages[stored.id] = stored, shown, deepcopy(contents)
            self.used["advice"] += checks.is_advice(records, shown)
            self.used["a board"] += bool(checks.games_shown(records, shown)[0])
            if stored.channel_id == room.channel.id and not shown.private:
                self.faults += checks.nothing_private(records, shown)
            self.faults += checks.nothing_unseen(records, shown)
            named = checks.games_shown(records, shown)[0]
            self.used["unseen cards"] += any(game.hides_cards for game in named)
            if answers_player:
                self.faults += checks.no_help(records, shown, self.player, own_runs, pressed)
