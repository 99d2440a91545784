"""The collectives, on tensors and on objects."""

import inspect
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial, wraps
from typing import Any

import numpy as np

from ..arrays.algebra import tainted
from ..arrays.array import Array, as_array
from ..arrays.dtypes import F32
from ..arrays.symbols import Symbol, Taint
from ..errors import Stop, line
from ..ranks.buffers import ELEMENTS, Buffer, Items, folded
from ..ranks.collectives import Collective, Fold
from ..ranks.pickling import OBJECTS
from ..ranks.state import now
from ..ranks.teams import Team
from ..ranks.withheld import Withheld, will_write
from ..tensors.torch_types import check_cast
from ..uncovered import refuse_uncovered
from ..words import msg
from .groups import seat_of, team_for
from .messages import array_in, fill
from .work import Work


class ReduceOp(Enum):
    SUM = "sum"
    AVG = "mean"
    PRODUCT = "prod"
    MIN = "min"
    MAX = "max"
    BAND = np.bitwise_and
    BOR = np.bitwise_or
    BXOR = np.bitwise_xor


# The class of the operators, which programs name in annotations.
ReduceOp.RedOpType = ReduceOp  # type: ignore[attr-defined]


def _fold(op: ReduceOp) -> Fold:
    if not isinstance(op, ReduceOp):
        refuse_uncovered(op)
        raise TypeError(f"expected a torch.distributed.ReduceOp, not {type(op).__name__}")
    return partial(folded, op.value)


def _finished(total: Items, op: ReduceOp, team: Team) -> Items:
    if op is not ReduceOp.AVG:
        return total
    check_cast(F32, total.dtype)
    array: Any = total.array()
    return Items(as_array(array / len(team.members), total.dtype).cells.tolist(), total.dtype)


def _read(tensor: Any) -> Items:
    array = array_in(tensor)
    return Items(array.cells.ravel().tolist(), array.dtype)


def _write(tensor: Any, items: Items) -> None:
    array = array_in(tensor)
    if items.nbytes != array.cells.size * array.dtype.itemsize:
        why = msg(
            "the collective brings {0} elements of {1} for a tensor with {2} of {3}",
            len(items.cells),
            items.dtype,
            array.cells.size,
            array.dtype,
        )
        raise Stop("exception", why)
    flat = np.empty(array.cells.size, object)
    Buffer(flat, array.dtype).write(items)
    will_write(array.cells)
    array.cells[...] = flat.reshape(array.cells.shape)


def _dense(tensor: Any) -> Any:
    if not array_in(tensor).cells.flags.forc:
        raise Stop("exception", msg("the tensor is not contiguous, so Gloo would use the wrong elements"))
    return tensor


def _one_each(team: Team, items: Any, name: str) -> list[Any]:
    if not isinstance(items, list):
        raise TypeError(f"Invalid function argument. Expected parameter {name} to be a list.")
    if len(items) != len(team.members):
        raise ValueError(f"invalid {name} (expected length {len(team.members)}, got {len(items)})")
    return items


def _alike(team: Team, tensors: Any, name: str, model: Any) -> list[Any]:
    wanted = array_in(model)
    for at, array in enumerate(array_in(tensor, name) for tensor in _one_each(team, tensors, name)):
        if (array.cells.shape, array.dtype) != (wanted.cells.shape, wanted.dtype):
            raise RuntimeError(
                f"invalid tensor in {name} at index {at} (expected {wanted.cells.shape} of {wanted.dtype}, "
                f"got {array.cells.shape} of {array.dtype})"
            )
    return list(tensors)


def _root(team: Team, rank: Any, group_rank: Any) -> int:
    """Rank 0 unless the call names another."""
    return seat_of(team, 0 if rank is None and group_rank is None else rank, group_rank)


def _at_root(is_root: bool, given: Any, name: str) -> None:
    if bool(given) != is_root:
        raise ValueError(f"Argument {name} must be specified on the root, and NOT on the other ranks.")


def _write_each(tensors: Sequence[Any], items: Sequence[Items] | None) -> None:
    for tensor, each in zip(tensors, items or (), strict=True):
        _write(tensor, each)


