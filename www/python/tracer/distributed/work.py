"""What a non-blocking call returns. As in Gloo, a message's is less forgiving than a collective's."""

from typing import Any

from .. import recording
from ..errors import Stop
from ..ranks import transport
from ..ranks.pending import PATIENCE, Pending
from ..ranks.state import ANY, Message, Receive, now
from ..uncovered import lacking
from ..words import msg

_NOT_COVERED = ("exception", "get_future", "get_future_result", "result", "synchronize")


def sender_of(receive: Receive) -> int:
    return transport.message_for(receive).source if receive.source == ANY else receive.source


class Work:
    """That of a collective."""

    def __init__(self, pending: Pending) -> None:
        self._pending = pending
        self._number = now.run.sends + now.run.receives

    def __hash__(self) -> int:
        """Not by address, so that a set of these has the same order in each run."""
        return self._number

    def __getattr__(self, name: str) -> Any:
        return lacking("Work", name, _NOT_COVERED)

    def wait(self, timeout: object = None) -> bool:
        self._pending.wait()
        return True

    def is_completed(self) -> bool:
        return self.wait()

    def is_success(self) -> bool:
        return True

    def source_rank(self) -> int:
        if not isinstance(self._pending.record, Receive):
            raise RuntimeError("sourceRank() may only be called on work objects that correspond to a recv")
        return sender_of(self._pending.record)

    _source_rank = source_rank


class MessageWork(Work):
    def __init__(self, pending: Pending) -> None:
        super().__init__(pending)
        self._run = now.run
        self._polls = 0

    def wait(self, timeout: object = None) -> bool:
        if self._pending.is_done:
            raise Stop(
                "exception", msg("this isend or irecv is waited for a second time, at which Gloo hangs")
            )
        return super().wait()

    def is_completed(self) -> bool:
        self._polls += 1
        if self._polls > PATIENCE and not self._pending.is_done:
            why = msg("in Gloo, is_completed of an isend or irecv stays False until its wait, so call wait")
            raise Stop("exception", why)
        return self._pending.is_done

    def __del__(self) -> None:
        """Gloo forgets a send with its work, so it arrives only if a wait here would have ended."""
        run, message = self._run, self._pending.record
        if isinstance(message, Message) and message in run.unwaited and not (run.is_over or Stop.first):
            why = msg(
                "nothing waits for this send, and Gloo loses it unless its receive has begun by then: "
                "keep what isend returns, and call its wait"
            )
            recording.warn(why, message.line)
            transport.finish_send(message)
