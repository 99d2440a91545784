"""MPI's constants and its exception, and the checks of simple arguments."""

from typing import Any, TypeVar

from ..uncovered import refuse_uncovered

ANY_SOURCE = ANY_TAG = -1
PROC_NULL = -2
ROOT = -4
UNDEFINED = -32766
LARGEST_TAG = 2**31 - 1
TAG_UB, HOST, IO, WTIME_IS_GLOBAL = range(4)
IDENT, CONGRUENT, SIMILAR, UNEQUAL = range(4)
CART = 1
COMM_TYPE_SHARED = 0

# In the order of their codes, from 1.
ERRORS = {
    "ERR_BUFFER": "invalid buffer pointer",
    "ERR_COUNT": "invalid count argument",
    "ERR_TYPE": "invalid datatype",
    "ERR_TAG": "invalid tag",
    "ERR_COMM": "invalid communicator",
    "ERR_RANK": "invalid rank",
    "ERR_REQUEST": "invalid request",
    "ERR_ROOT": "invalid root",
    "ERR_GROUP": "invalid group",
    "ERR_OP": "invalid reduce operation",
    "ERR_TOPOLOGY": "invalid communicator topology",
    "ERR_DIMS": "invalid topology dimension",
    "ERR_ARG": "invalid argument of some other kind",
    "ERR_UNKNOWN": "unknown error",
    "ERR_TRUNCATE": "message truncated",
}
CODES = {name: code for code, name in enumerate(ERRORS, 1)}


class MpiError(RuntimeError):
    def __init__(self, ierr: int = 0, detail: str = "") -> None:
        name = next((name for name, code in CODES.items() if code == ierr), "ERR_UNKNOWN")
        self.error_code = self.error_class = ierr
        self.error_string = f"MPI_{name}: {ERRORS[name]}"
        super().__init__(f"{self.error_string} ({detail})" if detail else self.error_string)

    def Get_error_code(self) -> int:
        return self.error_code

    Get_error_class = Get_error_code

    def Get_error_string(self) -> str:
        return self.error_string


MpiError.__name__ = "Exception"
MpiError.__module__ = "mpi4py.MPI"


def error(name: str, detail: str = "") -> MpiError:
    return MpiError(CODES[name], detail)


class Unhashable:
    """As all of mpi4py's handles are, so `{MPI.SUM: np.add}` raises."""

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]


class InPlace:
    def __repr__(self) -> str:
        return "IN_PLACE"


IN_PLACE = InPlace()


def integer(value: Any) -> int:
    """What mpi4py's C takes for an int, which includes a float."""
    if type(value) is int:
        return value
    refuse_uncovered(value)
    if not hasattr(value, "__int__") and not hasattr(value, "__index__"):
        raise TypeError("an integer is required")
    return int(value)


T = TypeVar("T")


def typed(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        refuse_uncovered(value)
        got = type(value).__name__
        raise TypeError(
            f"Argument '{name}' has incorrect type (expected mpi4py.MPI.{kind.__name__}, got {got})"
        )
    return value


def compare(first: tuple[int, ...], second: tuple[int, ...], same: int) -> int:
    return same if first == second else SIMILAR if set(first) == set(second) else UNEQUAL
