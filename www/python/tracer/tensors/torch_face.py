"""The `torch` that programs import. Any other name can be imported and subclassed, but not called."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import ContextDecorator
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .. import recording
from ..arrays.dtypes import extremes
from ..errors import not_covered
from ..stand_ins import builtin
from . import torch_makers, torch_math, torch_shapes
from .tensor import Tensor, legacy_array, wrap
from .torch_methods import ALIASES, FUNCTIONS, public
from .torch_modules import Linear, Module, ModuleList, Parameter, Sequential
from .torch_types import TORCH_DTYPES, Device, Size, TorchDType, default_dtype, torch_dtype


class Absent(type):
    """The class of each name that is not covered."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith(("__", "_is_", "_abc")) or "." not in cls.__name__:
            raise AttributeError(name)
        return _absent(f"{cls.__name__}.{name}")

    def __call__(cls, *args: Any, **options: Any) -> Any:
        if "." in cls.__name__:
            raise not_covered(cls.__name__)
        return super().__call__(*args, **options)

    def __getitem__(cls, item: object) -> type:
        return cls

    def __bool__(cls) -> bool:
        raise not_covered(cls.__name__)


def _absent(name: str) -> Any:
    if name.endswith((".is_available", ".is_built")):
        return lambda: False

    def refuse(self: object, *args: Any, **options: Any) -> None:
        if args or options:
            raise not_covered(name)

    def missing(self: object, member: str) -> Any:
        raise AttributeError(member) if member.startswith("_") else not_covered(f"{name}.{member}")

    return Absent(name, (), {"__init__": refuse, "__getattr__": missing})


class TorchModule(ModuleType):
    def __getattr__(self, short: str) -> Any:
        if short.startswith("__"):
            raise AttributeError(f"module '{self.__name__}' has no attribute '{short}'")
        name = f"{self.__name__}.{short}"
        member = torch_module(name) if name in MEMBERS else _absent(name)
        setattr(self, short, member)
        return member


class NoGradients(ContextDecorator):
    """`torch.no_grad` and its like. Nothing here has gradients."""

    def __new__(cls, *args: Any, **options: Any) -> Any:
        return args[0] if args and callable(args[0]) else super().__new__(cls)

    def __enter__(self) -> None:
        return None

    def __exit__(self, *error: object) -> None:
        return None


class Function:
    """`torch.autograd.Function`, whose `backward` is never called."""

    forward: Callable[..., Any]

    @classmethod
    def apply(cls, *args: Any) -> Any:
        quiet = _quiet("save_for_backward", "mark_dirty", "mark_non_differentiable", "set_materialize_grads")
        return (
            cls.forward(*args)
            if hasattr(cls, "setup_context")
            else cls.forward(SimpleNamespace(**quiet), *args)
        )


class LegacyType(type):
    """`torch.FloatTensor` and its like."""

    dtype: TorchDType

    def __call__(cls, *given: Any, device: Any = None) -> Tensor:
        return wrap(legacy_array(cls.dtype.nominal, given))

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Tensor) and value.dtype is cls.dtype


def _nothing(*args: Any, **options: Any) -> None:
    return None


def _unchanged(function: Any = None, **options: Any) -> Any:
    """A decorator that would only make a function faster."""
    return _unchanged if function is None else function


def _limits(dtype: TorchDType | None = None) -> SimpleNamespace:
    nominal = default_dtype() if dtype is None else dtype.nominal
    least, greatest = extremes(nominal)
    limits = SimpleNamespace(min=least, max=greatest, bits=8 * nominal.itemsize)
    if nominal.kind == "f":
        limits.eps = 2**-7 if nominal.metadata else float(np.finfo(nominal).eps)
        limits.tiny = 2**-126 if nominal.metadata else float(np.finfo(nominal).tiny)
    return limits


def _set_default_dtype(dtype: TorchDType) -> None:
    recording.current.kept["torch.dtype"] = dtype.nominal


def _for_each(method: str) -> Callable[..., list[Tensor]]:
    def function(tensors: Sequence[Tensor], others: Any, **options: Any) -> list[Tensor]:
        each = others if isinstance(others, list | tuple) else [others] * len(tensors)
        return [getattr(one, method)(other, **options) for one, other in zip(tensors, each, strict=True)]

    return function


