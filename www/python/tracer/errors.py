"""How a run ends early."""

import sys
from types import FrameType
from typing import ClassVar, Literal

from .words import Msg, msg

PROGRAM = "program.py"

Kind = Literal["text", "exception", "not-covered", "limit", "wrong-result", "internal"]


def line() -> int:
    """The line that the innermost frame of the student's module is at, or 0 if there is none."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_code.co_filename == PROGRAM:
            return frame.f_lineno
        frame = frame.f_back
    return 0


class Stop(BaseException):
    """Ends the trace with a failure. Making one notes it, so not even a bare `except:` hides it."""

    first: ClassVar["Stop | None"] = None

    def __init__(self, kind: Kind, why: Msg, at: int | None = None) -> None:
        super().__init__(why["msgid"])
        self.kind = kind
        self.why = why
        self.line = line() if at is None else at
        if Stop.first is None:
            Stop.first = self


def not_covered(name: str) -> Stop:
    """What to raise at a call that the real library has and the tracer has not."""
    return Stop("not-covered", msg("the playground cannot trace {0}", name))
