"""Sends, receives and barriers between the ranks of the whole world, for the rank that is running.

A call that an earlier run of the rank has made finds its record, and is only checked against it.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NoReturn

from .. import recording
from ..errors import Stop, line
from ..words import msg
from . import choices, matching
from .haste import is_ahead
from .state import Blocked, Choice, Haste, Meeting, Message, Mode, Payload, Receive, Run, TooHasty, now


def running() -> Run:
    run = now.run
    if run.is_over or Stop.first:
        raise Blocked
    return run


def diverged() -> Stop:
    return Stop(
        "not-covered",
        msg(
            "the program does something else each time that it runs, and the playground "
            "runs each rank several times; seed its random numbers"
        ),
    )


def _block(run: Run) -> NoReturn:
    run.is_over = True
    run.blocked_at = line()
    recording.start(recording.Recording(request=run.world.request))
    raise Blocked


def stall(run: Run, awaited: Receive | Meeting | Choice) -> None:
    """Returns if `awaited` can be settled without another rank's running. Unwinds this rank otherwise."""
    world, rank = run.world, run.rank
    rank.awaited = awaited
    try:
        while rank.awaited is not None:
            if world.unstarted or world.woken or not choices.settle_one(world, rank):
                _block(run)
    except TooHasty:
        # The scheduler meets the same choice, where no handler of the program's is in the way.
        _block(run)
    del world.woken[rank.number]


def start_send(to: int, context: Hashable, tag: Hashable, payload: Payload, mode: Mode) -> Message:
    run = running()
    rank, at = run.rank, line()
    has_event = not run.is_loading and to != rank.number
    if run.sends < len(rank.sends):
        message = rank.sends[run.sends]
        if (message.to, message.tag, message.line, message.payload.values) != (to, tag, at, payload.values):
            raise diverged()
    else:
        number = run.numbered_sends if has_event else None
        time, after = run.time + 1, len(run.waits)
        message = Message(
            rank.number,
            to,
            context,
            tag,
            payload,
            mode,
            at,
            number,
            time,
            run.is_loading,
            after,
            run.barriers,
        )
        rank.sends.append(message)
        rank.polls = 0
        if mode == "synchronous":
            run.world.has_synchronous = True
        matching.add_message(run.world, message)
    run.sends += 1
    if has_event:
        run.numbered_sends += 1
        run.recording.add({"send": [to, payload.values, payload.padding, payload.header, mode, at]})
        run.unwaited[message] = None
    else:
        _count(run)
    return message


def _count(run: Run) -> None:
    """Holds what has no event to the limit on events too."""
    run.recording.room -= 1
    if run.recording.room < 0:
        run.recording.add({})


def finish_send(message: Message) -> None:
    run = running()
    if message in run.unwaited:
        del run.unwaited[message]
        run.recording.add({"sent": message.number})
        run.waits.append(message)


def post(source: int, context: Hashable, tag: Hashable, peers: Sequence[int]) -> Receive:
    run = running()
    rank, at = run.rank, line()
    has_event = not run.is_loading and source != rank.number
    if run.receives < len(rank.receives):
        receive = rank.receives[run.receives]
        if receive.source != source or receive.tag != tag or receive.line != at:
            raise diverged()
    else:
        number = len(run.numbered_receives) if has_event else None
        receive = Receive(source, context, tag, peers, at, number, run.is_loading, len(run.waits))
        rank.receives.append(receive)
        rank.polls = 0
        matching.add_receive(run.world, rank, receive)
    run.receives += 1
    if has_event:
        run.numbered_receives.append(receive)
        # Its sender and message are filled in when the trace ends.
        run.posts.append(detail := [source, None, at])
        run.recording.add({"post": detail})
    else:
        _count(run)
    return receive


def message_for(receive: Receive) -> Message:
    while receive.message is None:
        stall(running(), receive)
    return receive.message


def finish_receive(receive: Receive) -> tuple[Message, int | None]:
    """Waits for the message. Also gives the number of its first value, or None if they keep their numbers."""
    run = running()
    if receive.number is not None:
        run.recording.add({"received": receive.number})
        run.waits.append(receive)
    message = receive.message or message_for(receive)
    if message.is_loading != run.is_loading or receive.is_loading != run.is_loading:
        raise Stop(
            "not-covered",
            msg("this receive and its send are not both in allreduce: one is at the module's top level"),
        )
    if message.time > run.time:
        run.time = message.time
    if message.number is None:
        return message, None
    return message, run.recording.new_values(len(message.payload.values))


def choose(choice: Choice) -> int:
    """The answer that this rank got here before, or a new one."""
    run = running()
    rank = run.rank
    if run.choices == len(rank.choices):
        rank.choices.append(choice)
    choice = rank.choices[run.choices]
    run.choices += 1
    if choice.answer is None and choice.is_single and not is_ahead(run.world):
        options = choices.can_have_come(run.world, choice.options())
        choice.answer = options[0][0] if options else None
    while choice.answer is None:
        stall(run, choice)
    _count(run)
    return choice.answer


def meet(key: Hashable, members: Sequence[int], brought: object = None) -> dict[int, Any]:
    """A barrier among `members`. Gives what each has brought, unless that is None."""
    run = running()
    world, me = run.world, run.rank.number
    meeting = world.meetings.get(key)
    if meeting is None:
        meeting = world.meetings[key] = Meeting(len(world.meetings), members)
    if run.is_loading or len(members) == 1:
        _count(run)
    else:
        run.recording.add({"barrier": [meeting.number, meeting.members, line()]})
        run.waits.append(meeting)
    run.barriers += 1
    if me not in meeting.brought:
        meeting.brought[me] = brought
        run.rank.polls = 0
        if len(meeting.brought) == len(members):
            for member in members:
                if world.ranks[member].awaited is meeting:
                    matching.wake(world, world.ranks[member])
    if len(meeting.brought) < len(members):
        if brought is None and world.haste and not run.is_loading:
            world.hastiest = max(world.hastiest, Haste.BARRIERS)
            run.skipped.append((meeting, len(run.events)))
        else:
            stall(run, meeting)
    return meeting.brought
