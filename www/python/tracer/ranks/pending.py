"""Sends and receives that have begun, and the ways to wait for them or to poll them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

from ..errors import line
from . import matching, transport
from .choices import Option
from .state import ANY, Choice, Message, Receive

# The answer to a poll that finds nothing.
NOTHING = -1
# A rank whose polls fail this often, while no other rank can go on, waits for ever.
PATIENCE = 1000
# A send that no receive matches is buffered after this many polls.
SEND_PATIENCE = 8


class Pending:
    """A send, or without a record nothing to wait for. Its subclasses receive."""

    __slots__ = ("is_done", "record", "result")

    def __init__(self, record: Message | Receive | None = None) -> None:
        self.record = record
        self.is_done = False
        self.result: Any = None

    def conclude(self) -> Any:
        """Waits, and gives the object that has arrived, if any."""
        if type(self.record) is Message:
            transport.finish_send(self.record)

    def wait(self) -> Any:
        if not self.is_done:
            self.result = self.conclude()
            self.is_done = True
        return self.result


def _answer(choice: Choice, is_poll: bool, message_of: Callable[[int], Message | None]) -> int:
    """A message is too late for one poll, unless a barrier lies between. That shows who ignores polls."""
    run = transport.running()
    answer = transport.choose(choice)
    message = message_of(answer) if is_poll and answer != NOTHING else None
    if message and not message.was_missed and message.barriers >= run.barriers:
        message.was_missed = True
        answer = run.rank.choices[run.choices - 1].answer = NOTHING
    return answer


def first_of(pendings: Sequence[Pending], is_poll: bool) -> int:
    """The index of one that can end now. A poll may get `NOTHING`."""
    records = [None if pending.is_done else pending.record for pending in pendings]
    if None in records:
        return records.index(None)
    sends = [at for at, record in enumerate(records) if isinstance(record, Message)]

    run = transport.running()
    for at, record in enumerate(records):
        if (
            isinstance(record, Message)
            and record.mode != "synchronous"
            and not run.world.request["isUnbuffered"]
        ):
            if is_poll or len(records) > 1:
                # The rank would not have waited for it, had it not been buffered.
                run.unwaited.pop(record, None)
            return at

    def message_of(at: int) -> Message | None:
        record = records[at]
        return record.message if isinstance(record, Receive) else None

    def options() -> list[Option]:
        return [
            (at, message_of(at))
            for at, record in enumerate(records)
            if message_of(at)
            or (isinstance(record, Message) and (record.receive or record.mode == "buffered"))
        ]

    def fallback(polls: int) -> int | None:
        if is_poll and polls < (SEND_PATIENCE if sends else PATIENCE):
            return NOTHING
        return sends[0] if sends else None

    choice = Choice(
        options, next((r for r in records if isinstance(r, Receive)), None), fallback, len(records) == 1
    )
    return _answer(choice, is_poll, message_of)


def probe(
    source: int, context: Hashable, tag: Hashable, peers: Sequence[int], is_poll: bool
) -> Receive | None:
    """A receive with the message that it would get, which stays where it is."""
    run = transport.running()
    rank = run.rank
    wanted = Receive(source, context, tag, peers, line(), None, run.is_loading)
    count = len(run.world.ranks)

    # An answer names a message by its sender and its place among that rank's sends.
    def options() -> list[Option]:
        found = matching.candidates(rank, wanted)
        free = [m for m in found if not any(matching.fits(other, m) for other in rank.unmatched)]
        return [(run.world.ranks[m.source].sends.index(m) * count + m.source, m) for m in free]

    def message_of(answer: int) -> Message:
        return run.world.ranks[answer % count].sends[answer // count]

    choice = Choice(
        options, wanted, lambda polls: NOTHING if is_poll and polls < PATIENCE else None, source != ANY
    )
    answer = _answer(choice, is_poll, message_of)
    return None if answer == NOTHING else replace(wanted, message=message_of(answer))
