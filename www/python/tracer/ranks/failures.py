"""Turns what a program raises into the failure of its trace."""

import re
from traceback import walk_tb

from ..errors import PROGRAM, Stop
from ..words import Msg, msg
from .state import now

# The compiler is given this before the path of a sibling module, to tell its frames from the libraries'.
SIBLING = "./"
# A challenge's calling lines are a sibling of this name.
CALLING = "<calling>"
# At the top level, these are slips in the module itself.
NOT_A_DRIVERS = (ImportError, NameError, AttributeError)
LIMITS = (RecursionError, MemoryError)
# Python's messages name our classes by their modules.
OWN_MODULE = re.compile(r"\btracer\.(\w+)\.\w+\.")
LIBRARIES = {"mpi": "mpi4py.MPI.", "tensors": "torch.", "distributed": "torch.distributed."}


def text_of(error: BaseException) -> str:
    name = type(error).__name__
    if type(error).__module__ == "mpi4py.MPI":
        name = f"MPI.{name}"
    try:
        text = str(error).strip().rstrip(".")
    except Exception:
        text = ""
    text = OWN_MODULE.sub(lambda found: LIBRARIES.get(found[1], "numpy."), text)
    return f"{name}: {text}" if text else name


def _why(error: BaseException) -> Msg:
    if isinstance(error, RecursionError):
        return msg("the program's calls nest too deeply")
    if isinstance(error, MemoryError):
        return msg("the program needs too much memory")
    if isinstance(error, SystemExit):
        return msg("the program exits before it has a result, with sys.exit({0})", repr(error.code))
    return msg("the program raises {0}", text_of(error))


def internal(error: BaseException) -> Stop:
    """For what is raised while none of the program's own code is running."""
    if isinstance(error, LIMITS):
        return Stop("limit", _why(error), 0)
    return Stop("internal", msg("the tracer failed with {0}", text_of(error)), 0)


def placed(why: Msg, path: str, at: int) -> Msg:
    """Says where outside the student's module something happened."""
    if path == CALLING:
        return msg("{0} (in the challenge's calling lines)", why)
    return msg("{0} (in {1}, line {2})", why, path, at)


def stop_for(error: BaseException) -> Stop:
    """Notes `error` as the failure, unless there is one already, and says where it happened."""
    frames = [(frame.f_code.co_filename, at) for frame, at in walk_tb(error.__traceback__)]
    own = [(name, at) for name, at in frames if name == PROGRAM or name.startswith(SIBLING)]
    stop = Stop.first
    if stop is None:
        if not own:
            return internal(error)
        at = next((at for name, at in reversed(own) if name == PROGRAM), 0)
        stop = Stop("limit" if isinstance(error, LIMITS) else "exception", _why(error), at)
    elif stop is not error:
        return stop
    if own and own[-1][0] != PROGRAM:
        stop.why = placed(stop.why, own[-1][0].removeprefix(SIBLING), own[-1][1])
    if now.run.is_loading and own and stop.kind != "text" and not isinstance(error, NOT_A_DRIVERS):
        stop.why = at_top_level(stop.why)
    return stop


def at_top_level(why: Msg) -> Msg:
    return msg('{0}, at the top level of its module. Put a driver under if __name__ == "__main__"', why)
