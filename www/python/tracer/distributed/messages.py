"""Point-to-point calls."""

import operator
from collections.abc import Callable
from typing import Any

from ..arrays.array import Array, Holder
from ..errors import Stop
from ..ranks import pickling, transport
from ..ranks.buffers import Buffer, Filling, Sending, receive_into
from ..ranks.pending import Pending
from ..ranks.state import ANY, Mode, Receive, now
from ..ranks.teams import Team
from ..words import msg
from .groups import seat_of, team_for
from .work import MessageWork, Work, sender_of


def array_in(tensor: Any, name: str = "tensor") -> Array:
    if not isinstance(tensor, Holder):
        raise TypeError(
            f"Invalid function argument. Expected parameter {name} of type torch.Tensor "
            f"but got {type(tensor).__name__} instead."
        )
    return tensor.array


def _buffer(tensor: Any) -> Buffer:
    array = array_in(tensor)
    if not array.cells.flags.c_contiguous:
        raise RuntimeError("input tensor has to be contiguous")
    return Buffer(array.cells.reshape(-1), array.dtype)


def _tag(tag: Any) -> int:
    if operator.index(tag) < 0:
        raise RuntimeError("Tag must be nonnegative")
    return operator.index(tag)


def _peer(team: Team, rank: Any, group_rank: Any, role: str) -> int:
    seat = seat_of(team, rank, group_rank)
    if seat == team.seat:
        raise ValueError(
            f"Invalid {role} rank: it should not be the same as the rank of the current process."
        )
    return team.members[seat]


def _too_long(message_bytes: int, room: int) -> Stop:
    why = msg("a message of {0} bytes arrives for a tensor of {1}, at which Gloo aborts", message_bytes, room)
    return Stop("exception", why)


def _send(tensor: Any, dst: Any, group: Any, tag: Any, group_dst: Any) -> Pending | None:
    buffer, team = _buffer(tensor), team_for(group)
    if team is None:
        return None
    # Unlike MPI's, even an empty message waits for its receive.
    mode: Mode = "synchronous" if not len(buffer) and now.run.world.request["isUnbuffered"] else "standard"
    return Sending(buffer, _peer(team, dst, group_dst, "destination"), team.context, _tag(tag), mode)


def _post(group: Any, src: Any, group_src: Any, tag: Any) -> Receive | None:
    team = team_for(group)
    if team is None:
        return None
    source = ANY if src is None and group_src is None else _peer(team, src, group_src, "source")
    return transport.post(source, team.context, _tag(tag), team.members)


def send(tensor: Any, dst: Any = None, group: Any = None, tag: int = 0, group_dst: Any = None) -> None:
    if sending := _send(tensor, dst, group, tag, group_dst):
        sending.conclude()


def isend(
    tensor: Any, dst: Any = None, group: Any = None, tag: int = 0, group_dst: Any = None
) -> Work | None:
    sending = _send(tensor, dst, group, tag, group_dst)
    return MessageWork(sending) if sending else None


def recv(tensor: Any, src: Any = None, group: Any = None, tag: int = 0, group_src: Any = None) -> int:
    buffer, receive = _buffer(tensor), _post(group, src, group_src, tag)
    if receive is None:
        return -1
    receive_into(buffer, receive, _too_long)
    return sender_of(receive)


def irecv(
    tensor: Any, src: Any = None, group: Any = None, tag: int = 0, group_src: Any = None
) -> Work | None:
    buffer, receive = _buffer(tensor), _post(group, src, group_src, tag)
    return MessageWork(Filling(buffer, receive, _too_long)) if receive else None


class P2POp:
    def __init__(
        self,
        op: Callable[..., Work | None],
        tensor: Any,
        peer: Any = None,
        group: Any = None,
        tag: int = 0,
        group_peer: Any = None,
    ) -> None:
        if op not in (isend, irecv):
            raise ValueError("Invalid op. Expected torch.distributed.isend or torch.distributed.irecv.")
        array_in(tensor)
        self.op, self.tensor, self.group, self.tag = op, tensor, group, tag
        self.peer, self.group_peer = peer, group_peer


def batch_isend_irecv(p2p_op_list: list[P2POp]) -> list[Work]:
    if not isinstance(p2p_op_list, list) or not all(isinstance(each, P2POp) for each in p2p_op_list):
        raise ValueError("Invalid p2p_op_list. Each op is expected to be of type torch.distributed.P2POp.")
    first = p2p_op_list[0]
    if any(team_for(each.group) is not team_for(first.group) for each in p2p_op_list):
        raise ValueError("All ops need to use the same group.")
    works = [each.op(each.tensor, each.peer, each.group, each.tag, each.group_peer) for each in p2p_op_list]
    return [work for work in works if work]


def send_object_list(
    object_list: list[Any], dst: Any = None, group: Any = None, device: object = None, group_dst: Any = None
) -> None:
    if team := team_for(group):
        to = _peer(team, dst, group_dst, "destination")
        transport.finish_send(
            transport.start_send(to, team.context, 0, pickling.pack(object_list), "standard")
        )


def recv_object_list(
    object_list: list[Any], src: Any = None, group: Any = None, device: object = None, group_src: Any = None
) -> int:
    receive = _post(group, src, group_src, 0)
    if receive is None:
        return -1
    fill(object_list, pickling.received(receive))
    return sender_of(receive)


def fill(object_list: list[Any], arrived: list[Any]) -> None:
    for at, each in enumerate(arrived):
        object_list[at] = each
