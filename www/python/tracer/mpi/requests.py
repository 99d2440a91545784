"""`Status`, `Request` and persistent requests."""

from collections.abc import Callable, Sequence
from typing import Any

from ..errors import not_covered
from ..ranks import transport
from ..ranks.pending import NOTHING, Pending, first_of
from ..ranks.state import Message, Receive, now
from .basics import ANY_SOURCE, ANY_TAG, PROC_NULL, UNDEFINED, Unhashable, error, typed
from .specs import BYTE, Datatype


class Status(Unhashable):
    def __init__(self, status: "Status | None" = None) -> None:
        self.source, self.tag, self.count = ANY_SOURCE, ANY_TAG, 0
        self.error = 0
        self.cancelled = False
        if status:
            vars(self).update(vars(status))

    def Get_source(self) -> int:
        return self.source

    def Get_tag(self) -> int:
        return self.tag

    def Get_error(self) -> int:
        return self.error

    def Get_count(self, datatype: Datatype = BYTE) -> int:
        count, rest = divmod(self.count, typed("datatype", datatype, Datatype).size)
        return UNDEFINED if rest else count

    def Get_elements(self, datatype: Datatype) -> int:
        return self.Get_count(datatype)

    def Is_cancelled(self) -> bool:
        return self.cancelled

    def Set_source(self, source: int) -> None:
        self.source = source

    def Set_tag(self, tag: int) -> None:
        self.tag = tag


def tell(status: Status, record: Message | Receive | None) -> None:
    """Describes what a receive got. Without a record, it was from `PROC_NULL`."""
    typed("status", status, Status)
    status.source, status.tag, status.count = PROC_NULL, ANY_TAG, 0
    if isinstance(record, Receive):
        message = transport.message_for(record)
        assert isinstance(message.tag, int)
        status.source, status.tag = record.peers.index(message.source), message.tag
        status.count = message.payload.nbytes


def _checked(requests: Sequence["Request"]) -> list["Request"]:
    for at in range(len(requests)):
        if not isinstance(requests[at], Request):
            raise TypeError(f"Cannot convert {type(requests[at]).__name__} to mpi4py.MPI.Request")
    return list(requests)


def _status_at(statuses: list[Status] | None, at: int) -> Status | None:
    if statuses is None:
        return None
    statuses += [Status() for _ in range(len(statuses), at + 1)]
    return statuses[at]


class Request:
    __slots__ = ("_pending",)

    def __init__(self, request: "Request | None" = None) -> None:
        self._pending: Pending | None = request._pending if request is not None else None

    def __bool__(self) -> bool:
        return self._pending is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and self._pending is other._pending

    def _end(self, status: Status | None) -> Any:
        pending = self._pending
        arrived = pending and pending.wait()
        self._pending = None
        if status is not None:
            tell(status, pending.record if pending else None)
        return arrived

    def _is_ready(self) -> bool:
        if self._pending is not None and first_of([self._pending], is_poll=True) == NOTHING:
            return False
        if self._pending is not None:
            self._pending.wait()
        return True

    def Wait(self, status: Status | None = None) -> bool:
        self._end(status)
        return True

    def wait(self, status: Status | None = None) -> Any:
        return self._end(status)

    def test(self, status: Status | None = None) -> tuple[bool, Any]:
        return (True, self._end(status)) if self._is_ready() else (False, None)

    def Test(self, status: Status | None = None) -> bool:
        return Request.test(self, status)[0]

    def Get_status(self, status: Status | None = None) -> bool:
        is_ready = self._is_ready()
        if is_ready:
            Request(self)._end(status)
        return is_ready

    get_status = Get_status

    def Free(self) -> None:
        if self._pending is not None and isinstance(self._pending.record, Message):
            now.run.unwaited.pop(self._pending.record, None)
        self._pending = None

    free = Free

    def Cancel(self) -> None:
        raise not_covered("Request.Cancel")

    cancel = Cancel

    @classmethod
    def waitall(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> list[Any]:
        return [request._end(_status_at(statuses, at)) for at, request in enumerate(_checked(requests))]

    @classmethod
    def Waitall(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> bool:
        cls.waitall(requests, statuses)
        return True

    @classmethod
    def testall(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> tuple[bool, Any]:
        pendings = [request._pending for request in _checked(requests) if request._pending]
        if any(first_of([pending], is_poll=True) == NOTHING for pending in pendings):
            return False, None
        return True, cls.waitall(requests, statuses)

    @classmethod
    def Testall(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> bool:
        return cls.testall(requests, statuses)[0]

    @staticmethod
    def _any(requests: Sequence["Request"], status: Status | None, is_poll: bool) -> tuple[int, bool, Any]:
        active = [(at, r._pending) for at, r in enumerate(_checked(requests)) if r._pending]
        if not active:
            return UNDEFINED, True, None
        first = first_of([pending for _, pending in active], is_poll)
        if first == NOTHING:
            return UNDEFINED, False, None
        at = active[first][0]
        return at, True, requests[at]._end(status)

    @classmethod
    def waitany(cls, requests: Sequence["Request"], status: Status | None = None) -> tuple[int, Any]:
        at, _, arrived = cls._any(requests, status, is_poll=False)
        return at, arrived

    @classmethod
    def Waitany(cls, requests: Sequence["Request"], status: Status | None = None) -> int:
        return cls._any(requests, status, is_poll=False)[0]

    @classmethod
    def testany(cls, requests: Sequence["Request"], status: Status | None = None) -> tuple[int, bool, Any]:
        return cls._any(requests, status, is_poll=True)

    @classmethod
    def Testany(cls, requests: Sequence["Request"], status: Status | None = None) -> tuple[int, bool]:
        return cls._any(requests, status, is_poll=True)[:2]

    @classmethod
    def _some(cls, requests: Sequence["Request"], statuses: list[Status] | None, is_poll: bool) -> Any:
        """MPI may end one at a time, and this always does."""
        at, has_ended, arrived = cls._any(requests, _status_at(statuses, 0), is_poll)
        return ([at], [arrived]) if at != UNDEFINED else (None, None) if has_ended else ([], [])

    @classmethod
    def waitsome(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> Any:
        return cls._some(requests, statuses, is_poll=False)

    @classmethod
    def Waitsome(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> Any:
        return cls._some(requests, statuses, is_poll=False)[0]

    @classmethod
    def testsome(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> Any:
        return cls._some(requests, statuses, is_poll=True)

    @classmethod
    def Testsome(cls, requests: Sequence["Request"], statuses: list[Status] | None = None) -> Any:
        return cls._some(requests, statuses, is_poll=True)[0]


def request_for(pending: Pending) -> Request:
    request = Request()
    request._pending = pending
    return request


class Prequest(Request):
    __slots__ = ("_begin",)

    def __init__(self, begin: Callable[[], Pending]) -> None:
        super().__init__()
        self._begin = begin

    def __bool__(self) -> bool:
        return True

    def Start(self) -> None:
        if self._pending is not None:
            raise error("ERR_REQUEST", "it has been started, and not waited for")
        self._pending = self._begin()

    @classmethod
    def Startall(cls, requests: Sequence["Prequest"]) -> None:
        for request in requests:
            request.Start()
