"""Everything that the bot does: the modules that declare handlers, and each mode's view.

Importing a module here runs its `@command`, `@control`, `@explains`, `@delivers` and `@draws_post`.
"""

import winery.bot.game.message
import winery.bot.game.more
import winery.bot.game.moves
import winery.bot.game.navigation
import winery.bot.game.review
import winery.bot.modes.challenge
import winery.bot.modes.coop
import winery.bot.modes.daily.board
import winery.bot.modes.daily.compare
import winery.bot.modes.daily.improve
import winery.bot.modes.daily.leaderboard
import winery.bot.modes.lesson
import winery.bot.modes.puzzle.board
import winery.bot.modes.puzzle.handlers
import winery.bot.modes.race.board
import winery.bot.modes.race.handlers
import winery.bot.modes.solo
import winery.bot.outbox.messages
import winery.bot.outbox.posts
import winery.bot.pages.help
import winery.bot.pages.rules
import winery.bot.pages.transfer
import winery.bot.players.personal_data
import winery.bot.players.reminders
import winery.bot.players.settings
import winery.bot.players.stats
import winery.bot.server.champions
import winery.bot.server.day_post
import winery.bot.server.moderation
import winery.bot.server.race_night
import winery.bot.server.settings
import winery.bot.server.win_lines
from winery.bot.game.message import VIEWS
from winery.bot.modes.challenge import ChallengeView
from winery.bot.modes.coop import CoopView, VoteView
from winery.bot.modes.daily.board import DailyView
from winery.bot.modes.lesson import LessonView
from winery.bot.modes.puzzle.board import PuzzleView, SecondChanceView, SoloSprintView
from winery.bot.modes.race.board import RaceView, SprintView
from winery.bot.modes.solo import SoloView
from winery.data.game.games import ModeName

VIEWS.update(
    {
        ModeName.DAILY: DailyView(),
        ModeName.RACE: RaceView(),
        ModeName.SPRINT: SprintView(),
        ModeName.COOP: CoopView(),
        ModeName.VOTE: VoteView(),
        ModeName.CHALLENGE: ChallengeView(),
        ModeName.LESSON: LessonView(),
        ModeName.PUZZLE: PuzzleView(),
        ModeName.SOLO_SPRINT: SoloSprintView(),
        ModeName.SECOND_CHANCE: SecondChanceView(),
        ModeName.SOLO: SoloView(),
    }
)