def _joined(parts: list[Items]) -> Items:
    return Items([cell for part in parts for cell in part.cells], parts[0].dtype)


def _shares(team: Team, tensor: Any, rows: Sequence[int] | None = None) -> list[int]:
    """How many elements go with each rank, when a tensor is cut along its first dimension."""
    array: Array = array_in(tensor)
    size, height = len(team.members), len(array.cells)
    listed = [int(count) for count in rows or [height // size] * size]
    if len(listed) != size or sum(listed) != height:
        raise RuntimeError(f"a tensor whose dim 0 is {height} cannot be split as {listed} among {size} ranks")
    return [count * array.cells.size // max(height, 1) for count in listed]


def _collective(function: Callable[..., None]) -> Callable[..., Work | None]:
    """Passes the group as its `Team`, skips the ranks outside it, and sees to `async_op`."""
    names = list(inspect.signature(function).parameters)

    @wraps(function)
    def call(*args: Any, **options: Any) -> Work | None:
        given = dict(zip(names, args, strict=False))
        if len(args) > len(names) or given.keys() & options.keys():
            inspect.signature(function).bind(*args, **options)
        given |= options
        given["group"] = team_for(given.get("group"))
        if given["group"] is None:
            return None
        if not given.get("async_op"):
            function(**given)
            return None
        pending = Withheld(f"{function.__name__}(async_op=True)", lambda: function(**given))
        _begun(given["group"]).append(pending)
        return Work(pending)

    return call


def _begun(team: Team) -> list[Withheld]:
    """The team's collectives since its last barrier, which waits for them."""
    begun: list[Withheld] = now.run.kept.setdefault(f"begun in {team.context}", [])
    return begun


@_collective
def barrier(
    group: Any = None, async_op: bool = False, device_ids: object = None, timeout: object = None
) -> None:
    group.meet("barrier")
    while begun := _begun(group):
        begun.pop().wait()


@_collective
def monitored_barrier(group: Any = None, timeout: object = None, wait_all_ranks: bool = False) -> None:
    group.meet("monitored_barrier")


@_collective
def broadcast(
    tensor: Any, src: Any = None, group: Any = None, async_op: bool = False, group_src: Any = None
) -> None:
    root = seat_of(group, src, group_src)
    with Collective(group, "broadcast", ELEMENTS, root) as call:
        _write(tensor, call.broadcast(_read(_dense(tensor)), root))


@_collective
def reduce(
    tensor: Any,
    dst: Any = None,
    op: ReduceOp = ReduceOp.SUM,
    group: Any = None,
    async_op: bool = False,
    group_dst: Any = None,
) -> None:
    root = seat_of(group, dst, group_dst)
    with Collective(group, "reduce", ELEMENTS, root) as call:
        held = _read(_dense(tensor))
        if total := call.reduce(held, _fold(op), root):
            _write(tensor, _finished(total, op, group))
        else:
            why = msg("Gloo's reduce overwrites the tensor on every rank but dst, so pass it a clone")
            taint = Taint("wrong-result", why, line())
            spoiled = [
                tainted(cell, taint, cell.text) if type(cell) is Symbol else cell for cell in held.cells
            ]
            _write(tensor, Items(spoiled, held.dtype))


@_collective
def all_reduce(tensor: Any, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False) -> None:
    with Collective(group, "all_reduce", ELEMENTS) as call:
        _write(tensor, _finished(call.allreduce(_read(_dense(tensor)), _fold(op)), op, group))


@_collective
def gather(
    tensor: Any,
    gather_list: Any = None,
    dst: Any = None,
    group: Any = None,
    async_op: bool = False,
    group_dst: Any = None,
) -> None:
    root = _root(group, dst, group_dst)
    _at_root(group.seat == root, gather_list, "gather_list")
    targets = _alike(group, gather_list, "gather_list", tensor) if gather_list else []
    with Collective(group, "gather", ELEMENTS, root) as call:
        _write_each(targets, call.gather(_read(tensor), root))


@_collective
def scatter(
    tensor: Any,
    scatter_list: Any = None,
    src: Any = None,
    group: Any = None,
    async_op: bool = False,
    group_src: Any = None,
) -> None:
    root = _root(group, src, group_src)
    _at_root(group.seat == root, scatter_list, "scatter_list")
    sources = _alike(group, scatter_list, "scatter_list", tensor) if scatter_list else []
    with Collective(group, "scatter", ELEMENTS, root) as call:
        _write(tensor, call.scatter([_read(source) for source in sources], root))


@_collective
def all_gather(tensor_list: Any, tensor: Any, group: Any = None, async_op: bool = False) -> None:
    targets = _alike(group, tensor_list, "tensor_list", tensor)
    with Collective(group, "all_gather", ELEMENTS) as call:
        _write_each(targets, call.allgather(_read(tensor)))


@_collective
def all_gather_into_tensor(
    output_tensor: Any, input_tensor: Any, group: Any = None, async_op: bool = False
) -> None:
    with Collective(group, "all_gather_into_tensor", ELEMENTS) as call:
        _write(output_tensor, _joined(call.allgather(_read(input_tensor))))


@_collective
def reduce_scatter(
    output: Any, input_list: Any, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> None:
    parts = [_read(tensor) for tensor in _one_each(group, input_list, "input_list")]
    with Collective(group, "reduce_scatter", ELEMENTS) as call:
        _write(output, _finished(call.reduce_scatter(parts, _fold(op)), op, group))


@_collective
def reduce_scatter_tensor(
    output: Any, input: Any, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> None:
    parts = _read(input).split(_shares(group, input))
    with Collective(group, "reduce_scatter_tensor", ELEMENTS) as call:
        _write(output, _finished(call.reduce_scatter(parts, _fold(op)), op, group))


@_collective
def all_to_all(
    output_tensor_list: Any, input_tensor_list: Any, group: Any = None, async_op: bool = False
) -> None:
    targets = _one_each(group, output_tensor_list, "output_tensor_list")
    parts = [_read(tensor) for tensor in _one_each(group, input_tensor_list, "input_tensor_list")]
    with Collective(group, "all_to_all", ELEMENTS) as call:
        _write_each(targets, call.alltoall(parts))


@_collective
def all_to_all_single(
    output: Any,
    input: Any,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: Any = None,
    async_op: bool = False,
) -> None:
    wanted = _shares(group, output, output_split_sizes)
    with Collective(group, "all_to_all_single", ELEMENTS) as call:
        arrived = call.alltoall(_read(input).split(_shares(group, input, input_split_sizes)))
        if (lengths := [len(part.cells) for part in arrived]) != wanted:
            raise RuntimeError(f"the ranks send {lengths} elements, but the output is split as {wanted}")
        _write(output, _joined(arrived))


@_collective
def broadcast_object_list(
    object_list: list[Any], src: Any = None, group: Any = None, device: object = None, group_src: Any = None
) -> None:
    root = _root(group, src, group_src)
    with Collective(group, "broadcast_object_list", OBJECTS, root) as call:
        fill(object_list, call.broadcast(object_list, root))


@_collective
def gather_object(
    obj: Any, object_gather_list: Any = None, dst: Any = None, group: Any = None, group_dst: Any = None
) -> None:
    root = _root(group, dst, group_dst)
    _at_root(group.seat == root, object_gather_list, "object_gather_list")
    with Collective(group, "gather_object", OBJECTS, root) as call:
        fill(object_gather_list, call.gather(obj, root) or [])


@_collective
def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: Any = None,
    src: Any = None,
    group: Any = None,
    group_src: Any = None,
) -> None:
    root = _root(group, src, group_src)
    items = (
        _one_each(group, scatter_object_input_list, "scatter_object_input_list") if group.seat == root else []
    )
    with Collective(group, "scatter_object_list", OBJECTS, root) as call:
        scatter_object_output_list[0] = call.scatter(items, root)


@_collective
def all_gather_object(object_list: list[Any], obj: Any, group: Any = None) -> None:
    with Collective(group, "all_gather_object", OBJECTS) as call:
        fill(object_list, call.allgather(obj))
