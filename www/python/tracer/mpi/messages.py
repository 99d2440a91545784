"""A communicator's point-to-point calls. None calls another, since a program's subclass may override any."""

from collections.abc import Callable
from typing import Any

from .. import pickling, transport
from ..buffers import Buffer, receive_into, send_from
from ..pending import Pending, finished, probe
from ..state import Message, Mode, Receive
from ..teams import Team
from .basics import ANY_SOURCE, ANY_TAG, LARGEST_TAG, PROC_NULL, MpiError, error, integer
from .requests import Envelope, Prequest, Request, Status, request_for, tell
from .specs import whole

FROM_NOBODY = ((PROC_NULL, ANY_TAG, 0), None)


class Handle:
    __slots__ = ("_mpi_team",)
    _mpi_team: Team | None


def team_in(comm: Handle) -> Team:
    if comm._mpi_team is None:
        raise error("ERR_COMM", "it is COMM_NULL, or has been freed")
    return comm._mpi_team


def truncated(message_bytes: int, room: int) -> MpiError:
    return error("ERR_TRUNCATE", f"{message_bytes} bytes arrive, and the buffer has room for {room}")


def _peer(team: Team, seat: Any, tag: Any, is_receive: bool) -> tuple[int, int]:
    """The rank in the world, or `ANY` or `PROC_NULL`, and the tag."""
    seat, tag, peers = integer(seat), integer(tag), team.remote or team.members
    if not 0 <= tag <= LARGEST_TAG and not (is_receive and tag == ANY_TAG):
        raise error("ERR_TAG", f"it is {tag}")
    if 0 <= seat < len(peers):
        return peers[seat], tag
    if seat == PROC_NULL or (is_receive and seat == ANY_SOURCE):
        return seat, tag
    raise error("ERR_RANK", f"it is {seat}, and the ranks are 0 to {len(peers) - 1}")


def _envelope(team: Team, message: Message) -> Envelope:
    assert isinstance(message.tag, int)
    return team.peers.index(message.source), message.tag, message.payload.nbytes


def _send_buffer(
    comm: Handle, buf: Any, dest: Any, tag: Any, mode: Mode, may_change: bool = False
) -> Pending:
    team = team_in(comm)
    to, tag = _peer(team, dest, tag, False)
    if to == PROC_NULL:
        return finished()
    return send_from(whole(buf, False), to, team.context, tag, mode, may_change)


def _send_object(comm: Handle, obj: Any, dest: Any, tag: Any, mode: Mode) -> Pending:
    team = team_in(comm)
    to, tag = _peer(team, dest, tag, False)
    if to == PROC_NULL:
        return finished()
    message = transport.start_send(to, team.context, tag, pickling.pack(obj), mode)
    return Pending(message, lambda: transport.finish_send(message))


def _fill(team: Team, receive: Receive, buffer: Buffer, is_at_once: bool) -> Pending:
    conclude = receive_into(buffer, receive, truncated, is_at_once)
    return Pending(receive, lambda: (_envelope(team, conclude()), None))


def _unpickle(team: Team, receive: Receive) -> Pending:
    def conclude() -> tuple[Envelope, Any]:
        message, first = transport.finish_receive(receive)
        return _envelope(team, message), pickling.unpack(message.payload, first)

    return Pending(receive, conclude)


def _receive_buffer(comm: Handle, buf: Any, source: Any, tag: Any, is_at_once: bool = False) -> Pending:
    team = team_in(comm)
    source, tag = _peer(team, source, tag, True)
    if source == PROC_NULL:
        return finished(FROM_NOBODY)
    buffer = whole(buf, True)
    return _fill(team, transport.post(source, team.context, tag, team.peers), buffer, is_at_once)


def _receive_object(comm: Handle, source: Any, tag: Any) -> Pending:
    team = team_in(comm)
    source, tag = _peer(team, source, tag, True)
    if source == PROC_NULL:
        return finished(FROM_NOBODY)
    return _unpickle(team, transport.post(source, team.context, tag, team.peers))


def _arrived(receiving: Pending, status: Status | None) -> Any:
    envelope, arrived = receiving.conclude()
    tell(status, envelope)
    return arrived


