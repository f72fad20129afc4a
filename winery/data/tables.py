"""The schema. A change here needs a migration in migrations/versions."""

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Date, Float, Index, Integer, Text

from winery.data.columns import (
    BOARD_TEXT,
    Instant,
    Packed,
    Record,
    counts,
    flag,
    key,
    optional,
    required,
)
from winery.data.records import Hint, LosingChoice, Plan, Rating

metadata = sa.MetaData()


def _table(name: str, *columns_and_indexes: sa.schema.SchemaItem) -> sa.Table:
    return sa.Table(name, metadata, *columns_and_indexes)


facts = _table("facts", key("name", Text), required("value", Text))

players = _table(
    "players",
    key("id"),
    optional("game_id", BigInteger),
    required("autoplay", Boolean),
    required("private", Boolean),
    required("four_colour", Boolean),
    required("text_only", Boolean),
    optional("public_name", Text),
    flag("marks", default=True),
    flag("coach"),
    optional("zone", Text),
    optional("home_server", BigInteger),
    optional("zone_offered_in", BigInteger),
    flag("reminders"),
    optional("reminded", Date),
    optional("dm_channel_id", BigInteger),
    flag("privacy_settled"),
    optional("seen_language", Text),
    optional("language", Text),
    flag("duels", default=True),
    required("explained", Text, default=""),
    optional("explained_on", Text),
    Index("players_to_remind", "reminders"),
)

open_days = _table(
    "open_days", key("player_id"), required("day", Date), required("ends_at", Instant)
)

short_days = _table("short_days", key("player_id"), key("day", Date))

mode_progress = _table(
    "mode_progress", key("player_id"), key("mode", Text), required("state", Text)
)

levels = _table(
    "levels",
    key("player_id"),
    key("rules", Text),
    *counts("level", "wins"),
    required("game_id", BigInteger),
    optional("moved_from", Integer),
)

games = _table(
    "games",
    key("id"),
    required("owner_id", BigInteger),
    required("rules", Text),
    required("deal", Packed(BOARD_TEXT)),
    optional("number", Integer),
    optional("private", Boolean),
    required("started_at", Instant),
    required("turns", Packed),
    required("undone", Packed),
    required("undos", Integer),
    required("revision", Integer),
    required("status", Text),
    required("seconds", Float),
    required("touched_at", Instant),
    optional("rating", Record(Rating)),
    optional("plan", Record(Plan)),
    optional("hint", Record(Hint)),
    flag("assisted"),
    required("mode", Text, default="solo"),
    optional("day", Date),
    required("recent", Text, default=""),
    required("typed", Integer, default="0"),
    required("state", Text, default="{}"),
    flag("imported"),
    optional("daily", Text),
    flag("is_retry"),
    flag("was_left"),
    # These three repeat what `turns` and `rating` hold, so that the database can add up a record.
    required("moves", Integer, default="0"),
    optional("level", Integer),
    optional("par", Integer),
    Index("games_by_deal", "deal", "owner_id"),
    Index("games_by_owner", "owner_id", "status"),
    Index("games_by_number", "number"),
    Index("games_by_start", "owner_id", "started_at"),
)

stock = _table(
    "stock",
    key("id"),
    required("rules", Text),
    *counts("level"),
    optional("number", Integer),
    optional("cards", Text),  # For a deal that has no number.
    required("rating", Record(Rating)),
)

dailies = _table(
    "dailies",
    key("day", Date),
    key("daily", Text),
    required("deal", Text),
    required("rating", Record(Rating)),
)

results = _table(
    "results",
    key("player_id"),
    key("daily", Text),
    key("day", Date),
    required("game_id", BigInteger),
    required("won", Boolean),
    required("assisted", Boolean),
    *counts("cards_home", "moves", "undos", "seconds", "points"),
    required("first_moves", Integer, default="0"),
    flag("improvable"),
)

