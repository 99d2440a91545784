"""Reads what a rank's function returned. This is where taints and factors come to light."""

from fractions import Fraction
from typing import Any

from .. import recording
from ..errors import Stop
from ..words import Msg, msg
from .array import Array, leaves
from .scalars import SCALARS
from .symbols import NOT_ARRIVED, Scale, Symbol


def output_of(result: Any, data: Any, contributors: int, takes_op: bool) -> list[int | None]:
    """The running rank's `output`, from what its function returned when it was called with `data`.

    `contributors` is the number of ranks whose inputs belong in the result.
    """
    request = recording.current.request
    cells = _cells(data if result is None else result)
    if len(cells) != request["count"]:
        why = msg(
            "the result, of type {0}, has size {1} in all, but the data has size {2}",
            type(data if result is None else result).__name__,
            len(cells),
            request["count"],
        )
        raise Stop("wrong-result", why)
    if any(cell is NOT_ARRIVED for cell in cells):
        why = msg("the result comes from a buffer whose receive or collective had not been waited for")
        raise Stop("wrong-result", why)
    symbols = [cell for cell in cells if type(cell) is Symbol]
    for symbol in symbols:
        if (taint := symbol.taint) and not taint.is_final:
            raise Stop(taint.kind, taint.why, taint.line)
    wanted: Scale = Fraction(1, contributors) if request["op"] == "mean" else 1
    if takes_op and symbols and request["op"] == "mean":
        # A function that is given the operator may leave the dividing to its caller, but then on every rank.
        is_divided = contributors == 1 or request.setdefault("isDivided", symbols[0].scale != 1)
        wanted = wanted if is_divided else 1
    for symbol in symbols:
        if symbol.scale != wanted:
            raise Stop("wrong-result", _misscaled(symbol.scale, contributors, takes_op), symbol.line)
    return [cell.number if type(cell) is Symbol else None for cell in cells]


def _cells(result: Any) -> list[Any]:
    cells: list[Any] = []
    for item in leaves(result):
        if type(item) is Array:
            cells += item.cells.ravel().tolist()
        elif isinstance(item, SCALARS):
            cells.append(item)
        else:
            why = msg(
                "the function returns something of type {0}: return the array, or None after "
                "reducing in place",
                type(item).__name__,
            )
            raise Stop("wrong-result", why)
    return cells


def _misscaled(scale: Scale, contributors: int, takes_op: bool) -> Msg:
    op = recording.current.request["op"]
    if op == "sum" and scale * contributors == 1:
        return msg("the result is a mean where op is sum: set op to mean, or multiply by the number of ranks")
    if op == "mean" and takes_op and scale in (1, Fraction(1, contributors)):
        return msg("only some of the results are divided by the number of ranks")
    if op == "mean" and scale == 1:
        return msg("the result is a sum where op is mean: set op to sum, or divide by the number of ranks")
    if op == "mean":
        return msg("the sum is multiplied by {0}, but a mean needs {1}", scale, Fraction(1, contributors))
    return msg("the result is multiplied by {0}", scale)
