"""torch's functions that make a tensor."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .. import recording
from ..arrays import making
from ..arrays.array import Array, as_array, filled, from_numbers, leaves, plain
from ..arrays.dtypes import I64, DType
from ..arrays.symbols import UNWRITTEN, Symbol
from .tensor import Tensor, sizes, wrap
from .torch_types import default_dtype, nominal_of, result_type

Function = Callable[..., Any]


def full(size: Any, fill_value: Any, *, dtype: Any = None, **_: Any) -> Tensor:
    fill_value = fill_value.item() if isinstance(fill_value, Tensor) else fill_value
    return _filled(sizes((size,)), fill_value, nominal_of(dtype, result_type(fill_value)))


def _filled(shape: tuple[int, ...], value: Any, dtype: DType, generator: Any = None) -> Tensor:
    if min(shape, default=0) < 0:
        raise RuntimeError(f"Trying to create tensor with negative dimension {min(shape)}: {list(shape)}")
    if value is not UNWRITTEN:
        value = value(shape, generator) if callable(value) else value
        return wrap(making.full(shape, value, dtype))
    return wrap(Array(filled(shape, value), dtype))


def _new(
    value: Any, *given: Any, size: Any = None, dtype: Any = None, generator: Any = None, **_: Any
) -> Tensor:
    return _filled(sizes(given or (size,)), value, nominal_of(dtype, default_dtype()), generator)


def full_like(tensor: Tensor, fill_value: Any, *, dtype: Any = None, **_: Any) -> Tensor:
    if not isinstance(tensor, Tensor):
        raise TypeError(f"argument 'input' must be Tensor, not {type(tensor).__name__}")
    return _filled(tensor.array.cells.shape, fill_value, nominal_of(dtype, tensor.array.dtype))


def _like(value: Any, tensor: Tensor, **options: Any) -> Tensor:
    return full_like(tensor, value, **options)


def as_tensor(data: Any, dtype: Any = None, device: Any = None, **_: Any) -> Tensor:
    if isinstance(data, Tensor | Array):
        array = as_array(data)
        converted = as_array(array, nominal_of(dtype, array.dtype))
        return (
            data
            if isinstance(data, Tensor) and converted is array
            else wrap(Array(converted.cells, converted.dtype))
        )
    data = _elements(data)
    # Python's floats have torch's default type, and NumPy's keep their own.
    kinds = [as_array([x]) if _is_numpy(x) else x for x in leaves(data)]
    found = result_type(*kinds) if kinds else default_dtype()
    return wrap(as_array(data, nominal_of(dtype, found)).copy())


def _is_numpy(item: Any) -> bool:
    return isinstance(item, np.generic | Array) or (type(item) is Symbol and isinstance(item.kind, np.dtype))


def _elements(data: Any) -> Any:
    if isinstance(data, Tensor):
        if data.array.cells.size != 1:
            raise ValueError("only one element tensors can be converted to Python scalars")
        return Array(data.array.cells.reshape(()), data.array.dtype)
    return [_elements(item) for item in data] if isinstance(data, list | tuple | range) else data


def tensor(data: Any, **options: Any) -> Tensor:
    return wrap(as_tensor(data, **options).array.copy())


def from_numpy(array: Any) -> Tensor:
    if type(array) is not Array:
        raise TypeError(f"expected np.ndarray (got {type(array).__name__})")
    return wrap(Array(array.cells, array.dtype))


def _numbers(values: Any, dtype: Any, otherwise: DType) -> Tensor:
    return wrap(from_numbers(np.asarray(values), nominal_of(dtype, otherwise)))


def arange(*given: Any, dtype: Any = None, **options: Any) -> Tensor:
    bounds = plain(
        [*given, *(options[key] for key in ("start", "end", "step") if key in options)], "torch.arange"
    )
    values = np.arange(*bounds)
    return _numbers(values, dtype, default_dtype() if values.dtype.kind == "f" else I64)


class Generator:
    def __init__(self, device: Any = None) -> None:
        self.manual_seed(0)

    def manual_seed(self, seed: Any) -> "Generator":
        self.dice = np.random.default_rng(int(seed) % 2**64)
        return self


def manual_seed(seed: Any) -> Generator:
    generator = Generator().manual_seed(seed)
    recording.current.kept["torch.random"] = generator.dice
    return generator


def dice(generator: Generator | None = None) -> Any:
    """Each run of a rank draws the same numbers, and each rank its own. They are not those of torch."""
    if generator:
        return generator.dice
    if "torch.random" not in recording.current.kept:
        manual_seed(recording.current.request.get("seed", 0) << 32 | recording.current.rank)
    return recording.current.kept["torch.random"]


def randint(*given: Any, size: Any = None, dtype: Any = None, **options: Any) -> Tensor:
    if size is None:
        size, given = given[-1], given[:-1]
    bounds = [*given, *(options[key] for key in ("low", "high") if key in options)]
    return _numbers(dice(options.get("generator")).integers(*bounds, size=sizes((size,))), dtype, I64)


FILLERS: dict[str, Any] = {
    "empty": UNWRITTEN,
    "zeros": 0,
    "ones": 1,
    "rand": lambda shape, generator: dice(generator).random(shape),
    "randn": lambda shape, generator: dice(generator).standard_normal(shape),
}
MAKERS: dict[str, Function] = {
    **{name: partial(_new, value) for name, value in FILLERS.items()},
    **{f"{name}_like": partial(_like, value) for name, value in FILLERS.items()},
    **{maker.__name__: maker for maker in (full, full_like, tensor, as_tensor, from_numpy, arange, randint)},
    "asarray": as_tensor,
    "randperm": lambda n, dtype=None, generator=None, **_: _numbers(
        dice(generator).permutation(n), dtype, I64
    ),
    "eye": lambda n, m=None, dtype=None, **_: _numbers(np.eye(n, m), dtype, default_dtype()),
    "linspace": lambda start, end, steps, dtype=None, **_: _numbers(
        np.linspace(start, end, steps), dtype, default_dtype()
    ),
}
