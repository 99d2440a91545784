"""torch's functions that cut, join and rearrange tensors. Each public one has torch's name."""

import math
import operator
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import functions
from ..arrays.array import Array, as_array, filled, plain
from ..arrays.symbols import UNWRITTEN
from ..errors import not_covered
from .tensor import Tensor, sizes, wrap
from .torch_types import result_type

__all__ = [
    *(
        "cat",
        "chunk",
        "clone",
        "concat",
        "concatenate",
        "flatten",
        "flip",
        "gather",
        "hstack",
        "index_select",
    ),
    *("movedim", "narrow", "permute", "ravel", "repeat_interleave", "reshape", "roll", "select", "split"),
    *(
        "split_with_sizes",
        "squeeze",
        "stack",
        "t",
        "tensor_split",
        "tile",
        "transpose",
        "unbind",
        "unflatten",
    ),
    *("unsqueeze", "vstack", "broadcast_to", "unfold", "take", "masked_select", "swapaxes", "moveaxis"),
]


def axis_of(tensor: Tensor, dim: Any, more: int = 0) -> int:
    count = max(tensor.array.cells.ndim + more, 1)
    if not -count <= dim < count:
        raise IndexError(
            f"Dimension out of range (expected to be in range of [{-count}, {count - 1}], but got {dim})"
        )
    return operator.index(dim) % count


def _length(tensor: Tensor, dim: Any) -> int:
    if not tensor.array.cells.ndim:
        raise RuntimeError("expected at least a 1-dimensional tensor")
    length: int = tensor.shape[axis_of(tensor, dim)]
    return length


def _along(tensor: Tensor, dim: Any, key: Any) -> Tensor:
    return tensor.viewing(tensor.array.cells[(*[slice(None)] * axis_of(tensor, dim), key, ...)])


def _between(tensor: Tensor, dim: Any, cuts: Sequence[Any]) -> tuple[Tensor, ...]:
    return tuple(_along(tensor, dim, slice(start, end)) for start, end in pairwise(cuts))


def clone(tensor: Tensor, memory_format: Any = None) -> Tensor:
    return wrap(tensor.array.copy("K" if memory_format is None and tensor.array.cells.flags.forc else "C"))


def reshape(tensor: Tensor, *given: Any, shape: Any = None) -> Tensor:
    shape = sizes(given or (shape,))
    try:
        return tensor.viewing(tensor.array.cells.reshape(shape))
    except ValueError:
        raise RuntimeError(
            f"shape '{list(shape)}' is invalid for input of size {tensor.array.cells.size}"
        ) from None


def view(tensor: Tensor, *given: Any, size: Any = None, dtype: Any = None) -> Tensor:
    if dtype is not None or (given and isinstance(given[0], type(tensor.dtype))):
        if (dtype or given[0]) is not tensor.dtype:
            raise not_covered(f"Tensor.view({dtype or given[0]})")
        return tensor.data
    result = reshape(tensor, *given, shape=size)
    if result.array.cells.size and not np.may_share_memory(result.array.cells, tensor.array.cells):
        raise RuntimeError(
            "view size is not compatible with input tensor's size and stride. Use .reshape(...) instead."
        )
    return result


def resize_(tensor: Tensor, *given: Any) -> Tensor:
    shape, cells = sizes(given), tensor.array.cells
    count = math.prod(shape)
    # A real view would grow into its base, and a strided one would show what it skips.
    if not cells.flags.c_contiguous or (count > cells.size and cells.base is not None):
        raise not_covered("Tensor.resize_")
    flat = cells.reshape(-1)
    flat = (
        flat[:count] if count <= cells.size else np.concatenate([flat, filled(count - cells.size, UNWRITTEN)])
    )
    tensor.array = Array(flat if len(shape) == 1 else flat.reshape(shape), tensor.array.dtype)
    return tensor