standings = _table(
    "standings",
    key("player_id"),
    key("period", Text),
    key("daily", Text),
    key("server_id"),
    required("score", BigInteger),
    Index("standings_in_order", "period", "daily", "server_id", "score", "player_id"),
)

members = _table(
    "members",
    key("player_id"),
    key("server_id"),
    required("name", Text),
    optional("since", Date),
    optional("seen_on", Date),
    Index("members_by_server", "server_id"),
)

servers = _table(
    "servers",
    key("id"),
    optional("channel_id", BigInteger),
    optional("recapped", Date),
    required("refused", Boolean),
    optional("zone", Text),
    required("hour", Integer, default="6"),
    optional("ping_role", BigInteger),
    optional("champion_role", BigInteger),
    flag("role_refused"),
    flag("private"),
    optional("set_up_on", Date),
    optional("language", Text),
    optional("featured", Text),
    flag("tells_wins", default=True),
)

featured_dailies = _table(
    "featured_dailies", key("server_id"), key("day", Date), required("daily", Text)
)

outages = _table("outages", key("began_at", Instant), required("ended_at", Instant))

role_holders = _table("role_holders", key("player_id"), key("server_id"), key("role_id"))

fingerprints = _table("fingerprints", key("day", Date), key("digest", Text))

races = _table(
    "races",
    key("id"),
    required("code", Text),
    required("rules", Text),
    optional("level", Integer),
    optional("minutes", Integer),
    required("stage", Text),
    optional("starts_at", Instant),
    optional("wakes_at", Instant),
    optional("rematch_id", BigInteger),
    *counts("revision"),
    *(optional(name, BigInteger) for name in ("server_id", "channel_id", "post_id", "score_id")),
    *(optional(name, Instant) for name in ("scheduled_at", "closes_at")),
    *(required(name, Integer, default="1") for name in ("round", "rounds")),
    flag("sprint"),
    flag("weekly"),
    flag("follows_racers"),
    Index("races_by_post", "post_id"),
    Index("races_by_score", "score_id"),
    Index("races_by_code", "code"),
    Index("races_by_waking", "wakes_at"),
)

race_nights = _table(
    "race_nights",
    key("server_id"),
    required("race_id", BigInteger),
    required("zone", Text),
    *counts("minute_of_week"),
    *(required(name, Instant) for name in ("planned_at", "opened_at")),
    flag("posted"),
)

challenges = _table(
    "challenges",
    key("id"),
    required("rules", Text),
    required("deal", Text),
    optional("rating", Record(Rating)),
    *counts("revision"),
    flag("solution_shown"),
    flag("by_team"),
    flag("is_duel"),
    optional("server_id", BigInteger),
    optional("closes_at", Instant),
    Index("challenges_by_closing", "closes_at"),
)

entrants = _table(
    "entrants",
    key("event_id"),
    key("player_id"),
    required("name", Text),
    optional("game_id", BigInteger),
    required("status", Text),
    required("assisted", Boolean),
    optional("rank", Integer),
    *counts("arrival", "cards_home", "moves", "seconds"),
    flag("remote"),
    required("solved", Integer, default="0"),
    optional("level", Integer),
    Index("entrants_by_player", "player_id"),
)

posts = _table(
    "posts",
    key("id"),
    required("kind", Text),
    optional("channel_id", BigInteger),
    optional("message_id", BigInteger),
    required("bot_can_edit", Boolean),
    optional("token", Text),
    optional("token_ends_at", Instant),
    *counts("revision", "shown"),
    optional("copy_of", BigInteger),
    optional("language", Text),
    flag("is_follow_up"),
    Index("posts_by_original", "copy_of"),
)

outbox = _table(
    "outbox",
    key("kind", Text),
    key("subject", Text),
    optional("player_id", BigInteger),
    *counts("priority", "tries"),
    required("due_at", Instant),
    optional("first_tried_at", Instant),
    optional("again_at", Instant),
    Index("outbox_by_due", "due_at"),
)

