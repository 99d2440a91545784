"""The tracer's entry. `src/python/trace.rs` describes the request and the trace."""

import gc
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .errors import Stop
from .program.loading import Program
from .program.printing import printed
from .ranks.failures import internal
from .ranks.results import written
from .ranks.scheduler import run_world
from .ranks.state import Haste, now
from .words import msg

LONGEST_TEXT = 2**20


@contextmanager
def _interpreter_kept() -> Iterator[None]:
    kept = {name: getattr(sys, name) for name in ("argv", "stdout", "stderr", "unraisablehook")}
    path, depth, thresholds = sys.path[:], sys.getrecursionlimit(), gc.get_threshold()
    # Nearly all that a trace makes lives to its end, so collecting often frees nothing.
    gc.set_threshold(100_000)
    # The `__del__` of an unwound rank's object may try to communicate.
    sys.unraisablehook = lambda _: None
    try:
        yield
    finally:
        vars(sys).update(kept)
        sys.path[:] = path
        sys.setrecursionlimit(depth)
        gc.set_threshold(*thresholds)


def _failure(stop: Stop, rank: int | None = None) -> dict[str, Any]:
    at_fault = None if stop.kind == "text" else rank
    return {"failure": {"kind": stop.kind, "why": stop.why, "rank": at_fault, "line": stop.line or None}}


def _check_length(request: dict[str, Any]) -> None:
    texts = [request["text"], *(request.get("modules") or {}).values()]
    if sum(len(text.encode("utf-8", "replace")) for text in texts) > LONGEST_TEXT:
        raise Stop("limit", msg("a Python program can have at most 1 MiB of text"))


def _trace(request: dict[str, Any]) -> dict[str, Any]:
    _check_length(request)
    program = Program(request)
    if request.get("isUnbuffered") is None:
        request["isUnbuffered"] = program.is_torch
    # A program is traced at many sizes, and haste that has failed for one will fail for others like it.
    case = request["count"] % request["ranks"] == 0
    world = run_world(request, program.run, program.source.haste.get(case, Haste.MESSAGES))
    program.source.haste[case] = max(world.haste, Haste.BARRIERS)
    about = {
        "printed": printed(world),
        "heading": program.entry.heading if program.entry else 0,
        "firstGroup": program.first_group,
        "isTorch": program.is_torch,
        "hadChoice": world.had_choice,
    }
    try:
        return about | (_failure(Stop.first, now.run.rank.number) if Stop.first else written(world))
    except Stop as stop:
        return about | _failure(stop, now.run.rank.number)
    finally:
        world.release()


def trace(request: str) -> str:
    """Never raises: whatever goes wrong is the trace's `failure`."""
    try:
        with _interpreter_kept():
            return json.dumps(_trace(json.loads(request)), check_circular=False, separators=(",", ":"))
    except Stop as stop:
        return json.dumps(_failure(stop))
    except BaseException as error:
        return json.dumps(_failure(internal(error)))
