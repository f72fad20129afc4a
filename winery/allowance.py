"""How much of something each player may use: a store that refills at a steady rate."""

from dataclasses import dataclass, field

_SWEEP_AT = 10_000


@dataclass
class Allowance:
    """It is kept in one process, which is enough: it protects that process, not correctness."""

    most: float
    a_second: float
    _full_at: dict[int, float] = field(default_factory=dict)
    _sweep_at: int = _SWEEP_AT

    def is_spent(self, player: int, now: float) -> bool:
        return (self._full_at.get(player, now) - now) * self.a_second >= self.most

    def spend(self, player: int, amount: float, now: float) -> None:
        self._full_at[player] = max(self._full_at.get(player, now), now) + amount / self.a_second
        if len(self._full_at) > self._sweep_at:
            self._full_at = {who: full for who, full in self._full_at.items() if full > now}
            self._sweep_at = max(_SWEEP_AT, 2 * len(self._full_at))
