"""What is done ahead of each day, and cleared away after it."""

from functools import partial

from winery.data.dailies import forget_spent
from winery.data.posts import forget_tokens
from winery.play.club import Club
from winery.play.daily.days import DAY, day_of, last_closed
from winery.play.daily.deals import DAILY_GAMES, daily_deal
from winery.play.daily.standings import forget_finished_periods


def keep_dailies(club: Club) -> None:
    today = day_of(club.now())
    for day in (today + DAY, today):
        for rules in DAILY_GAMES:
            club.chores.add(
                ("daily", rules.id, day), partial(daily_deal, club, rules, day), first=True
            )
    club.chores.add("tidy", partial(tidy, club))


async def tidy(club: Club) -> None:
    async with club.database.write() as connection:
        await forget_tokens(connection, club.now())
        await forget_spent(connection, day_of(club.now()))
        await forget_finished_periods(connection, last_closed(club.now()))
