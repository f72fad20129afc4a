"""Jobs that change stored state when its time has come.

A job keeps no state: it reads what is due from the database, so a restart loses nothing. It waits
for neither the solver nor Discord. It gives solver work to `Services.background`, and messages to
`winery.play.outbox`.
"""

from collections.abc import Awaitable, Callable

from winery.play.modes.daily.deals import prepare_dailies
from winery.play.modes.daily.standings import prune_boards
from winery.play.modes.duel import end_overdue_duels
from winery.play.modes.puzzle.second_chance import look_for_second_chances
from winery.play.modes.puzzle.supply import prepare_daily_puzzles
from winery.play.modes.race.cards import prepare_scheduled_races
from winery.play.modes.race.nights import advance_race_nights
from winery.play.modes.race.starting import advance_races
from winery.play.modes.vote import count_closed_rounds
from winery.play.players.reminders import enqueue_reminders
from winery.play.runtime.outages import note_running
from winery.play.runtime.services import Services
from winery.play.runtime.upkeep import delete_expired
from winery.play.server.champions import decide_champions, enqueue_role_changes
from winery.play.server.day_post import enqueue_day_posts
from winery.play.server.divisions import draw_marked_weeks

TIMED_JOBS: dict[Callable[[Services], Awaitable[None]], float] = {
    advance_races: 0.5,
    count_closed_rounds: 0.5,
    prepare_scheduled_races: 1,
    draw_marked_weeks: 2,
    advance_race_nights: 5,
    end_overdue_duels: 30,
    enqueue_reminders: 30,
    decide_champions: 60,
    enqueue_day_posts: 60,
    enqueue_role_changes: 60,
    prune_boards: 300,
    delete_expired: 300,
    look_for_second_chances: 600,
    note_running: 3600,
    prepare_dailies: 3600,
    prepare_daily_puzzles: 3600,
}
"""Each job, with the seconds between its runs."""
