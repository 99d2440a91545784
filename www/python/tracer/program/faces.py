"""What a program gets in place of NumPy, torch, `math` and some builtins."""

import importlib
from collections.abc import Callable
from types import ModuleType

from ..arrays.builtin_faces import BUILTINS, MATH
from ..arrays.numpy_face import numpy_module
from ..tensors.torch_face import torch_module

__all__ = ["BUILTINS", "PACKAGES"]


def _numpy(name: str) -> ModuleType:
    importlib.import_module(name)
    return numpy_module(name)


# For each package, what gives its module of any dotted name. `torch.distributed` is not among them.
PACKAGES: dict[str, Callable[[str], ModuleType]] = {
    "numpy": _numpy,
    "torch": torch_module,
    "math": lambda _: MATH,
}
