"""The schema. A change here needs a migration in migrations/versions."""

import sqlalchemy as sa

from winery.data.columns import BOARD_TEXT, Instant, Packed, Record
from winery.data.records import Hint, LosingChoice, Plan, Rating


def _id(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


def _counts(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, nullable=False) for name in names]


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


metadata = sa.MetaData()

facts = sa.Table(
    "facts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

players = sa.Table(
    "players",
    metadata,
    _id("id"),
    sa.Column("game_id", sa.BigInteger),
    sa.Column("autoplay", sa.Boolean, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("four_colour", sa.Boolean, nullable=False),
    sa.Column("text_only", sa.Boolean, nullable=False),
    sa.Column("public_name", sa.Text),
    sa.Column("marks", sa.Boolean, nullable=False, server_default=sa.true()),
    _flag("coach"),
    sa.Column("zone", sa.Text),
    sa.Column("home_server", sa.BigInteger),
    sa.Column("zone_offered_in", sa.BigInteger),
    _flag("reminders"),
    sa.Column("reminded", sa.Date),
    sa.Column("dm_channel_id", sa.BigInteger),
    _flag("privacy_settled"),
    sa.Column("seen_language", sa.Text),
    sa.Column("language", sa.Text),
    sa.Column("duels", sa.Boolean, nullable=False, server_default=sa.true()),
    sa.Column("explained", sa.Text, nullable=False, server_default=""),
    sa.Column("explained_on", sa.Text),
    sa.Index("players_to_remind", "reminders"),
)

open_days = sa.Table(
    "open_days",
    metadata,
    _id("player_id"),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("ends_at", Instant, nullable=False),
)

short_days = sa.Table(
    "short_days", metadata, _id("player_id"), sa.Column("day", sa.Date, primary_key=True)
)

mode_progress = sa.Table(
    "mode_progress",
    metadata,
    _id("player_id"),
    sa.Column("mode", sa.Text, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
)

levels = sa.Table(
    "levels",
    metadata,
    _id("player_id"),
    sa.Column("rules", sa.Text, primary_key=True),
    *_counts("level", "wins"),
    sa.Column("game_id", sa.BigInteger, nullable=False),
    sa.Column("moved_from", sa.Integer),
)

games = sa.Table(
    "games",
    metadata,
    _id("id"),
    sa.Column("owner_id", sa.BigInteger, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("deal", Packed(BOARD_TEXT), nullable=False),
    sa.Column("number", sa.Integer),
    sa.Column("private", sa.Boolean),
    sa.Column("started_at", Instant, nullable=False),
    sa.Column("turns", Packed, nullable=False),
    sa.Column("undone", Packed, nullable=False),
    sa.Column("undos", sa.Integer, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("seconds", sa.Float, nullable=False),
    sa.Column("touched_at", Instant, nullable=False),
    sa.Column("rating", Record(Rating)),
    sa.Column("plan", Record(Plan)),
    sa.Column("hint", Record(Hint)),
    _flag("assisted"),
    sa.Column("mode", sa.Text, nullable=False, server_default="solo"),
    sa.Column("day", sa.Date),
    sa.Column("recent", sa.Text, nullable=False, server_default=""),
    sa.Column("typed", sa.Integer, nullable=False, server_default="0"),
    sa.Column("state", sa.Text, nullable=False, server_default="{}"),
    _flag("imported"),
    sa.Column("daily", sa.Text),
    _flag("is_retry"),
    _flag("was_left"),
    # These three repeat what `turns` and `rating` hold, so that the database can add up a record.
    sa.Column("moves", sa.Integer, nullable=False, server_default="0"),
    sa.Column("level", sa.Integer),
    sa.Column("par", sa.Integer),
    sa.Index("games_by_deal", "deal", "owner_id"),
    sa.Index("games_by_owner", "owner_id", "status"),
    sa.Index("games_by_number", "number"),
    sa.Index("games_by_start", "owner_id", "started_at"),
)

stock = sa.Table(
    "stock",
    metadata,
    _id("id"),
    sa.Column("rules", sa.Text, nullable=False),
    *_counts("level"),
    sa.Column("number", sa.Integer),
    sa.Column("cards", sa.Text),  # For a deal that has no number.
    sa.Column("rating", Record(Rating), nullable=False),
)

dailies = sa.Table(
    "dailies",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("daily", sa.Text, primary_key=True),
    sa.Column("deal", sa.Text, nullable=False),
    sa.Column("rating", Record(Rating), nullable=False),
)

results = sa.Table(
    "results",
    metadata,
    _id("player_id"),
    sa.Column("daily", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("game_id", sa.BigInteger, nullable=False),
    sa.Column("won", sa.Boolean, nullable=False),
    sa.Column("assisted", sa.Boolean, nullable=False),
    *_counts("cards_home", "moves", "undos", "seconds", "points"),
    sa.Column("first_moves", sa.Integer, nullable=False, server_default="0"),
    _flag("improvable"),
)

standings = sa.Table(
    "standings",
    metadata,
    _id("player_id"),
    sa.Column("period", sa.Text, primary_key=True),
    sa.Column("daily", sa.Text, primary_key=True),
    _id("server_id"),
    sa.Column("score", sa.BigInteger, nullable=False),
    sa.Index("standings_in_order", "period", "daily", "server_id", "score", "player_id"),
)

members = sa.Table(
    "members",
    metadata,
    _id("player_id"),
    _id("server_id"),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("since", sa.Date),
    sa.Column("seen_on", sa.Date),
    sa.Index("members_by_server", "server_id"),
)

servers = sa.Table(
    "servers",
    metadata,
    _id("id"),
    sa.Column("channel_id", sa.BigInteger),
    sa.Column("recapped", sa.Date),
    sa.Column("refused", sa.Boolean, nullable=False),
    sa.Column("zone", sa.Text),
    sa.Column("hour", sa.Integer, nullable=False, server_default="6"),
    sa.Column("ping_role", sa.BigInteger),
    sa.Column("champion_role", sa.BigInteger),
    _flag("role_refused"),
    _flag("private"),
    sa.Column("set_up_on", sa.Date),
    sa.Column("language", sa.Text),
    sa.Column("featured", sa.Text),
    sa.Column("tells_wins", sa.Boolean, nullable=False, server_default=sa.true()),
)

featured_dailies = sa.Table(
    "featured_dailies",
    metadata,
    _id("server_id"),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("daily", sa.Text, nullable=False),
)

outages = sa.Table(
    "outages",
    metadata,
    sa.Column("began_at", Instant, primary_key=True, autoincrement=False),
    sa.Column("ended_at", Instant, nullable=False),
)

role_holders = sa.Table(
    "role_holders", metadata, _id("player_id"), _id("server_id"), _id("role_id")
)

fingerprints = sa.Table(
    "fingerprints",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True),
)

races = sa.Table(
    "races",
    metadata,
    _id("id"),
    sa.Column("code", sa.Text, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("level", sa.Integer),
    sa.Column("minutes", sa.Integer),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("starts_at", Instant),
    sa.Column("wakes_at", Instant),
    sa.Column("rematch_id", sa.BigInteger),
    *_counts("revision"),
    *(
        sa.Column(name, sa.BigInteger)
        for name in ("server_id", "channel_id", "post_id", "score_id")
    ),
    *(sa.Column(name, Instant) for name in ("scheduled_at", "closes_at")),
    *(
        sa.Column(name, sa.Integer, nullable=False, server_default="1")
        for name in ("round", "rounds")
    ),
    _flag("sprint"),
    _flag("weekly"),
    _flag("follows_racers"),
    sa.Index("races_by_post", "post_id"),
    sa.Index("races_by_score", "score_id"),
    sa.Index("races_by_code", "code"),
    sa.Index("races_by_waking", "wakes_at"),
)

race_nights = sa.Table(
    "race_nights",
    metadata,
    _id("server_id"),
    sa.Column("race_id", sa.BigInteger, nullable=False),
    sa.Column("zone", sa.Text, nullable=False),
    *_counts("minute_of_week"),
    *(sa.Column(name, Instant, nullable=False) for name in ("planned_at", "opened_at")),
    _flag("posted"),
)

challenges = sa.Table(
    "challenges",
    metadata,
    _id("id"),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("deal", sa.Text, nullable=False),
    sa.Column("rating", Record(Rating)),
    *_counts("revision"),
    _flag("solution_shown"),
    _flag("by_team"),
    _flag("is_duel"),
    sa.Column("server_id", sa.BigInteger),
    sa.Column("closes_at", Instant),
    sa.Index("challenges_by_closing", "closes_at"),
)

entrants = sa.Table(
    "entrants",
    metadata,
    _id("event_id"),
    _id("player_id"),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("game_id", sa.BigInteger),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("assisted", sa.Boolean, nullable=False),
    sa.Column("rank", sa.Integer),
    *_counts("arrival", "cards_home", "moves", "seconds"),
    _flag("remote"),
    sa.Column("solved", sa.Integer, nullable=False, server_default="0"),
    sa.Column("level", sa.Integer),
    sa.Index("entrants_by_player", "player_id"),
)

posts = sa.Table(
    "posts",
    metadata,
    _id("id"),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("channel_id", sa.BigInteger),
    sa.Column("message_id", sa.BigInteger),
    sa.Column("bot_can_edit", sa.Boolean, nullable=False),
    sa.Column("token", sa.Text),
    sa.Column("token_ends_at", Instant),
    *_counts("revision", "shown"),
    sa.Column("copy_of", sa.BigInteger),
    sa.Column("language", sa.Text),
    _flag("is_follow_up"),
    sa.Index("posts_by_original", "copy_of"),
)

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("player_id", sa.BigInteger),
    *_counts("priority", "tries"),
    sa.Column("due_at", Instant, nullable=False),
    sa.Column("first_tried_at", Instant),
    sa.Column("again_at", Instant),
    sa.Index("outbox_by_due", "due_at"),
)

help_given = sa.Table(
    "help_given", metadata, _id("player_id"), _id("game_id"), sa.Column("first_at", Instant)
)

done_once = sa.Table(
    "done_once",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("expires_at", Instant, nullable=False),
)

puzzle_stock = sa.Table(
    "puzzle_stock",
    metadata,
    _id("id"),
    sa.Column("rules", sa.Text, nullable=False),
    *_counts("taps"),
    sa.Column("puzzle", sa.Text, nullable=False),
)

daily_puzzles = sa.Table(
    "daily_puzzles",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("puzzle", sa.Text, nullable=False),
)

puzzle_results = sa.Table(
    "puzzle_results",
    metadata,
    _id("player_id"),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("game_id", sa.BigInteger, nullable=False),
    sa.Column("solved", sa.Boolean, nullable=False),
    sa.Index("puzzle_results_by_day", "day"),
)

day_posts = sa.Table(
    "day_posts",
    metadata,
    _id("server_id"),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("post_id", sa.BigInteger, nullable=False),
    sa.Index("day_posts_by_id", "post_id"),
)

win_lines = sa.Table(
    "win_lines",
    metadata,
    _id("player_id"),
    _id("server_id"),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("won_at", Instant, nullable=False),
    sa.Column("post_id", sa.BigInteger),
    sa.Index("win_lines_by_post", "post_id"),
)

decided_periods = sa.Table(
    "crownings",
    metadata,
    _id("server_id"),
    sa.Column("period", sa.Text, primary_key=True),
    sa.Column("first_day", sa.Date, primary_key=True),
    _flag("old_score"),  # It was decided by an earlier release's score, so its points are final.
)

final_scores = sa.Table(
    "final_scores",
    metadata,
    _id("server_id"),
    sa.Column("period", sa.Text, primary_key=True),
    sa.Column("first_day", sa.Date, primary_key=True),
    _id("player_id"),
    *_counts("points"),
    sa.Column("handicap", sa.Integer),
)

announcements = sa.Table(
    "announcements",
    metadata,
    _id("post_id"),
    sa.Column("server_id", sa.BigInteger, nullable=False),
    sa.Column("period", sa.Text, nullable=False),
    sa.Column("first_day", sa.Date, nullable=False),
)

announced = sa.Table(
    "announced",
    metadata,
    _id("post_id"),
    sa.Column("honour", sa.Text, primary_key=True),
    _id("player_id"),
    *_counts("rank", "score"),
    sa.Column("division", sa.Integer),
    sa.Column("rise", sa.Integer),
    _flag("is_winner"),
    _flag("moves_up"),
    sa.Index("announced_by_player", "player_id"),
)

division_weeks = sa.Table(
    "division_weeks",
    metadata,
    _id("server_id"),
    sa.Column("monday", sa.Date, primary_key=True),
    sa.Column("drawn_at", Instant),
)

division_places = sa.Table(
    "division_places",
    metadata,
    _id("player_id"),
    _id("server_id"),
    sa.Column("monday", sa.Date, primary_key=True),
    *_counts("division", "strength"),
    sa.Index("places_by_division", "server_id", "monday", "division"),
)

milestones = sa.Table(
    "milestones",
    metadata,
    _id("player_id"),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("daily", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    *_counts("amount"),
)

voided = sa.Table(
    "voided",
    metadata,
    _id("player_id"),
    _id("server_id"),
    sa.Column("daily", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, primary_key=True),
)

exclusions = sa.Table("exclusions", metadata, _id("player_id"), _id("server_id"))

rulings = sa.Table(
    "rulings",
    metadata,
    _id("id"),
    *(
        sa.Column(name, sa.BigInteger, nullable=False)
        for name in ("server_id", "player_id", "moderator_id")
    ),
    sa.Column("at", Instant, nullable=False),
    sa.Column("what", sa.Text, nullable=False),
    sa.Column("daily", sa.Text),
    sa.Column("day", sa.Date),
    sa.Index("rulings_by_server", "server_id"),
)

race_cards = sa.Table(
    "race_cards",
    metadata,
    _id("race_id"),
    sa.Column("deal", sa.Text, nullable=False),
    sa.Column("rating", Record(Rating)),
)

race_puzzles = sa.Table(
    "race_puzzles",
    metadata,
    _id("race_id"),
    _id("number"),
    sa.Column("puzzle", sa.Text, nullable=False),
)

race_keys = sa.Table(
    "race_keys",
    metadata,
    _id("key"),
    _id("race_id"),
    _id("board"),
    *_counts("needed"),
    sa.Index("race_keys_by_race", "race_id"),
)

ballots = sa.Table(
    "ballots",
    metadata,
    _id("game_id"),
    _id("player_id"),
    *_counts("round"),
    sa.Column("choice", sa.Text, nullable=False),
    sa.Column("cast_at", Instant, nullable=False),
    sa.Column("closes_at", Instant),
    sa.Index("ballots_by_closing", "closes_at"),
)

reviews = sa.Table(
    "reviews",
    metadata,
    _id("player_id"),
    _id("game_id"),
    *_counts("revision"),
    sa.Column("finding", Packed, nullable=False),
)

second_chances = sa.Table(
    "second_chances",
    metadata,
    _id("player_id"),
    _id("game_id"),
    sa.Column("finding", Record(LosingChoice)),  # None if the game gave none, or once it is dealt.
)
