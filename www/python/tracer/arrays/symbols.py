"""What stands in an array for an element whose value is not known.

`algebra.py` computes with these, `scalars.py` makes them behave as numbers, and `output.py` reads a result.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .. import recording
from ..errors import Kind, Stop
from ..words import Msg, msg
from .dtypes import data_dtype

LONGEST_TEXT = 48

Scale = int | Fraction
# Pieces to join when someone prints: strings, numbers and further tuples.
Text = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Taint:
    """Why a symbol must not reach the result. Until it does, it may be sent and printed."""

    kind: Kind
    why: Msg
    line: int
    # The call that cannot be traced, if that is the reason.
    call: str = ""
    # The rounding of an integer mean, which is right as the last step only.
    is_final: bool = False


class Opaque:
    """An element that is not an ordinary number."""

    __slots__ = ()
    # Makes NumPy's scalars leave `2 * x` to us.
    __array_ufunc__ = None

    number: int | None

    def refusal(self, call: str) -> Stop:
        """What to raise when `call` needs this element's value."""
        raise NotImplementedError

    def __copy__(self) -> "Opaque":
        return self

    def __deepcopy__(self, memo: object) -> "Opaque":
        return self

    def __format__(self, spec: str) -> str:
        return repr(self)


class Blank(Opaque):
    """An element that holds nothing that a program may rely on."""

    __slots__ = ("_name", "_text")
    number = None

    def __init__(self, name: str, text: str) -> None:
        self._name = name
        self._text = text

    def __repr__(self) -> str:
        return self._text

    def __reduce__(self) -> str:
        return self._name

    def refusal(self, call: str) -> Stop:
        if self is NOT_ARRIVED:
            return Stop("wrong-result", read_too_early())
        return Stop("not-covered", msg("{0} needs the value of an element that was never written", call))


UNWRITTEN = Blank("UNWRITTEN", "unwritten")
NOT_ARRIVED = Blank("NOT_ARRIVED", "pending")


def read_too_early() -> Msg:
    return msg("a buffer is read before the program has waited for the receive that fills it")


class Symbol(Opaque):
    """`scale` times the running rank's value `number`. It never changes.

    `kind` is its type as a scalar: a dtype, or `float` or `int` once it has left NumPy.
    `line` is where it was last scaled.
    """

    __slots__ = ("kind", "line", "number", "scale", "taint", "text")
    number: int

    def __init__(
        self,
        number: int,
        text: Text,
        kind: Any,
        scale: Scale = 1,
        line: int = 0,
        taint: Taint | None = None,
    ) -> None:
        self.number = number
        self.text = text
        self.kind = kind
        self.scale = scale
        self.line = line
        self.taint = taint

    def arrived(self, number: int) -> "Symbol":
        """The same symbol under the receiver's number."""
        return Symbol(number, self.text, self.kind, self.scale, self.line, self.taint)

    def typed(self, kind: Any) -> "Symbol":
        return Symbol(self.number, self.text, kind, self.scale, self.line, self.taint)

    def refusal(self, call: str) -> Stop:
        return Stop(
            "not-covered",
            msg(
                "the playground cannot trace “{0}” here: it follows where the data goes without knowing its "
                "values, so no branch, index or ordinary number may depend on them",
                self.taint.call if self.taint and self.taint.call and call in ("bool", "int", "[]") else call,
            ),
        )

    def __repr__(self) -> str:
        shown = ""
        waiting: list[Any] = [self.text]
        while waiting:
            piece = waiting.pop()
            if type(piece) is tuple:
                waiting.extend(reversed(piece))
            elif len(shown) >= LONGEST_TEXT and not str(piece).isdigit() and piece not in ("[", "]"):
                return shown + "..."
            else:
                shown += str(piece)
        return shown

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.number, (repr(self),), self.kind, self.scale, self.line, self.taint)
        return _unpickled, (recording.current.rank, fields)


def _unpickled(rank: int, fields: tuple[Any, ...]) -> Symbol:
    # Bytes travel as a header, so the values in them would reach another rank unseen.
    if rank != recording.current.rank:
        raise Stop(
            "not-covered",
            msg(
                "the playground cannot trace data that is sent as the bytes of pickle.dumps: "
                "send the array itself"
            ),
        )
    return Symbol(*fields)


OPAQUE_TYPES = frozenset({Symbol, Blank})


def inputs(rank: int, count: int) -> list[Symbol]:
    """The elements that `rank` starts with, which are its values 0 to `count` - 1."""
    recording.current.values = max(recording.current.values, count)
    name, dtype = f"r{rank}", data_dtype()
    return [Symbol(index, (name, "[", index, "]"), dtype) for index in range(count)]