help_given = _table("help_given", key("player_id"), key("game_id"), optional("first_at", Instant))

done_once = _table("done_once", key("key", Text), required("expires_at", Instant))

puzzle_stock = _table(
    "puzzle_stock", key("id"), required("rules", Text), *counts("taps"), required("puzzle", Text)
)

daily_puzzles = _table("daily_puzzles", key("day", Date), required("puzzle", Text))

puzzle_results = _table(
    "puzzle_results",
    key("player_id"),
    key("day", Date),
    required("game_id", BigInteger),
    required("solved", Boolean),
    Index("puzzle_results_by_day", "day"),
)

day_posts = _table(
    "day_posts",
    key("server_id"),
    key("day", Date),
    required("post_id", BigInteger),
    Index("day_posts_by_id", "post_id"),
)

win_lines = _table(
    "win_lines",
    key("player_id"),
    key("server_id"),
    key("day", Date),
    required("won_at", Instant),
    optional("post_id", BigInteger),
    Index("win_lines_by_post", "post_id"),
)

decided_periods = _table(
    "crownings",
    key("server_id"),
    key("period", Text),
    key("first_day", Date),
    flag("old_score"),  # It was decided by an earlier release's score, so its points are final.
)

final_scores = _table(
    "final_scores",
    key("server_id"),
    key("period", Text),
    key("first_day", Date),
    key("player_id"),
    *counts("points"),
    optional("handicap", Integer),
)

announcements = _table(
    "announcements",
    key("post_id"),
    required("server_id", BigInteger),
    required("period", Text),
    required("first_day", Date),
)

announced = _table(
    "announced",
    key("post_id"),
    key("honour", Text),
    key("player_id"),
    *counts("rank", "score"),
    optional("division", Integer),
    optional("rise", Integer),
    flag("is_winner"),
    flag("moves_up"),
    Index("announced_by_player", "player_id"),
)

division_weeks = _table(
    "division_weeks", key("server_id"), key("monday", Date), optional("drawn_at", Instant)
)

division_places = _table(
    "division_places",
    key("player_id"),
    key("server_id"),
    key("monday", Date),
    *counts("division", "strength"),
    Index("places_by_division", "server_id", "monday", "division"),
)

milestones = _table(
    "milestones",
    key("player_id"),
    key("day", Date),
    key("daily", Text),
    required("kind", Text),
    *counts("amount"),
)

voided = _table("voided", key("player_id"), key("server_id"), key("daily", Text), key("day", Date))

exclusions = _table("exclusions", key("player_id"), key("server_id"))

rulings = _table(
    "rulings",
    key("id"),
    *(required(name, BigInteger) for name in ("server_id", "player_id", "moderator_id")),
    required("at", Instant),
    required("what", Text),
    optional("daily", Text),
    optional("day", Date),
    Index("rulings_by_server", "server_id"),
)

race_cards = _table(
    "race_cards", key("race_id"), required("deal", Text), optional("rating", Record(Rating))
)

race_puzzles = _table("race_puzzles", key("race_id"), key("number"), required("puzzle", Text))

race_keys = _table(
    "race_keys",
    key("key"),
    key("race_id"),
    key("board"),
    *counts("needed"),
    Index("race_keys_by_race", "race_id"),
)

ballots = _table(
    "ballots",
    key("game_id"),
    key("player_id"),
    *counts("round"),
    required("choice", Text),
    required("cast_at", Instant),
    optional("closes_at", Instant),
    Index("ballots_by_closing", "closes_at"),
)

reviews = _table(
    "reviews", key("player_id"), key("game_id"), *counts("revision"), required("finding", Packed)
)

second_chances = _table(
    "second_chances",
    key("player_id"),
    key("game_id"),
    optional("finding", Record(LosingChoice)),  # None if the game gave none, or once it is dealt.
)
