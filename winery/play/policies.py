"""Each mode's policy."""

from winery.data.games import Mode
from winery.play.daily.policy import DailyPolicy
from winery.play.policy import Policy
from winery.play.together.challenge import ChallengePolicy
from winery.play.together.coop import CoopPolicy
from winery.play.together.race import RacePolicy

POLICIES = {
    Mode.SOLO: Policy(),
    Mode.DAILY: DailyPolicy(),
    Mode.RACE: RacePolicy(),
    Mode.COOP: CoopPolicy(),
    Mode.CHALLENGE: ChallengePolicy(),
}
