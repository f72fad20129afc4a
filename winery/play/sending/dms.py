"""Each player's DM channel, which is opened once and then kept."""

from dataclasses import dataclass

from winery.data.playing.players import load_player, save_dm_channel
from winery.play.runtime.club import Club
from winery.play.sending.outbox import Send


@dataclass(frozen=True)
class OpenDm(Send):
    """Ahead of a DM that must be on time, since channels can only be opened one after another."""

    kind = "open dm"
    player_id: int


async def dm_channel_of(club: Club, player_id: int) -> int | None:
    async with club.database.read() as connection:
        return (await load_player(connection, player_id)).dm_channel_id


async def keep_dm_channel(club: Club, player_id: int, channel_id: int) -> None:
    async with club.database.write() as connection:
        await save_dm_channel(connection, player_id, channel_id)
