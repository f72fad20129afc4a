"""What must hold after every step. A check yields a (name, detail) for each fault that it finds."""

import gzip
import json
import re
from collections import defaultdict
from datetime import timedelta
from functools import reduce
from itertools import chain

from tests.shown import GALLERY, SELECT
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.play.modes import traits_of

_OTHER_CARDS = re.compile(":retype:|:rules-page:")
"""A refusal quotes what was typed, and the rules show an example deal."""
MOVE = re.compile(r"\b[2-9TJQKA][CDHS]>\w+")
RUN = 8
THINKING, SILENT = 5, 6


def runs(text):
    """Each stretch of moves in the text that is too particular to be there by chance."""
    moves = MOVE.findall(text.upper())
    stretches = zip(*(moves[start:] for start in range(RUN)), strict=False)
    return {run for run in stretches if sum(not move.endswith(">F") for move in run) >= 3}


def moves_of(game):
    turns = game.history.turns + game.history.undone
    return " ".join(move.code for turn in turns for move in turn)


def event_of(game):
    state = json.loads(game.state)
    return state.get("race_id") or state.get("challenge_id")


def games_shown(records, shown):
    """The games that a message's controls and files name, by their own id or their event's."""
    names = " ".join([*shown.files, *(part.get("custom_id", "") for part in shown.everything)])
    games = records.games.values()
    named = [game for game in games if f"{game.id:x}" in names]
    return named, [game for game in games if event_of(game) and f"{event_of(game):x}" in names]


def answered_once(requests, may_be_silent):
    callbacks = [request for request in requests if request.path.endswith("/callback")]
    last = requests and (requests[-1].json or {}).get("type")
    left_waiting = last == THINKING or (last == SILENT and not may_be_silent)
    if len(callbacks) != 1 or left_waiting:
        yield "not answered once", [f"{request.method} {request.path}" for request in requests]


def log_replays(game):
    history = game.history
    try:
        end = reduce(Position.play, history.moves, history.start)
        reduce(Position.play, (move for turn in history.undone for move in turn), end)
    except Refusal as error:
        yield "a log does not replay", f"{error} in {moves_of(game)}"
    else:
        if end != game.position or (
            end.is_won != (game.status == "won") and traits_of(game).whole_game
        ):
            yield "a log does not replay", f"{game.status} after {moves_of(game)}"


def totals_equal_results(records):
    totals = defaultdict(int)
    for result in records.rows["results"]:
        monday = result.day - timedelta(result.day.weekday())
        for period in ("all", f"week{monday:%Y%m%d}", f"month{result.day:%Y%m}01"):
            totals[result.player_id, result.daily, period] += result.points
    rows = [row for row in records.rows["standings"] if not row.period.startswith("today")]
    ruled = {
        (row.player_id, row.server_id)
        for name in ("voided", "exclusions")
        for row in records.rows[name]
    }
    rows = [r for r in rows if r.daily != "both" and (r.player_id, r.server_id) not in ruled]
    for row in rows:
        if row.score != totals.get((row.player_id, row.daily, row.period)):
            yield "totals differ from results", row
    listed = {(row.player_id, row.daily, row.period) for row in rows}
    if missing := [key for key in totals if key[2] == "all" and key not in listed]:
        yield "totals differ from results", f"no standing for {missing}"
    wins = [row for row in records.rows["results"] if row.won]
    for row in wins + [row for row in records.rows["entrants"] if row.status == "won"]:
        game = records.games.get(row.game_id)
        if game and (game.status, len(game.history.moves)) != ("won", row.moves):
            yield "a result differs from its game", row


def nothing_private(records, shown):
    """For a public message. Shares and posts name no private game beside a board, so they pass."""
    named, _ = games_shown(records, shown)
    if (shown.all(GALLERY) or "```" in shown.text) and any(map(records.is_private, named)):
        yield "a private board in public", shown.text
    private = [game for game in records.games.values() if records.is_private(game)]
    for option in (option for menu in shown.all(SELECT) for option in menu["options"]):
        for game in private:
            describes = option.get("description") or game.rules.name in option["label"]
            if describes and f"{game.id:x}" in option["value"]:
                yield "a private game in a public menu", option


def nothing_unseen(records, shown):
    """For a board of a game in play, drawn at its present revision. A lesson names its goal."""
    for game in games_shown(records, shown)[0]:
        controls = " ".join(part.get("custom_id", "") for part in shown.everything)
        if (
            game.hides_cards
            and game.mode != "lesson"
            and f":{game.id:x}:{game.revision}:" in controls
        ):
            own = [part for part in shown.components if "switch" not in json.dumps(part)]
            text = re.sub("[\ufe0e\ufe0f]", "", json.dumps(own, ensure_ascii=False))
            was_seen = game.history.start.after(chain(*game.history.turns, *game.history.undone))
            names = (f"(?<!\\w)({card}|{card.code}\\b)" for card in was_seen.unseen)
            if (found := re.search("|".join(names) or "$^", text)) and not _OTHER_CARDS.search(
                controls
            ):
                yield "an unseen card is named", f"{found[0]} in {text}"


def is_advice(records, shown):
    """Whether it is a review, or a board drawn while a hint was on show. No words are read."""
    controls = " ".join(part.get("custom_id", "") for part in shown.everything)
    controls = re.sub(r"\S*:same-deal:\S*", "", controls)  # A refusal offers that, with no board.
    hinted = (game for game in records.games.values() if game.hint)
    return ":review-step:" in controls or any(
        f":{g.id:x}:{g.revision}:" in controls for g in hinted
    )


def no_help(records, shown, player, own_runs, pressed):
    """For a message that answers this player. `own_runs` are those they have played or typed."""
    at_stake = {records.cards(game) for game in records.contests(player.id)}
    same = [game for game in records.games.values() if records.cards(game) in at_stake]
    their_wins = [g for g in same if g.position.is_won and player.id not in records.players_of(g)]
    lines = [known.line for game in same for known in (game.rating, game.plan) if known]
    lines += [json.loads(game.state).get("answer", "") for game in same]
    secret = set().union(*map(runs, [*lines, *map(moves_of, their_wins)])) - own_runs
    named, in_event = games_shown(records, shown)
    if is_advice(records, shown) and any(game in same for game in named):
        yield "advice in a contest", shown.text
    if secret & runs(json.dumps(shown.components)):
        yield "a line in a contest", shown.text
    for name, data in shown.files.items():
        if name.endswith(".gif"):
            par = ":replay-par:" in pressed and any(game in same for game in named)
            theirs = any(game in their_wins for game in named + in_event)
            if par or (theirs and player.name not in shown.alt):
                yield "a line in a contest", shown.alt
        elif not name.endswith(".png"):
            text = (gzip.decompress(data) if name.endswith(".gz") else data).decode()
            objects = []
            if ".json" in name:
                json.loads(text, object_hook=lambda one, to=objects: to.append(one) or one)
            hinted = {str(one.get("id")) for one in objects if one.get("hint") or one.get("plan")}
            if secret & runs(text) or any(str(game.id) in hinted for game in same):
                yield "help in a file", name
