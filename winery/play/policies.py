"""Each mode's policy."""

from winery.data.games import Mode
from winery.play.daily.policy import DailyPolicy
from winery.play.policy import Policy

POLICIES = {Mode.SOLO: Policy(), Mode.DAILY: DailyPolicy()}