def flatten(tensor: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    shape, start, end = tensor.shape, axis_of(tensor, start_dim), axis_of(tensor, end_dim) + 1
    return reshape(tensor, *shape[:start], math.prod(shape[start:end]), *shape[end:])


def unflatten(tensor: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    dim = axis_of(tensor, dim)
    return reshape(tensor, *tensor.shape[:dim], *sizes, *tensor.shape[dim + 1 :])


def ravel(tensor: Tensor) -> Tensor:
    return tensor.viewing(tensor.array.cells.ravel())


def narrow(tensor: Tensor, dim: int, start: Any, length: Any) -> Tensor:
    whole, start, length = _length(tensor, dim), operator.index(start), operator.index(length)
    if not -whole <= start <= whole:
        raise IndexError(
            f"start out of range (expected to be in range of [{-whole}, {whole}], but got {start})"
        )
    start += whole if start < 0 else 0
    if length < 0:
        raise RuntimeError("narrow(): length must be non-negative.")
    if start + length > whole:
        raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({whole}).")
    return _along(tensor, dim, slice(start, start + length))


def select(tensor: Tensor, dim: int, index: Any) -> Tensor:
    return _along(tensor, dim, operator.index(index))


def unbind(tensor: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    return tuple(_along(tensor, dim, index) for index in range(_length(tensor, dim)))


def unfold(tensor: Tensor, dimension: int, size: int, step: int) -> Tensor:
    windows = sliding_window_view(tensor.array.cells, size, axis_of(tensor, dimension), writeable=True)
    return _along(tensor.viewing(windows), axis_of(tensor, dimension), slice(None, None, step))


def split_with_sizes(tensor: Tensor, split_sizes: Any, dim: int = 0) -> tuple[Tensor, ...]:
    whole, parts = _length(tensor, dim), sizes((split_sizes,))
    if sum(parts) != whole or min(parts, default=0) < 0:
        raise RuntimeError(
            f"split_with_sizes expects split_sizes to sum exactly to {whole}, but got {list(parts)}"
        )
    return _between(tensor, dim, [0, *accumulate(parts)])


def split(
    tensor: Tensor, split_size_or_sections: Any = None, dim: int = 0, *, split_size: Any = None
) -> tuple[Tensor, ...]:
    given = split_size_or_sections if split_size is None else split_size
    if isinstance(given, list | tuple):
        return split_with_sizes(tensor, given, dim)
    whole, size = _length(tensor, dim), operator.index(given)
    if size < 0 or (size == 0 and whole):
        raise RuntimeError(f"split_size must be positive, but got {size} for a dimension of size {whole}")
    return _between(tensor, dim, [*range(0, whole or 1, size or 1), whole])


def chunk(tensor: Tensor, chunks: Any, dim: int = 0) -> tuple[Tensor, ...]:
    """All pieces but the last have the same size, so there may be fewer than `chunks`."""
    whole, chunks = _length(tensor, dim), operator.index(chunks)
    if chunks <= 0:
        raise RuntimeError(f"chunk expects chunks to be greater than 0, got: {chunks}")
    return split(tensor, -(-whole // chunks) if whole else [0] * chunks, dim)


def tensor_split(
    tensor: Tensor, indices_or_sections: Any = None, dim: int = 0, **named: Any
) -> tuple[Tensor, ...]:
    given = named.get("sections", named.get("indices", indices_or_sections))
    parts = np.array_split(tensor.array.cells, plain(given, "torch.tensor_split"), axis_of(tensor, dim))
    return tuple(map(tensor.viewing, parts))


def _joined(join: Any, tensors: Any, *dim: int) -> Tensor:
    if not isinstance(tensors, list | tuple) or not all(isinstance(part, Tensor) for part in tensors):
        raise TypeError(f"argument 'tensors' must be tuple of Tensors, not {type(tensors).__name__}")
    if not tensors:
        raise RuntimeError("expected a non-empty list of Tensors")
    dtype = result_type(*tensors)
    parts = [as_array(part, dtype).cells for part in tensors]
    if join is np.concatenate:
        # A tensor of shape (0,) joins anything.
        parts = [part for part in parts if part.shape != (0,)] or parts
    try:
        return wrap(Array(np.ascontiguousarray(join(parts, *dim)), dtype))
    except ValueError as error:
        raise RuntimeError(str(error)) from None


def cat(tensors: Any, dim: int = 0) -> Tensor:
    return _joined(np.concatenate, tensors, dim)


concat = concatenate = cat


def stack(tensors: Any, dim: int = 0) -> Tensor:
    return _joined(np.stack, tensors, dim)


def hstack(tensors: Any) -> Tensor:
    return _joined(np.hstack, tensors)


def vstack(tensors: Any) -> Tensor:
    return _joined(np.vstack, tensors)


def squeeze(tensor: Tensor, dim: Any = None) -> Tensor:
    shape = tensor.shape
    dims = range(len(shape)) if dim is None else [axis_of(tensor, one) for one in sizes((dim,))]
    return tensor.viewing(tensor.array.cells.squeeze(tuple(one for one in dims if shape and shape[one] == 1)))


def unsqueeze(tensor: Tensor, dim: int) -> Tensor:
    return tensor.viewing(np.expand_dims(tensor.array.cells, axis_of(tensor, dim, 1)))


def transpose(tensor: Tensor, dim0: int, dim1: int) -> Tensor:
    return tensor.viewing(tensor.array.cells.swapaxes(dim0, dim1))


def t(tensor: Tensor) -> Tensor:
    return tensor.viewing(tensor.array.cells.T)


def permute(tensor: Tensor, *given: Any, dims: Any = None) -> Tensor:
    return tensor.viewing(tensor.array.cells.transpose(sizes(given or (dims,))))


def movedim(tensor: Tensor, source: Any, destination: Any) -> Tensor:
    return tensor.viewing(np.moveaxis(tensor.array.cells, source, destination))


swapaxes, moveaxis = transpose, movedim


def broadcast_to(tensor: Tensor, *given: Any) -> Tensor:
    wanted, cells = sizes(given), tensor.array.cells
    shape = tuple(cells.shape[at - len(wanted)] if size == -1 else size for at, size in enumerate(wanted))
    try:
        wide = np.broadcast_to(cells, shape)
    except ValueError:
        raise RuntimeError(
            f"a tensor of size {list(cells.shape)} cannot be expanded to {list(wanted)}"
        ) from None
    return tensor.viewing(cells.reshape(shape) if wide.size == cells.size else wide)


def tile(tensor: Tensor, *dims: Any) -> Tensor:
    return tensor.viewing(np.tile(tensor.array.cells, sizes(dims)))


def flip(tensor: Tensor, *given: Any, dims: Any = None) -> Tensor:
    return tensor.viewing(np.flip(tensor.array.cells, sizes(given or (dims,))).copy())


def roll(tensor: Tensor, shifts: Any, dims: Any = None) -> Tensor:
    return tensor.viewing(np.roll(tensor.array.cells, plain(shifts, "torch.roll"), dims))


def repeat_interleave(tensor: Tensor, repeats: Any, dim: Any = None) -> Tensor:
    return wrap(functions.call("torch.repeat", np.repeat, (tensor.array, repeats, dim), {}))


def index_select(tensor: Tensor, dim: int, index: Tensor) -> Tensor:
    return _along(tensor, dim, plain(index, "torch.index_select").reshape(-1))


def take(tensor: Tensor, index: Tensor) -> Tensor:
    return clone(ravel(tensor)[index])


def masked_select(tensor: Tensor, mask: Tensor) -> Tensor:
    cells, chosen = np.broadcast_arrays(tensor.array.cells, plain(mask, "torch.masked_select"))
    return tensor.viewing(cells[chosen])


def gather(tensor: Tensor, dim: int, index: Tensor) -> Tensor:
    places = plain(index, "torch.gather")
    key = list(np.indices(places.shape))
    key[dim] = places
    return tensor.viewing(tensor.array.cells[tuple(key)])


def pad(input: Tensor, pad: Sequence[Any], mode: str = "constant", value: Any = None) -> Tensor:
    """`torch.nn.functional.pad`. Its pairs begin at the last dimension, and a negative width cuts."""
    if mode != "constant":
        raise not_covered(f"torch.nn.functional.pad(mode='{mode}')")
    amounts, cells = sizes((pad,)), input.array.cells
    if len(amounts) % 2 or len(amounts) > 2 * cells.ndim:
        raise RuntimeError("Padding length must be even, and at most two times the input dimension")
    pairs = [*zip(amounts[::2], amounts[1::2], strict=True), *[(0, 0)] * (cells.ndim - len(amounts) // 2)][
        ::-1
    ]
    kept = cells[
        tuple(slice(max(-a, 0), size - max(-b, 0)) for (a, b), size in zip(pairs, cells.shape, strict=True))
    ]
    widths = [(max(a, 0), max(b, 0)) for a, b in pairs]
    return wrap(
        functions.OWN["pad"](
            Array(kept, input.array.dtype), widths, constant_values=0 if value is None else value
        )
    )


def flatten_dense_tensors(tensors: Sequence[Tensor]) -> Tensor:
    """A single tensor is not copied."""
    flat = [ravel(tensor) for tensor in tensors]
    return flat[0] if len(flat) == 1 else cat(flat)


def unflatten_dense_tensors(flat: Tensor, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    counts = [tensor.array.cells.size for tensor in tensors]
    places = zip(accumulate(counts, initial=0), counts, tensors, strict=False)
    return tuple(view(narrow(flat, 0, start, count), like.shape) for start, count, like in places)
