"""The arithmetic of Cartesian communicators, whose ranks are in row-major order."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from .basics import error, integer


class Grid(NamedTuple):
    dims: tuple[int, ...]
    periods: tuple[int, ...]

    def coords(self, seat: int) -> list[int]:
        if not 0 <= seat < prod(self.dims):
            raise error("ERR_RANK", f"it is {seat}, and the ranks are 0 to {prod(self.dims) - 1}")
        return [seat // prod(self.dims[axis + 1 :]) % length for axis, length in enumerate(self.dims)]

    def seat(self, coords: Sequence[int]) -> int | None:
        """None off an edge that does not wrap."""
        seat = 0
        for at, length, wraps in zip(coords, self.dims, self.periods, strict=True):
            if not wraps and not 0 <= at < length:
                return None
            seat = seat * length + at % length
        return seat


def Compute_dims(nnodes: int, dims: Any) -> list[int]:
    """As Open MPI does: each prime factor, from the largest, goes to the shortest of the free dimensions."""
    given = [integer(length) for length in dims] if hasattr(dims, "__len__") else [0] * integer(dims)
    left, rest = divmod(integer(nnodes), prod(length for length in given if length))
    free = [1] * given.count(0)
    if rest or left < 1 or min(given, default=0) < 0 or (left > 1 and not free):
        raise error("ERR_DIMS")
    primes, factor = [], 2
    while left > 1:
        if left % factor:
            factor = factor + 1 if factor * factor <= left else left
        else:
            primes.append(factor)
            left //= factor
    for prime in reversed(primes):
        free[free.index(min(free))] *= prime
    free.sort()
    return [length or free.pop() for length in given]
