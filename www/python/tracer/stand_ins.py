"""Passes our own classes and functions off as those that they replace."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np


class StandInType(type):
    """The class of `float`, `np.float32` and the like as programs see them. `real` is the type replaced."""

    real: Any

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        if bases:
            # A program's own subclass is one of the real type.
            return type(
                name, tuple(base.real if isinstance(base, StandInType) else base for base in bases), members
            )
        return super().__new__(cls, name, bases, members)

    @property
    def dtype(cls) -> np.dtype[Any]:
        """NumPy takes any class with this attribute for the type that it names."""
        found: np.dtype[Any] = np.dtype(cls.real)
        return found

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(cls.real, name)

    def __getitem__(cls, item: object) -> type:
        return cls

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.real)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other.real if isinstance(other, StandInType) else other, cls.real)

    def __eq__(cls, other: object) -> bool:
        return other is cls or bool(other == cls.real)

    def __hash__(cls) -> int:
        return hash(cls.real)

    def __repr__(cls) -> str:
        return repr(cls.real)


class Builtin(partial[Any]):
    """A function that, like one written in C, does not become a method when a class holds it."""

    __name__: str

    def __get__(self, instance: object, owner: type | None = None) -> "Builtin":
        return self

    def __deepcopy__(self, memo: object) -> "Builtin":
        return self

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"


def builtin(name: str, function: Callable[..., Any]) -> Builtin:
    made = Builtin(function)
    made.__name__ = name.rpartition(".")[2]
    return made
