"""The `numpy` that programs import: any attribute of the real one, wrapped when it is first asked for."""

import copyreg
import importlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from .. import recording
from ..errors import not_covered
from ..stand_ins import StandInType, builtin
from . import functions
from .array import Array, as_array, leaves, plain
from .dtypes import dtype_of
from .making import MAKERS
from .scalars import scalar_type
from .symbols import Opaque
from .ufuncs import Ufunc, scalar_or

# These would hand out the memory of an array, or hide one in a class of their own.
UNTRACEABLE = frozenset(
    {"nditer", "nested_iters", "matrix", "memmap", "recarray", "frompyfunc", "as_strided"}
)
# The types that differ in WebAssembly.
PLATFORM_TYPES: dict[str, type] = {
    "int32": np.intc,
    "int_": np.int64,
    "intp": np.int64,
    "long": np.int64,
    "uint": np.uint64,
    "uintp": np.uint64,
}

# Names that NumPy has dropped, and that older coursework uses.
FORMER_NAMES = {
    **dict.fromkeys(("float", "float_"), "float64"),
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "inf"),
    "int": "int64",
    "NaN": "nan",
    "product": "prod",
    "cumproduct": "cumprod",
    "alltrue": "all",
    "round_": "round",
    "row_stack": "vstack",
}


class ScalarType(StandInType):
    def __call__(cls, *args: Any, **options: Any) -> Any:
        if args and any(type(item) is Array or isinstance(item, Opaque) for item in leaves(args[0])):
            return scalar_or(as_array(args[0], cls.dtype))
        return functions.call(f"numpy.{cls.__name__}", cls.real, args, options)

    def __instancecheck__(cls, value: object) -> bool:
        return issubclass(scalar_type(value), cls.real)


@cache
def _scalar_type(real: type) -> Any:
    return ScalarType(real.__name__, (), {"real": real})


# A message may name a type.
copyreg.pickle(ScalarType, lambda scalar: (_scalar_type, (scalar.real,)))


class Wrapped:
    """An object of NumPy's, such as a generator of random numbers, whose methods take and give our arrays."""

    def __init__(self, name: str, real: Any) -> None:
        self._name = name
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return _wrapped(f"{self._name}.{name}", getattr(self._real, name))


class Stacker:
    """`np.r_`."""

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if any(isinstance(part, str) for part in parts):
            raise not_covered("numpy.r_")
        ranges = [as_array(np.r_[part].tolist()) if isinstance(part, slice) else part for part in parts]
        return functions.call("numpy.hstack", np.hstack, (ranges,), {})


def _ndenumerate(arr: Any) -> Iterator[tuple[Any, Any]]:
    array = as_array(arr)
    return ((index, array[index]) for index in np.ndindex(array.cells.shape))


def _vectorize(pyfunc: Callable[..., Any], otypes: Any = None) -> Callable[..., Array]:
    def function(*given: Any) -> Array:
        arrays = [as_array(item) for item in given]
        grids = np.broadcast_arrays(*(array.cells for array in arrays))
        columns = [Array(grid.ravel(), array.dtype) for grid, array in zip(grids, arrays, strict=True)]
        result = as_array(list(map(pyfunc, *columns)), dtype_of(otypes[0]) if otypes else None)
        return Array(result.cells.reshape(grids[0].shape), result.dtype)

    return function


def _apply_along_axis(func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **options: Any) -> Array:
    array = as_array(arr)
    lines = np.moveaxis(array.cells, axis, -1)
    outer = lines.shape[:-1]
    result = as_array([func1d(Array(lines[at], array.dtype), *args, **options) for at in np.ndindex(outer)])
    cells = result.cells.reshape(outer + result.cells.shape[1:])
    added = range(len(outer), cells.ndim)
    return Array(
        np.moveaxis(cells, added, [at - len(outer) + axis % lines.ndim for at in added]), result.dtype
    )


def _function(name: str, real: Callable[..., Any]) -> Callable[..., Any]:
    if maker := MAKERS.get(name.removeprefix("numpy.")):
        return builtin(name, maker)

    def function(*args: Any, **options: Any) -> Any:
        return functions.call(name, real, args, options)

    return builtin(name, function)


