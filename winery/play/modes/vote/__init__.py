"""Co-op by vote: a tap is a ballot, and the leading move is played when its round closes."""

from winery.play.modes.vote.mode import MODE

__all__ = ["MODE"]
