"""Loads the program afresh as one rank, and calls its function."""

import inspect
import sys
from dataclasses import dataclass
from typing import Any

from ..arrays.array import input_array
from ..arrays.output import output_of
from ..arrays.ufuncs import Ufunc
from ..distributed import module as distributed
from ..errors import PROGRAM, Stop
from ..mpi.comms import comm_world, two_groups
from ..mpi.ops import scenario_op
from ..ranks.failures import CALLING
from ..ranks.state import Run
from ..tensors.tensor import wrap
from ..words import msg
from .calling import entries_of, lack_of, split
from .imports import NAME, Importer, Siblings
from .printing import Capture
from .source import program_source, sibling_source

PARAMETERS = {"allreduce": ("comm", "data"), "allreduce_inter": ("intercomm", "localcomm", "data")}
NOT_COMMUNICATORS = frozenset({"send", "sendbuf", "send_buf", "tensor", "data", "array", "arr"})
CAPTURE = Capture()


@dataclass(frozen=True, slots=True)
class Entry:
    """The function to call."""

    name: str
    takes_op: bool
    heading: int


def _heading(function: Any) -> int:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_firstlineno if code and code.co_filename == PROGRAM else 0


def _entry_for(name: str, function: Any) -> Entry | None:
    try:
        signature = inspect.signature(function)
        given = PARAMETERS[name]
        further = list(signature.parameters)[len(given) :]
        # `allreduce(send, recv)` and `allreduce(data, comm)` take two arguments too, but not these.
        first, *others = [*list(signature.parameters)[: len(given)], ""]
        if first in NOT_COMMUNICATORS or "comm" in others[len(given) - 2 :]:
            return None
        signature.bind(*given, **({"op": None} if "op" in further else {}))
    except (TypeError, ValueError):
        return None
    # A default such as "sum" or `np.add` shows that the program has operators of its own kind.
    is_own = "op" in further and isinstance(signature.parameters["op"].default, str | Ufunc)
    return Entry(name, "op" in further and not is_own, _heading(function))


def _entry(scope: dict[str, Any]) -> Entry:
    names = [name for name in PARAMETERS if callable(scope.get(name))]
    entries = [entry for name in names if (entry := _entry_for(name, scope[name]))]
    if entries:
        # If there are both, the earlier is a helper of the later.
        return max(entries, key=lambda entry: entry.heading)
    if not names:
        why = msg(
            "the program defines no function allreduce(comm, data) or "
            "allreduce_inter(intercomm, localcomm, data). Add one that calls yours and returns the result"
        )
        raise Stop("text", why, 0)
    why = msg(
        "{0} must take ({1}). To keep yours, first save it with submitted = {0}, and then define "
        "a new {0}({1}) that calls submitted",
        names[0],
        ", ".join(PARAMETERS[names[0]]),
    )
    raise Stop("text", why, _heading(scope[names[0]]))


class Program:
    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        own, calling = split(request["text"])
        self.source = program_source(own)
        self.calling_text = calling
        self.calling = sibling_source(CALLING, calling) if calling else None
        self.siblings = Siblings(request.get("modules") or {})
        self.is_torch = any(
            "torch" in self.siblings.reached_from(source) for source in (self.source, self.calling) if source
        )
        self.entry: Entry | None = None

    @property
    def first_group(self) -> int | None:
        return self.request["ranks"] // 2 if self.entry and self.entry.name == "allreduce_inter" else None

    def run(self, run: Run) -> list[int | None]:
        sys.argv, sys.stdout, sys.stderr = [PROGRAM], CAPTURE, CAPTURE
        importer = Importer(self.siblings)
        try:
            scope = vars(importer.execute(NAME, PROGRAM, self.source))
            if self.calling:
                importer.optional |= self.calling.optional
                scope = entries_of(self.calling, scope)
            self.entry = self.entry or _entry(scope)
            return self._call(run, scope.get(self.entry.name) or _entry(scope), self.entry)
        except NameError as error:
            if lack := lack_of(error, self.calling_text):
                raise lack from None
            raise
        finally:
            importer.close()

    def _call(self, run: Run, function: Any, entry: Entry) -> list[int | None]:
        size, op, first_group = self.request["ranks"], self.request["op"], self.first_group
        comms: tuple[Any, ...] = (comm_world(),)
        contributors = size
        if first_group == 0:
            raise Stop("exception", msg("allreduce_inter needs at least 2 ranks"), entry.heading)
        if first_group:
            comms = two_groups(first_group)
            contributors = comms[0].remote_size
        run.recording.events.clear()
        run.recording.warnings.clear()
        run.is_loading = False
        data: Any = input_array(run.rank.number, self.request["count"])
        options: dict[str, Any] = {"op": scenario_op(op)}
        if self.is_torch:
            data, options["op"] = wrap(data), distributed.scenario_op(op)
        result = function(*comms, data, **(options if entry.takes_op else {}))
        return output_of(result, data, contributors, entry.takes_op)