def _refusal(name: str) -> Callable[..., Any]:
    def refuse(*args: Any, **options: Any) -> None:
        raise not_covered(name)

    return refuse


class RandomType(StandInType):
    """A class of `numpy.random`."""

    def __call__(cls, *args: Any, **options: Any) -> Any:
        return _seeded(cls.real, *args, **options)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value._real if isinstance(value, Wrapped) else value, cls.real)


def _seeded(make: Any, seed: Any = None, **options: Any) -> Any:
    """Nothing may ask the system for a seed, since a rank must do the same each time that it runs."""
    made = make(_run_state().randint(2**31 - 1) if seed is None else plain(seed, "seed"), **options)
    is_source = isinstance(made, np.random.Generator | np.random.RandomState)
    return Wrapped(f"numpy.random.{type(made).__name__}", made) if is_source else made


def _random(name: str, real: Any) -> Any:
    """A member of `numpy.random`."""
    short = name.rpartition(".")[2]
    method = "random_sample" if short in ("ranf", "sample") else short

    def draw(*args: Any, **options: Any) -> Any:
        if short == "seed" and [*args, *options.values(), None][0] is None:
            return None
        return functions.call(name, getattr(_run_state(), method), args, options)

    if isinstance(real, type):
        return RandomType(short, (), {"real": real})
    if short == "default_rng":
        return builtin(name, partial(_seeded, real))
    return builtin(name, draw) if hasattr(np.random.RandomState, method) else _wrapped(name, real)


def _run_state() -> Any:
    kept = recording.current.kept
    if "numpy.random" not in kept:
        # Each run of a rank draws the same numbers, and each rank its own.
        kept["numpy.random"] = np.random.RandomState(
            [recording.current.request.get("seed", 0), recording.current.rank]
        )
    return kept["numpy.random"]


def _wrapped(name: str, real: Any) -> Any:
    short = name.rpartition(".")[2]
    if real is np.ndarray:
        return Array
    if short in UNTRACEABLE:
        return _refusal(name)
    if isinstance(real, ModuleType):
        return numpy_module(name)
    if isinstance(real, np.ufunc):
        return Ufunc(real)
    if isinstance(real, type):
        if issubclass(real, np.number | np.bool_):
            return _scalar_type(PLATFORM_TYPES.get(short, real))
        return real
    return _function(name, real) if callable(real) and not name.startswith("numpy.typing") else real


class DTypeType(StandInType):
    """`np.dtype`, for which `int` has 64 bits."""

    def __call__(cls, given: Any, *args: Any, **options: Any) -> Any:
        return cls.real(dtype_of(given), *args, **options)


OWN: dict[str, Any] = {
    "numpy.apply_along_axis": _apply_along_axis,
    "numpy.r_": Stacker(),
    "numpy.NINF": -np.inf,
    "numpy.ndenumerate": _ndenumerate,
    "numpy.vectorize": _vectorize,
    "numpy.dtype": DTypeType("dtype", (), {"real": np.dtype}),
    "numpy.iinfo": lambda int_type: np.iinfo(dtype_of(int_type)),
}


class NumPyModule(ModuleType):
    def __getattr__(self, short: str) -> Any:
        name = f"{self.__name__}.{short}"
        module = importlib.import_module(self.__name__)
        if short == "__all__":
            # Left out are the submodules that NumPy loads on demand, and what begins with `_`.
            names = getattr(module, "__all__", vars(module))
            return [
                known for known in names if known == "random" or (known in vars(module) and known[0] != "_")
            ]
        if short.startswith("_") and short != "__version__":
            raise AttributeError(f"module '{self.__name__}' has no attribute '{short}'")
        if name in OWN:
            member = OWN[name]
        elif self.__name__ == "numpy" and short in FORMER_NAMES:
            member = getattr(self, FORMER_NAMES[short])
        else:
            member = (_random if self.__name__ == "numpy.random" else _wrapped)(name, getattr(module, short))
        setattr(self, short, member)
        return member


@cache
def numpy_module(name: str) -> ModuleType:
    return NumPyModule(name)
