"""Arithmetic on lists of elements, some of them opaque. Operations go by the names of NumPy's ufuncs."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from .. import recording
from ..errors import line
from ..words import Msg, msg
from .dtypes import DType, data_dtype, extremes
from .symbols import NOT_ARRIVED, OPAQUE_TYPES, UNWRITTEN, Scale, Symbol, Taint, Text, read_too_early

# The scenario's `op` that each ufunc computes.
COMBINING = {
    "add": "sum",
    "multiply": "prod",
    "minimum": "min",
    "maximum": "max",
    "fmin": "min",
    "fmax": "max",
}
# The ufuncs of Python's operators, by the names of their special methods.
BINARY: dict[str, np.ufunc] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.divide,
    "floordiv": np.floor_divide,
    "mod": np.remainder,
    "pow": np.power,
    "lshift": np.left_shift,
    "rshift": np.right_shift,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
COMPARISONS: dict[str, np.ufunc] = {
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "eq": np.equal,
    "ne": np.not_equal,
}
UNARY: dict[str, np.ufunc] = {"neg": np.negative, "pos": np.positive, "abs": np.absolute, "invert": np.invert}
SIGNS = {
    "subtract": "-",
    "divide": "/",
    "floor_divide": "//",
    "remainder": "%",
    "power": "**",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
MIRRORED = {"min": "max", "max": "min"}
MOST_SCALE_BITS = 4096


def wrong(why: Msg) -> Taint:
    return Taint("wrong-result", why, line())


def untraceable(call: str) -> Taint:
    why = msg("the playground cannot trace “{0}” on data that goes into the result", call)
    return Taint("not-covered", why, line(), call)


def worst(*taints: Taint | None) -> Taint | None:
    """The taint of what is made from tainted parts. What cannot be traced may have undone what was wrong."""
    found = [taint for taint in taints if taint]
    if not found:
        return None
    first = next((taint for taint in found if taint.kind == "not-covered"), found[0])
    return replace(first, is_final=False) if first.is_final else first


def tainted(symbol: Symbol, taint: Taint, text: Text) -> Symbol:
    return Symbol(symbol.number, text, symbol.kind, symbol.scale, symbol.line, worst(symbol.taint, taint))


def _text(cell: Any) -> Text:
    return cell.text if type(cell) is Symbol else (cell,)


def _joined(op: str, left: Text, right: Text) -> Text:
    if op in MIRRORED:
        operands = (left[2] if left[0] == op else left, ",", right[2] if right[0] == op else right)
        return op, "(", operands, ")"
    return (left, "+", right) if op == "sum" else (_grouped(left), "*", _grouped(right))


def _grouped(text: Text) -> Text:
    return ("(", text, ")") if len(text) > 1 and text[1] in ("+", "-") else text


def _operator_taint(op: str) -> Taint | None:
    asked = recording.current.request.get("op", "sum")
    if op == asked or (op == "sum" and asked in ("mean", "concat")):
        return None
    return wrong(
        msg("the program computes a {0} where op is {1}: set op to {0}, or change the operator", op, asked)
    )


def combine(op: str, left: list[Any], right: list[Any]) -> list[Any]:
    """`left[i] ⊕ right[i]` for each i, recorded as one event. Two ordinary numbers give None."""
    first = recording.current.values
    lefts: list[int | None] = []
    rights: list[int | None] = []
    results: list[Any] = []
    taint = _operator_taint(op)
    is_sum = op == "sum"
    for a, b in zip(left, right, strict=True):
        # The usual case, which is kept short. Equal scales are nearly always one object.
        if (
            type(a) is type(b) is Symbol
            and a.taint is b.taint is None
            and a.scale is b.scale
            and (is_sum or a.scale == 1)
        ):
            text = (a.text, "+", b.text) if is_sum else _joined(op, a.text, b.text)
            results.append(Symbol(first + len(lefts), text, a.kind, a.scale, a.line, taint))
        elif type(a) in OPAQUE_TYPES and type(b) in OPAQUE_TYPES and Symbol in (type(a), type(b)):
            if a is NOT_ARRIVED or b is NOT_ARRIVED:
                known = a if b is NOT_ARRIVED else b
                results.append(tainted(known, wrong(read_too_early()), _joined(op, _text(a), _text(b))))
                continue
            results.append(_combination(op, a, b, first + len(lefts)))
        else:
            results.append(_with_constant(op, a, b))
            continue
        lefts.append(a.number)
        rights.append(b.number)
    recording.combine(lefts, rights)
    return results


def _combination(op: str, a: Any, b: Any, number: int) -> Symbol:
    text = _joined(op, _text(a), _text(b))
    if a is UNWRITTEN or b is UNWRITTEN:
        known = a if b is UNWRITTEN else b
        return Symbol(
            number, text, known.kind, known.scale, known.line, worst(known.taint, _operator_taint(op))
        )
    scale, fault = a.scale, None
    if op == "prod":
        scale, fault = _bounded(a.scale * b.scale)
    elif (a.scale < 0) != (b.scale < 0):
        fault = untraceable("-")
    elif a.scale != b.scale:
        fault = wrong(msg("values with different factors, {0} and {1}, are combined", a.scale, b.scale))
    # The larger of two negated values is the smaller one, negated.
    meant = MIRRORED.get(op, op) if scale < 0 else op
    return Symbol(
        number, text, a.kind, scale, a.line or b.line, worst(a.taint, b.taint, _operator_taint(meant), fault)
    )


def _blank(cells: Iterable[Any]) -> Any:
    """What comes of elements without a symbol among them: a blank, or None if all are ordinary."""
    found = None
    for cell in cells:
        if cell is NOT_ARRIVED:
            return cell
        if cell is UNWRITTEN:
            found = cell
    return found


def _with_constant(op: str, a: Any, b: Any) -> Any:
    symbol, constant = (a, b) if type(a) is Symbol else (b, a)
    if type(symbol) is not Symbol:
        return _blank((a, b))
    text = _joined(op, _text(a), _text(b))
    if isinstance(constant, complex):
        return tainted(symbol, untraceable("complex"), text)
    if op == "prod":
        return _scaled(symbol, constant, "*")
    if _is_identity(op, constant, symbol.scale):
        return symbol
    if op in MIRRORED and constant != constant:
        # Some ways of taking an extreme skip NaN, and others give it.
        return tainted(symbol, untraceable(f"{op}(nan)"), text)
    if op == "sum" and constant < 0:
        return tainted(symbol, untraceable("-"), text)
    return tainted(symbol, wrong(msg("the constant {0} is combined into the {1}", constant, op)), text)


def _is_identity(op: str, constant: float, scale: Scale) -> bool:
    if op == "sum":
        return constant == 0
    # A NumPy program sees bfloat16 as float16, and so takes its limits from that.
    seen = np.dtype(data_dtype().str)
    least, greatest = sorted(bound * (1 if scale > 0 else -1) for bound in extremes(seen))
    return constant >= greatest if op == "min" else constant <= least


@lru_cache(maxsize=256)
def _fraction(value: float, is_coarse: bool) -> Fraction:
    """The simple fraction that `value` was rounded from, as 0.33333334 was from 1/3."""
    exact = Fraction(value)
    near = exact.limit_denominator(100_000)
    if is_coarse and 0 < value < 1 and abs(round(1 / exact) * exact - 1) <= 2**-8:
        return Fraction(1, round(1 / exact))
    return near if abs(near - exact) * 2**22 <= abs(exact) else exact


def _bounded(scale: Scale) -> tuple[Scale, Taint | None]:
    if scale.numerator.bit_length() + scale.denominator.bit_length() > MOST_SCALE_BITS:
        return 1, untraceable("*")
    return (scale.numerator if scale.denominator == 1 else scale), None


@lru_cache(maxsize=256)
def _rescaled(scale: Scale, constant: float, sign: str, is_coarse: bool) -> Fraction:
    factor = _fraction(constant, is_coarse)
    return scale * factor if sign == "*" else scale / factor


def _scaled(symbol: Symbol, constant: float, sign: str) -> Any:
    """`symbol` times `constant` if `sign` is `*`, and else divided by it."""
    if constant == 1:
        return symbol
    if constant == 0 and sign == "*":
        return 0
    text = (_grouped(symbol.text), sign, constant)
    if constant == 0 or (isinstance(constant, float) and not math.isfinite(constant)):
        return tainted(symbol, wrong(msg("the data is multiplied or divided by {0}", constant)), text)
    scale, fault = _bounded(_rescaled(symbol.scale, constant, sign, data_dtype().itemsize == 2))
    return Symbol(symbol.number, text, symbol.kind, scale, line(), worst(symbol.taint, fault))


def _all_scaled(cells: list[Any], constant: float, sign: str) -> list[Any]:
    """Works out the new scale once for each run of symbols that share one."""
    results = []
    before = after = None
    for cell in cells:
        if type(cell) is not Symbol:
            result = _blank([cell])
        elif after and cell.scale is before and cell.taint is None:
            result = Symbol(cell.number, (_grouped(cell.text), sign, constant), cell.kind, *after)
        else:
            result = _scaled(cell, constant, sign)
            if type(result) is Symbol and result is not cell and result.taint is None:
                before, after = cell.scale, (result.scale, result.line)
        results.append(result)
    return results


def _whole(cell: Any, call: str) -> Any:
    """`cell` without its fraction."""
    if type(cell) is not Symbol:
        return cell
    if data_dtype().kind == "f":
        return tainted(cell, untraceable(call), cell.text)
    if cell.scale.denominator == 1 or cell.taint:
        return cell
    why = msg("a quotient is rounded to a whole number too early, which loses its remainder")
    return Symbol(
        cell.number, cell.text, cell.kind, cell.scale, cell.line, replace(wrong(why), is_final=True)
    )


def converted(symbol: Symbol, dtype: DType) -> Any:
    """`symbol` as an element of type `dtype`."""
    if dtype.kind in "fc":
        return symbol
    data = data_dtype()
    if data.kind != "f" and (dtype.itemsize >= 4 or np.can_cast(data, dtype)):
        return _whole(symbol, dtype.name)
    why = msg(
        "the playground cannot trace data that is converted to {0}, which cannot hold all its values", dtype
    )
    return tainted(symbol, Taint("not-covered", why, line(), dtype.name), symbol.text)


def as_int(cell: Any) -> Any:
    """What `int(cell)` gives."""
    return _whole(cell, "int").typed(int) if type(cell) is Symbol else cell


def unknown(call: str, cells: Iterable[Any]) -> Any:
    """What `call` gives on `cells`: something that can only be printed. None if they are all ordinary."""
    cells = list(cells)
    symbol = next((cell for cell in cells if type(cell) is Symbol), None)
    if symbol is None:
        return _blank(cells)
    if call in SIGNS.values() and len(cells) == 2:
        text: Text = (_text(cells[0]), call, _grouped(_text(cells[1])))
    else:
        text = (call.rpartition(".")[2], "(", symbol.text, ",...)" if len(cells) > 1 else ")")
    return Symbol(symbol.number, text, symbol.kind, 1, 0, untraceable(call))


def _negated(cell: Any) -> Any:
    if type(cell) is not Symbol:
        return _blank([cell])
    return Symbol(cell.number, ("-", _grouped(cell.text)), cell.kind, -cell.scale, line(), worst(cell.taint))


def _difference(a: Any, b: Any) -> Any:
    if type(a) is Symbol and type(b) is Symbol:
        if (a.number, a.scale, a.taint, b.taint) == (b.number, b.scale, None, None):
            return 0
    elif type(b) not in OPAQUE_TYPES and b == 0:
        return a if type(a) in OPAQUE_TYPES else None
    elif type(a) not in OPAQUE_TYPES and a == 0:
        return _negated(b)
    return unknown("-", (a, b))


def _quotient(a: Any, b: Any, sign: str = "/") -> Any:
    if type(a) is Symbol and isinstance(b, int | float):
        return _scaled(a, b, sign)
    return unknown(sign, (a, b))


def _rounding(call: str, is_towards_mean: bool) -> Callable[[Any], Any]:
    def rounded(cell: Any) -> Any:
        if type(cell) is Symbol and (is_towards_mean or cell.scale.denominator == 1):
            return _whole(cell, call)
        return unknown(call, [cell])

    return rounded


RULES: dict[str, Callable[..., Any]] = {
    "subtract": _difference,
    "divide": _quotient,
    "floor_divide": lambda a, b: _whole(_quotient(a, b, "//"), "//"),
    "negative": _negated,
    **dict.fromkeys(("positive", "conjugate"), lambda cell: cell if type(cell) in OPAQUE_TYPES else None),
    **{name: _rounding(name, name in ("floor", "trunc")) for name in ("floor", "trunc", "ceil", "rint")},
}


def apply(name: str, columns: list[list[Any]]) -> list[Any]:
    """The ufunc `name` on each row of `columns`. A row of ordinary numbers gives None."""
    if name in ("multiply", "divide") and columns[1]:
        constant = columns[1][0]
        if type(constant) in (int, float) and all(cell is constant for cell in columns[1]):
            return _all_scaled(columns[0], constant, "*" if name == "multiply" else "/")
    if name in COMBINING:
        return combine(COMBINING[name], *columns)
    if name in RULES:
        return list(map(RULES[name], *columns))
    return [unknown(SIGNS.get(name, name), row) for row in zip(*columns, strict=True)]
