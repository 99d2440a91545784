"""Writes down a world that has run as far as it can."""

from itertools import accumulate
from typing import Any

from ..errors import Stop, not_covered
from ..recording import Event
from ..words import Msg, msg
from .failures import at_top_level
from .state import ANY, Choice, Message, Rank, Receive, Run, World, now

Warnings = dict[tuple[int, str], Msg]


def _stuck_in(rank: Rank) -> Receive | None:
    awaited = rank.awaited
    if isinstance(awaited, Choice):
        return awaited.stuck_in
    return awaited if isinstance(awaited, Receive) else None


def _sender(world: World, rank: Rank, receive: Receive) -> int:
    if receive.message:
        return receive.message.source
    if receive.source != ANY:
        return receive.source
    others = [peer for peer in receive.peers if peer != rank.number] or [rank.number]
    return next((peer for peer in others if world.ranks[peer].output is None), others[0])


def _events(world: World, run: Run) -> list[Event]:
    rank, events = run.rank, run.events
    stuck = _stuck_in(rank)
    if stuck and isinstance(rank.awaited, Choice):
        if stuck.number is None:
            stuck.number = len(run.numbered_receives)
            run.numbered_receives.append(stuck)
            run.posts.append([None, None, stuck.line])
            events.append({"post": run.posts[-1]})
        events.append({"received": stuck.number})
    for receive, detail in zip(run.numbered_receives, run.posts, strict=True):
        detail[0] = _sender(world, rank, receive)
        detail[1] = receive.message.number if receive.message else None
    is_own = [detail[0] == rank.number for detail in run.posts]
    return _without_own(events, is_own, rank.number) if any(is_own) else events


def _without_own(events: list[Event], is_own: list[bool], rank: int) -> list[Event]:
    """A receive from any source that took the rank's own message has no events, which renumbers the rest."""
    dropped = list(accumulate(is_own))
    written: list[Event] = []
    for event in events:
        if (receive := event.get("received")) is not None:
            if not is_own[receive]:
                written.append({"received": receive - dropped[receive]})
        elif "post" not in event or event["post"][0] != rank:
            written.append(event)
    return written


def _check_waiting(world: World, run: Run) -> None:
    """Stops at a wait that no schedule can show."""
    rank = run.rank
    stuck = _stuck_in(rank)
    at = run.blocked_at
    if run.is_loading:
        raise Stop("exception", at_top_level(msg("the program waits for ever")), at)
    if run.hurried:
        stop = not_covered(run.hurried)
        stop.line = at
        raise stop
    if stuck and _sender(world, rank, stuck) == rank.number:
        raise Stop("exception", msg("the rank waits for a message from itself, which it has not sent"), at)


def _near_miss(receive: Receive, message: Message) -> Msg | None:
    if isinstance(message.tag, tuple) and isinstance(receive.tag, tuple):
        return msg(
            "this {0} does not match the {1} of rank {2} on line {3}; all the ranks must call "
            "the same collectives in the same order, with the same root and communicator",
            receive.tag[1],
            message.tag[1],
            message.source,
            message.line,
        )
    if isinstance(message.tag, tuple):
        return msg(
            "rank {0} is in {1} on line {2}, whose messages this receive cannot take",
            message.source,
            message.tag[1],
            message.line,
        )
    if isinstance(receive.tag, tuple):
        return None
    if message.context != receive.context:
        return msg(
            "rank {0} sent a message on line {1}, but on another communicator than this receive's",
            message.source,
            message.line,
        )
    return msg(
        "this receive waits for tag {0}, but the message that rank {1} sent on line {2} has tag {3}",
        receive.tag,
        message.source,
        message.line,
        message.tag,
    )


def _explain_wait(world: World, rank: Rank, warnings: Warnings) -> None:
    receive = _stuck_in(rank)
    if receive:
        for source in receive.peers if receive.source == ANY else (receive.source,):
            for message in rank.inbox.get(source, [])[:1]:
                if why := _near_miss(receive, message):
                    warnings.setdefault((receive.line, why["msgid"]), why)


def _warnings(world: World, runs: list[Run]) -> list[dict[str, Any]]:
    warnings: Warnings = {}
    for run in runs:
        for key, why in run.warnings.items():
            warnings.setdefault(key, why)
        if run.rank.output is None:
            _explain_wait(world, run.rank, warnings)
            continue
        for message in run.unwaited:
            if message.mode != "buffered":
                why = msg("nothing waits for this send, so a real library may not finish it")
                warnings.setdefault((message.line, why["msgid"]), why)
    return [{"line": at or None, "why": warnings[at, template]} for at, template in sorted(warnings)]


def written(world: World) -> dict[str, Any]:
    runs = [rank.run for rank in world.ranks if rank.run]
    # A rank that is stuck in the top level explains why the others wait.
    for run in sorted(runs, key=lambda run: not run.is_loading):
        if run.rank.output is None:
            now.run = run
            _check_waiting(world, run)
    calls: dict[tuple[str, int], bool] = {}
    for run in runs:
        for key, is_whole_task in run.collectives.items():
            calls[key] = is_whole_task or calls.get(key, False)
    return {
        "warnings": _warnings(world, runs),
        "collectives": [
            {"name": name, "line": at, "isWholeTask": calls[name, at]}
            for name, at in sorted(calls, key=lambda key: key[1])
        ],
        "ranks": [{"events": _events(world, run), "output": run.rank.output} for run in runs],
    }
