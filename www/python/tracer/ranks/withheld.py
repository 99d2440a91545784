"""A non-blocking collective runs to its end at once, and its results are withheld until the wait."""

from collections.abc import Callable

import numpy as np

from ..arrays.dtypes import NDArray
from ..arrays.symbols import NOT_ARRIVED, Opaque
from . import transport
from .pending import Pending
from .state import now

# Cells that the collective writes, and a copy from before it did.
Written = tuple[NDArray, NDArray]


def will_write(cells: NDArray) -> None:
    """Every collective calls this before it writes to the program's memory."""
    if now.run.hurried and cells.dtype.hasobject:
        now.run.kept["written"].append((cells, cells.copy()))


def _differs(a: object, b: object) -> bool:
    return a is not b and (isinstance(a, Opaque) or isinstance(b, Opaque) or a != b)


class Withheld(Pending):
    __slots__ = ("_parts",)

    def __init__(self, name: str, collective: Callable[[], object]) -> None:
        """If the collective never ends, there is no verdict."""
        super().__init__()
        run = transport.running()
        written: list[Written] = []
        run.hurried, run.kept["written"] = name, written
        try:
            collective()
        finally:
            if not run.is_over:
                run.hurried = None
        # What stays as it was, such as the buffer of a broadcast's root, may be read meanwhile.
        changes = [(cells, np.vectorize(_differs, [bool])(cells, before)) for cells, before in written]
        self._parts = [(cells, changed, cells[changed]) for cells, changed in changes]
        for cells, changed in changes:
            cells[changed] = NOT_ARRIVED

    def conclude(self) -> None:
        for cells, changed, results in self._parts:
            cells[changed] = results
