"""Stands for what the real world has and the tracer has not. Naming it is fine, and using it stops."""

from collections.abc import Collection
from typing import Any, NoReturn

from .errors import Stop, not_covered
from .words import msg

# A module calls these as it loads, for tests and plots that never run here.
HARMLESS = ("pytest.mark", "pytest.fixture", "matplotlib.use", "matplotlib.pyplot.style.use")


class Uncovered:
    def __init__(self, name: str) -> None:
        self._name = name

    def _refusal(self) -> Stop:
        return not_covered(self._name)

    def refuse(self, *_: object, **__: object) -> NoReturn:
        raise self._refusal()

    def __call__(self, *_: object, **__: object) -> Any:
        return self if self._name.startswith(HARMLESS) else self.refuse()

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return []
        if name.startswith("__"):
            raise AttributeError(name)
        return type(self)(f"{self._name}.{name}")

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (type("Uncovered", (), {"__new__": self.refuse}),)

    def __or__(self, _: object) -> "Uncovered":
        """Annotations join and index types."""
        return self

    __ror__ = __getitem__ = __or__

    def __setitem__(self, key: object, value: object) -> None:
        """Settings such as `plt.rcParams` have nothing to act on."""

    def __repr__(self) -> str:
        return self._name

    __bool__ = __iter__ = __len__ = __index__ = __float__ = __enter__ = __exit__ = __lt__ = __gt__ = refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = refuse


class Absent(Uncovered):
    """A module that is neither Python's, nor the playground's, nor a file beside the program."""

    def _refusal(self) -> Stop:
        why = msg(
            "the program uses {0}, but there is no module {1} here",
            self._name,
            self._name.partition(".")[0],
        )
        return Stop("not-covered", why)


def lacking(owner: str, name: str, real_names: Collection[str]) -> Uncovered:
    """The attribute `name` of a stand-in that does not define it."""
    if name not in real_names:
        raise AttributeError(f"'{owner}' has no attribute '{name}'")
    return Uncovered(f"{owner.removeprefix('mpi4py.')}.{name}")


def refuse_uncovered(value: object) -> None:
    if isinstance(value, Uncovered):
        value.refuse()
