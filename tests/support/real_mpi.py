"""Runs many programs in one launch of real mpi4py: `real_mpi.py CASES RESULTS`.

Each gets a communicator that counts what it sends. Its waits poll, so that a deadlock or another rank's
exception ends the program and not the launch. No outcome depends on a clock.
"""

import json
import os
import pickle
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from mpi4py import MPI

WORLD = MPI.COMM_WORLD
DTYPES = {"f32": "f", "f64": "d", "i32": "i", "i64": "l"}
# Through shared memory a message arrives within a few polls, so this many on every rank is a deadlock.
POLLS = 300
# A rank's row: how often it has done something, and the sum of those at which it last found nothing to do.
DEEDS, IDLE_AT = 0, 1
ENDED = -1

window = MPI.Win.Allocate_shared(16, 8, comm=WORLD)
board = np.ndarray(
    (WORLD.size, 2), np.int64, MPI.memory.fromaddress(window.Shared_query(0)[0].address, 16 * WORLD.size)
)
# An abandoned receive may still be written to.
kept: list[object] = []
sent: Counter[int] = Counter()
sent_bytes: Counter[int] = Counter()
tally: Counter[str] = Counter()


class Stuck(BaseException):
    pass


def did_something() -> None:
    board[WORLD.rank, DEEDS] += 1


def found_nothing() -> None:
    deeds = int(board[:, DEEDS].sum())
    tally["polls"] = tally["polls"] + 1 if deeds == tally["deeds"] else 0
    tally["deeds"] = deeds
    if tally["polls"] > POLLS:
        board[WORLD.rank, IDLE_AT] = deeds
        if all(at in (deeds, ENDED) for at in board[:, IDLE_AT]):
            raise Stuck
    os.sched_yield()


def until(is_ready: Callable[[], bool]) -> None:
    while not is_ready():
        found_nothing()
    did_something()


class Request(MPI.Request):
    def Wait(self) -> None:
        until(super().Test)

    wait = Wait

    @classmethod
    def Waitall(cls, requests: list["Request"]) -> None:
        for request in requests:
            request.Wait()

    @classmethod
    def Testany(cls, requests: list["Request"]) -> tuple[int, bool]:
        answer = super().Testany(requests)
        (did_something if answer[1] else found_nothing)()
        return answer


def array_bytes(value: object) -> int:
    """Those of the arrays in a pickle."""
    buffers: list[pickle.PickleBuffer] = []
    pickle.dumps(value, 5, buffer_callback=buffers.append)
    return sum(buffer.raw().nbytes for buffer in buffers)


class Watched:
    """With `is_unbuffered`, every send that has any bytes is synchronous, as under `buffered=0`."""

    def __init__(self, real: Any, is_unbuffered: bool) -> None:
        self.real = real
        self.is_unbuffered = is_unbuffered

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.real, name)
        if not callable(found) or name.startswith("Get_"):
            return found

        def collective(*args: Any) -> Any:
            reals = [arg.real if isinstance(arg, Watched) else arg for arg in args]
            for comm in [self.real, *(real for real in reals if isinstance(real, MPI.Comm))]:
                Request(comm.Ibarrier()).Wait()
            made = found(*reals)
            return Watched(made, self.is_unbuffered) if isinstance(made, MPI.Comm) else made

        return collective

    def _started(self, request: Any, dest: int, nbytes: int) -> Request:
        (to,) = MPI.Group.Translate_ranks(self.real.group, [dest], WORLD.group)
        if to != WORLD.rank:
            sent[to] += 1
            sent_bytes[to] += nbytes
        tally["unreceived"] += 1
        kept.append(request)
        did_something()
        return Request(request)

    def Isend(self, buf: Any, dest: int, tag: int = 0, is_synchronous: bool = False) -> Request:
        nbytes = (buf[0] if isinstance(buf, list) else buf).nbytes
        start = self.real.Issend if is_synchronous or (self.is_unbuffered and nbytes) else self.real.Isend
        return self._started(start(buf, dest, tag), dest, nbytes)

    def Issend(self, buf: Any, dest: int) -> Request:
        return self.Isend(buf, dest, is_synchronous=True)

    def isend(self, obj: object, dest: int) -> Request:
        start = self.real.issend if self.is_unbuffered and array_bytes(obj) else self.real.isend
        return self._started(start(obj, dest), dest, array_bytes(obj))

    def Send(self, buf: Any, dest: int, tag: int = 0) -> None:
        self.Isend(buf, dest, tag).Wait()

    def send(self, obj: object, dest: int) -> None:
        self.isend(obj, dest).Wait()

    def Irecv(self, buf: Any, source: int) -> Request:
        kept.append(request := self.real.Irecv(buf, source))
        tally["unreceived"] -= 1
        did_something()
        return Request(request)

    def _receive(self, receive: Callable[..., Any], buf: Any, source: int, tag: int, status: Any) -> Any:
        until(lambda: self.real.Iprobe(source, tag))
        tally["unreceived"] -= 1
        return receive(buf, source, tag, status)

    def Recv(self, buf: Any, source: int, tag: int = MPI.ANY_TAG, status: Any = None) -> None:
        self._receive(self.real.Recv, buf, source, tag, status)

    def recv(self, source: int) -> Any:
        return self._receive(self.real.recv, None, source, MPI.ANY_TAG, None)

    def Sendrecv(self, out: Any, dest: int, sendtag: int, into: Any, source: int, recvtag: int) -> None:
        sending = self.Isend(out, dest, sendtag)
        self.Recv(into, source, recvtag)
        sending.Wait()

    def Sendrecv_replace(self, buf: Any, dest: int, source: int) -> None:
        self.Sendrecv(buf.copy(), dest, 0, buf, source, MPI.ANY_TAG)

    def sendrecv(self, obj: object, dest: int, source: int) -> Any:
        sending = self.isend(obj, dest)
        arrived = self.recv(source)
        sending.Wait()
        return arrived


def outcome_of(case: dict[str, Any], comm: Any) -> dict[str, Any]:
    data = np.array(case["inputs"][comm.rank], DTYPES[case["dtype"]])
    scope: dict[str, Any] = {"__name__": "program"}
    exec(case["python"], scope)
    try:
        scope["allreduce"](Watched(comm, "buffered" in case), data, getattr(MPI, case["op"].upper()))
    except Stuck:
        return {"isStuck": True}
    except Exception as error:
        return {"raised": type(error).__name__}
    traffic = [[comm.rank, to, sent[to], sent_bytes[to]] for to in sorted(sent)]
    return {"output": data.tolist(), "traffic": traffic, "unreceived": tally["unreceived"]}


def outcomes_of(case: dict[str, Any]) -> Any:
    for counter in (sent, sent_bytes, tally):
        counter.clear()
    board[WORLD.rank] = 1, 0
    comm = WORLD.Split(0 if WORLD.rank < case["ranks"] else MPI.UNDEFINED)
    outcome = outcome_of(case, comm) if comm else None
    board[WORLD.rank, IDLE_AT] = ENDED
    return WORLD.allgather(outcome)[: case["ranks"]]


def main() -> None:
    cases, results = map(Path, sys.argv[1:])
    MPI.Request = Request
    outcomes = [outcomes_of(case) for case in json.loads(cases.read_text())]
    if WORLD.rank == 0:
        results.write_text(json.dumps(outcomes))


main()
