"""What the running rank has done so far. Each run of a rank starts a new `Recording`."""

from dataclasses import dataclass, field
from typing import Any

from .errors import Stop, line
from .words import Msg, msg

__all__ = ["Recording", "combine", "line", "start", "warn"]

MOST_EVENTS = 500_000

Event = dict[str, Any]


@dataclass(slots=True)
class Recording:
    rank: int = 0
    # The number of the next value.
    values: int = 0
    # How many events the other ranks have left for this one.
    room: int = MOST_EVENTS
    # The scenario: `ranks`, `count`, `dtype`, `op` and so on.
    request: dict[str, Any] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    warnings: dict[tuple[int, str], Msg] = field(default_factory=dict)
    # What NumPy and torch keep for each process, such as the state of their random numbers.
    kept: dict[str, Any] = field(default_factory=dict)

    def add(self, event: Event) -> None:
        if len(self.events) >= self.room:
            raise Stop("limit", msg("the ranks send, receive and combine more than 500,000 times"))
        self.events.append(event)

    def new_values(self, count: int) -> int:
        """Takes the next `count` numbers, and returns the first."""
        first = self.values
        self.values += count
        return first


current = Recording()


def start(recording: Recording) -> None:
    global current
    current = recording


def warn(why: Msg, at: int | None = None) -> None:
    """Notes a warning, once for each line and template."""
    current.warnings.setdefault((line() if at is None else at, why["msgid"]), why)


def combine(left: list[int | None], right: list[int | None]) -> int:
    """Records `left[i] ⊕ right[i]` for each i, and returns the first new value's number. Keeps the lists."""
    if left:
        current.add({"combine": [left, right, line()]})
    return current.new_values(len(left))
