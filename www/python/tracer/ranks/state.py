"""What the engine knows. A `World` and its `Rank`s last for a whole trace, and a `Run` for one replay."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from ..recording import Event, Recording
from ..words import Msg

if TYPE_CHECKING:
    from .progress import Progress

# A receive's source or tag that matches all.
ANY = -1

Mode = Literal["standard", "buffered", "synchronous"]


class Blocked(BaseException):
    """Unwinds a rank that needs what has not happened yet. It is later run again from its start."""


class TooHasty(BaseException):
    """Abandons a hasty trace, since the order of events turns out to matter."""


class Haste(IntEnum):
    """What ranks do not wait for. See `haste.py`."""

    NONE = 0
    BARRIERS = 1
    SOURCES = 2
    MESSAGES = 3


@dataclass(slots=True)
class Payload:
    """What a message carries, and what that costs."""

    values: list[int]
    padding: int
    header: int
    # Its length as the real library would report it.
    nbytes: int


@dataclass(slots=True, eq=False)
class Message:
    source: int
    to: int
    context: Hashable
    tag: Hashable
    payload: Payload
    mode: Mode
    line: int
    # Among the sender's events. None for a message to itself, or from the module's top level.
    number: int | None
    # The length of the longest chain of messages that ends in this one.
    time: int
    is_loading: bool
    # How many waits its sender had passed, and how many barriers.
    after: int
    barriers: int
    receive: "Receive | None" = None
    # Whether a poll has already failed to find it.
    was_missed: bool = False


@dataclass(slots=True, eq=False)
class Receive:
    source: int
    context: Hashable
    tag: Hashable
    # The ranks that can send to it.
    peers: Sequence[int]
    line: int
    number: int | None
    is_loading: bool
    # How many waits its rank had passed.
    after: int = 0
    message: Message | None = None
    guessed_length: int | None = None


@dataclass(slots=True, eq=False)
class Meeting:
    """A barrier, at which each member may leave something for the others."""

    number: int
    members: Sequence[int]
    brought: dict[int, Any] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Choice:
    """A question whose answer depends on timing, such as which request ends first."""

    # The answers that are possible now, each with the message that it rests on, if any.
    options: Callable[[], list[tuple[int, Message | None]]]
    # What the rank is said to wait in, if it never gets an answer.
    stuck_in: Receive | None
    # The answer when there are no options and no rank can go on, given how often the rank has polled.
    fallback: Callable[[int], int | None]
    # No second option can turn up, so the first is taken at once.
    is_single: bool
    answer: int | None = None


@dataclass(slots=True, eq=False)
class Rank:
    number: int
    sends: list[Message] = field(default_factory=list)
    receives: list[Receive] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    # Messages to it by sender, and its own receives, that have no match yet. Both are in order.
    inbox: dict[int, list[Message]] = field(default_factory=dict)
    unmatched: list[Receive] = field(default_factory=list)
    # The only sender that its receives from any source were taken to have, by context and tag.
    only_senders: dict[tuple[Hashable, Hashable], int] = field(default_factory=dict)
    awaited: Receive | Meeting | Choice | None = None
    # The polls that have failed since it last sent or received.
    polls: int = 0
    # Its latest run.
    run: "Run | None" = None
    output: list[int | None] | None = None


@dataclass(slots=True, eq=False)
class World:
    request: dict[str, Any]
    ranks: list[Rank]
    haste: Haste
    # Ordered sets of the ranks that can run.
    unstarted: dict[int, None]
    woken: dict[int, None] = field(default_factory=dict)
    meetings: dict[Hashable, Meeting] = field(default_factory=dict)
    contexts: dict[Hashable, int] = field(default_factory=dict)
    # The most that a rank has not waited for, and whether that has already proved wrong.
    hastiest: Haste = Haste.NONE
    is_spoiled: bool = False
    has_synchronous: bool = False
    had_choice: bool = False
    events: int = 0
    # What `choices.py` keeps between its calls.
    progress: "Progress | None" = None
    dice: Random | None = None

    def release(self) -> None:
        """Breaks its cycles, since leaving it to the collector takes a tenth of a trace's time."""
        for rank in self.ranks:
            for message in rank.sends:
                message.receive = None
            rank.sends, rank.receives, rank.choices, rank.run = [], [], [], None
        self.progress = None


@dataclass(slots=True, eq=False)
class Run:
    world: World
    rank: Rank
    recording: Recording
    # The module's top level is running, and what it does is no part of the schedule.
    is_loading: bool = True
    # It has blocked or ended, so whatever the program's handlers still do is ignored.
    is_over: bool = False
    blocked_at: int = 0
    # How far it has come in its rank's lists.
    sends: int = 0
    receives: int = 0
    choices: int = 0
    # The sends and receives that have events.
    numbered_sends: int = 0
    numbered_receives: list[Receive] = field(default_factory=list)
    # What the event of each of those receives says.
    posts: list[list[int | None]] = field(default_factory=list)
    # What it has waited for in its events, in order.
    waits: list[Message | Receive | Meeting] = field(default_factory=list)
    time: int = 0
    barriers: int = 0
    # The barriers that it has run through, each with its number of events up to there.
    skipped: list[tuple[Meeting, int]] = field(default_factory=list)
    # How many collectives it has begun in each context.
    turns: dict[int, int] = field(default_factory=dict)
    # The sends that it has not waited for.
    unwaited: dict[Message, None] = field(default_factory=dict)
    # Each collective that carried values, by name and line, and whether it is the whole task.
    collectives: dict[tuple[str, int], bool] = field(default_factory=dict)
    # The non-blocking collective that it is in. These are traced as if they blocked.
    hurried: str | None = None
    # Its lines, of which the last is still being written.
    printed: list[str] = field(default_factory=lambda: [""])
    seconds: float = 0.0
    # What the libraries keep for each process.
    kept: dict[str, Any] = field(default_factory=dict)

    @property
    def events(self) -> list[Event]:
        return [] if self.is_loading else self.recording.events

    @property
    def warnings(self) -> dict[tuple[int, str], Msg]:
        return {} if self.is_loading else self.recording.warnings


class Now:
    """Holds the run in progress."""

    __slots__ = ("run",)
    run: Run


now = Now()
