"""Raw memory that holds data: `tobytes()`, `array.data`, and the operands of a program's own MPI operator."""

from typing import Any

from ..errors import not_covered
from .array import Array


class Memory:
    """It can be measured, sent and given to `numpy.frombuffer`. `origin` names it in refusals."""

    def __init__(self, array: Array, origin: str) -> None:
        self.array = array
        self.origin = origin
        self.nbytes = array.cells.size * array.dtype.itemsize

    @property
    def is_bytes(self) -> bool:
        return self.origin == "ndarray.tobytes"

    def __len__(self) -> int:
        return len(self.array) if self.origin == "ndarray.data" else self.nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.is_bytes:
            raise TypeError("cannot pickle memoryview objects")
        return bytes_of, (self.array,)

    def __repr__(self) -> str:
        return f"<the bytes of {self.array}>"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Memory) or (isinstance(other, bytes | bytearray) and len(other) == self.nbytes):
            self._refuse()
        return False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(bytes if self.is_bytes else memoryview, name):
            raise AttributeError(name)
        self._refuse()

    def _refuse(self, *_: object) -> Any:
        raise not_covered(self.origin)

    __getitem__ = __setitem__ = __buffer__ = __bytes__ = __hash__ = __add__ = __radd__ = __mul__ = _refuse


def bytes_of(array: Array, order: Any = "C") -> Memory:
    cells = array.cells.flatten(order)
    cells.setflags(write=False)
    return Memory(Array(cells, array.dtype), "ndarray.tobytes")
