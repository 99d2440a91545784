"""A communicator's point-to-point calls. None calls another, since a program's subclass may override any."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

from ..errors import Stop
from ..ranks import pickling, transport
from ..ranks.buffers import Buffer, Filling, Sending, empty_buffer, receive_into
from ..ranks.pending import Pending, probe
from ..ranks.state import Mode, Receive
from ..ranks.teams import Team
from ..words import msg
from .basics import ANY_SOURCE, ANY_TAG, LARGEST_TAG, PROC_NULL, MpiError, error, integer
from .requests import Prequest, Request, Status, request_for, tell
from .specs import whole

# The room that `irecv` makes for a pickle, unless it is given a buffer or a size.
IRECV_BYTES = 2**15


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
    """The rank in the world, or `ANY_SOURCE` or `PROC_NULL`, and the tag."""
    if type(seat) is not int or type(tag) is not int:
        seat, tag = integer(seat), integer(tag)
    peers = team.remote or team.members
    if not 0 <= tag <= LARGEST_TAG and not (is_receive and tag == ANY_TAG):
        raise error("ERR_TAG", f"it is {tag}")
    if 0 <= seat < len(peers):
        return peers[seat], tag
    if seat == PROC_NULL or (is_receive and seat == ANY_SOURCE):
        return seat, tag
    raise error("ERR_RANK", f"it is {seat}, and the ranks are 0 to {len(peers) - 1}")


def _send_buffer(comm: Handle, buf: Any, dest: Any, tag: Any, mode: Mode) -> Pending:
    team = team_in(comm)
    to, tag = _peer(team, dest, tag, False)
    return Pending() if to == PROC_NULL else Sending(whole(buf, False), to, team.context, tag, mode)


def _send_object(comm: Handle, obj: Any, dest: Any, tag: Any, mode: Mode) -> Pending:
    team = team_in(comm)
    to, tag = _peer(team, dest, tag, False)
    if to == PROC_NULL:
        return Pending()
    return Pending(transport.start_send(to, team.context, tag, pickling.pack(obj), mode))


def _post(comm: Handle, source: Any, tag: Any) -> Receive | None:
    team = team_in(comm)
    source, tag = _peer(team, source, tag, True)
    return (
        None
        if source == PROC_NULL
        else transport.post(source, team.context, tag, team.remote or team.members)
    )


def _target(buf: Any, source: Any) -> Buffer:
    return empty_buffer() if source == PROC_NULL else whole(buf, True)


def _receive_buffer(comm: Handle, buf: Any, source: Any, tag: Any, status: Status | None) -> None:
    buffer, receive = _target(buf, source), _post(comm, source, tag)
    if receive:
        receive_into(buffer, receive, truncated)
    if status is not None:
        tell(status, receive)


def _start_filling(comm: Handle, buf: Any, source: Any, tag: Any) -> Pending:
    buffer, receive = _target(buf, source), _post(comm, source, tag)
    return Filling(buffer, receive, truncated) if receive else Pending()


def _receive_object(comm: Handle, source: Any, tag: Any, status: Status | None) -> Any:
    receive = _post(comm, source, tag)
    arrived = pickling.received(receive) if receive else None
    if status is not None:
        tell(status, receive)
    return arrived


class Unpickling(Pending):
    __slots__ = ("room",)
    record: Receive | None

    def __init__(self, record: Receive | None, buf: Any) -> None:
        super().__init__(record)
        is_size = isinstance(buf, Integral)
        self.room = IRECV_BYTES if buf is None else integer(buf) if is_size else whole(buf, True).nbytes

    def conclude(self) -> Any:
        if self.record is None:
            return None
        arrived = pickling.received(self.record)
        if (nbytes := transport.message_for(self.record).payload.nbytes) > self.room:
            raise truncated(nbytes, self.room)
        return arrived


def _probe(comm: Handle, source: Any, tag: Any, status: Status | None, is_poll: bool) -> bool:
    team = team_in(comm)
    source, tag = _peer(team, source, tag, True)
    found = None if source == PROC_NULL else probe(source, team.context, tag, team.peers, is_poll)
    if found and status is not None:
        tell(status, found)
    return source == PROC_NULL or found is not None


def _buffer_sends(mode: Mode) -> tuple[Callable[..., None], Callable[..., Request], Callable[..., Prequest]]:
    def Send(self: Handle, buf: Any, dest: int, tag: int = 0) -> None:
        _send_buffer(self, buf, dest, tag, mode).conclude()

    def Isend(self: Handle, buf: Any, dest: int, tag: int = 0) -> Request:
        return request_for(_send_buffer(self, buf, dest, tag, mode))

    def Send_init(self: Handle, buf: Any, dest: int, tag: int = 0) -> Prequest:
        return Prequest(lambda: _send_buffer(self, buf, dest, tag, mode))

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
        _receive_buffer(self, buf, source, tag, status)

    def Irecv(self, buf: Any, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Request:
        return request_for(_start_filling(self, buf, source, tag))

    def Recv_init(self, buf: Any, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Prequest:
        return Prequest(lambda: _start_filling(self, buf, source, tag))

    def recv(
        self, buf: Any = None, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None
    ) -> Any:
        return _receive_object(self, source, tag, status)

    def irecv(self, buf: Any = None, source: int = ANY_SOURCE, tag: int = ANY_TAG) -> Request:
        return request_for(Unpickling(_post(self, source, tag), buf))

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
        sending = _send_buffer(self, sendbuf, dest, sendtag, "standard")
        _receive_buffer(self, recvbuf, source, recvtag, status)
        if (
            isinstance(sending, Sending)
            and sending.is_rewritten
            and sending.record.to != sending.record.source
        ):
            why = msg(
                "this Sendrecv receives into the buffer that it sends, so it may send what has just arrived: "
                "use another buffer, or Sendrecv_replace"
            )
            raise Stop("exception", why)
        Pending.conclude(sending)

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
        _receive_buffer(self, buf, source, recvtag, status)
        # Here the buffer is meant to change.
        Pending.conclude(sending)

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
        arrived = _receive_object(self, source, recvtag, status)
        sending.conclude()
        return arrived

    def Probe(self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None) -> bool:
        return _probe(self, source, tag, status, is_poll=False)

    def Iprobe(self, source: int = ANY_SOURCE, tag: int = ANY_TAG, status: Status | None = None) -> bool:
        return _probe(self, source, tag, status, is_poll=True)

    probe = Probe
    iprobe = Iprobe