def _vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    tensors = list(parameters)
    for tensor, part in zip(tensors, torch_shapes.unflatten_dense_tensors(vec, tensors), strict=True):
        tensor.data = part


def _quiet(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, _nothing)


MEMBERS: dict[str, dict[str, Any]] = {
    "torch": {
        **{name: builtin(name, function) for name, function in FUNCTIONS.items()},
        **{name: builtin(name, public(name, maker)) for name, maker in torch_makers.MAKERS.items()},
        **TORCH_DTYPES,
        **{alias: TORCH_DTYPES[name] for alias, name in ALIASES.items()},
        **{
            f"{d.legacy}Tensor": LegacyType(f"{d.legacy}Tensor", (), {"dtype": d})
            for d in TORCH_DTYPES.values()
        },
        **dict.fromkeys(("no_grad", "enable_grad", "inference_mode", "set_grad_enabled"), NoGradients),
        **_quiet(
            "set_num_threads", "set_num_interop_threads", "set_printoptions", "use_deterministic_algorithms"
        ),
        **_quiet("set_default_device", "set_float32_matmul_precision"),
        **{name: name for name in ("strided", "contiguous_format", "preserve_format")},
        "Generator": torch_makers.Generator,
        "Tensor": Tensor,
        "Size": Size,
        "device": Device,
        "dtype": TorchDType,
        "finfo": _limits,
        "iinfo": _limits,
        "inf": math.inf,
        "nan": math.nan,
        "pi": math.pi,
        "e": math.e,
        "__version__": "2.5.0",
        **{
            f"_foreach_{name}": _for_each(name)
            for name in ("add", "mul", "div", "add_", "mul_", "div_", "copy_")
        },
        "compile": _unchanged,
        "where": torch_math.where,
        "manual_seed": torch_makers.manual_seed,
        "is_tensor": lambda value: isinstance(value, Tensor),
        "get_num_threads": lambda: 1,
        "get_default_dtype": lambda: torch_dtype(default_dtype()),
        "set_default_dtype": _set_default_dtype,
        "set_default_tensor_type": lambda kind: _set_default_dtype(kind.dtype),
    },
    "torch.cuda": {
        **_quiet("synchronize", "set_device", "manual_seed", "manual_seed_all", "empty_cache"),
        **dict.fromkeys(("device_count", "current_device"), lambda: 0),
    },
    "torch.jit": {"script": _unchanged},
    "torch.random": {"manual_seed": torch_makers.manual_seed},
    "torch.linalg": {"norm": FUNCTIONS["norm"], "vector_norm": FUNCTIONS["norm"]},
    "torch.multiprocessing": _quiet("set_start_method", "set_sharing_strategy"),
    "torch.nn": {
        **{kind.__name__: kind for kind in (Module, Parameter, Linear, ModuleList, Sequential)},
        "ParameterList": ModuleList,
    },
    "torch.nn.parameter": {"Parameter": Parameter},
    "torch.nn.functional": {"pad": torch_shapes.pad},
    "torch.nn.utils": {
        "parameters_to_vector": lambda parameters: torch_shapes.cat(
            list(map(torch_shapes.ravel, parameters))
        ),
        "vector_to_parameters": _vector_to_parameters,
    },
    "torch.autograd": {
        "Variable": lambda tensor, **_: tensor.data,
        "Function": Function,
        "set_detect_anomaly": NoGradients,
    },
    "torch.autograd.profiler": {"record_function": NoGradients},
    "torch.profiler": {"record_function": NoGradients},
    "torch._utils": {
        "_flatten_dense_tensors": torch_shapes.flatten_dense_tensors,
        "_unflatten_dense_tensors": torch_shapes.unflatten_dense_tensors,
    },
}
_made: dict[str, ModuleType] = {}


def torch_module(name: str) -> ModuleType:
    if name not in _made:
        module = _made[name] = TorchModule(name)
        members = MEMBERS.get(name, {})
        vars(module).update(members, __all__=[short for short in members if not short.startswith("_")])
    return _made[name]