def _exchange(sending: Pending, receiving: Pending, status: Status | None) -> Any:
    arrived = _arrived(receiving, status)
    sending.conclude()
    return arrived


def _probe(comm: Handle, source: Any, tag: Any, status: Status | None, is_poll: bool) -> Envelope | None:
    team = team_in(comm)
    source, tag = _peer(team, source, tag, True)
    envelope = FROM_NOBODY[0]
    if source != PROC_NULL:
        message = probe(source, team.context, tag, team.peers, is_poll)
        if message is None:
            return None
        envelope = _envelope(team, message)
    tell(status, envelope)
    return envelope


def _buffer_sends(mode: Mode) -> tuple[Callable[..., None], Callable[..., Request], Callable[..., Prequest]]:
    def Send(self: Handle, buf: Any, dest: int, tag: int = 0) -> None:
        _send_buffer(self, buf, dest, tag, mode).conclude()

    def Isend(self: Handle, buf: Any, dest: int, tag: int = 0) -> Request:
        return request_for(_send_buffer(self, buf, dest, tag, mode, may_change=True))

    def Send_init(self: Handle, buf: Any, dest: int, tag: int = 0) -> Prequest:
        return Prequest(lambda: _send_buffer(self, buf, dest, tag, mode, may_change=True))

    return Send, Isend, Send_init


def _object_sends(mode: Mode) -> tuple[Callable[..., None], Callable[..., Request]]:
    def send(self: Handle, obj: Any, dest: int, tag: int = 0) -> None:
        _send_object(self, obj, dest, tag, mode).conclude()

    def isend(self: Handle, obj: Any, dest: int, tag: int = 0) -> Request:
        return request_for(_send_object(self, obj, dest, tag, mode))

    return send, isend


class Messages(Handle):
    __slots__ = ()

    Send, Isend, Send_init = Rsend, Irsend, Rsend_init = _buffer_sends("standard")
    Ssend, Issend, Ssend_init = _buffer_sends("synchronous")
    Bsend, Ibsend, Bsend_init = _buffer_sends("buffered")
    send, isend = _object_sends("standard")
    ssend, issend = _object_sends("synchronous")
    bsend, ibsend = _object_sends("buffered")

    def Recv(
        self, buf: Any, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> None:
        _arrived(_receive_buffer(self, buf, source, tag, is_at_once=True), status)

    def Irecv(self, buf: Any, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Request:
        return request_for(_receive_buffer(self, buf, source, tag))

    def Recv_init(self, buf: Any, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Prequest:
        return Prequest(lambda: _receive_buffer(self, buf, source, tag))

    def recv(
        self, buf: Any = None, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> Any:
        return _arrived(_receive_object(self, source, tag), status)

    def irecv(self, buf: Any = None, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Request:
        return request_for(_receive_object(self, source, tag))

    def Sendrecv(
        self,
        sendbuf: Any,
        dest: int,
        sendtag: int = 0,
        recvbuf: Any = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        status: Status | None = None,
    ) -> None:
        sending = _send_buffer(self, sendbuf, dest, sendtag, "standard", may_change=True)
        _exchange(sending, _receive_buffer(self, recvbuf, source, recvtag, is_at_once=True), status)

    def Sendrecv_replace(
        self,
        buf: Any,
        dest: int,
        sendtag: int = 0,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        status: Status | None = None,
    ) -> None:
        sending = _send_buffer(self, buf, dest, sendtag, "standard")
        _exchange(sending, _receive_buffer(self, buf, source, recvtag, is_at_once=True), status)

    def sendrecv(
        self,
        sendobj: Any,
        dest: int,
        sendtag: int = 0,
        recvbuf: Any = None,
        source: int = ANY_SOURCE,
        recvtag: int = ANY_TAG,
        status: Status | None = None,
    ) -> Any:
        sending = _send_object(self, sendobj, dest, sendtag, "standard")
        return _exchange(sending, _receive_object(self, source, recvtag), status)

    def Probe(self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None) -> bool:
        return _probe(self, source, tag, status, is_poll=False) is not None

    def Iprobe(self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None) -> bool:
        return _probe(self, source, tag, status, is_poll=True) is not None

    probe = Probe
    iprobe = Iprobe
