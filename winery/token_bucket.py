"""A rate limit for each player, by the token bucket algorithm."""

from dataclasses import dataclass, field

_SWEEP_AT = 10_000
"""When more players than this are tracked, those whose buckets are full are forgotten."""


@dataclass
class TokenBucket:
    """Each player's bucket holds `most` units, and refills by `a_second` units every second.

    The buckets are kept in memory, because they only protect this process from overload.
    """

    most: float
    a_second: float
    _full_at: dict[int, float] = field(default_factory=dict)
    _sweep_at: int = _SWEEP_AT

    def is_spent(self, player: int, now: float) -> bool:
        """Return whether the player's bucket is empty."""
        return (self._full_at.get(player, now) - now) * self.a_second >= self.most

    def spend(self, player: int, amount: float, now: float) -> None:
        self._full_at[player] = max(self._full_at.get(player, now), now) + amount / self.a_second
        if len(self._full_at) > self._sweep_at:
            self._full_at = {who: when for who, when in self._full_at.items() if when > now}
            self._sweep_at = max(_SWEEP_AT, 2 * len(self._full_at))
