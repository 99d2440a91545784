"""Writes down a world that has run as far as it can."""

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
            events.append({"post": stuck})
        events.append({"received": stuck.number})
    # A receive from any source that took the rank's own message has no events, which renumbers the rest.
    numbers: list[int | None] = []
    posts = 0
    written: list[Event] = []
    for event in events:
        if "post" in event:
            receive = event["post"]
            sender = _sender(world, rank, receive)
            numbers.append(None if sender == rank.number else posts)
            if sender != rank.number:
                posts += 1
                written.append({"post": [sender, receive.message and receive.message.number, receive.line]})
        elif "received" not in event or posts == len(numbers):
            written.append(event)
        elif numbers[event["received"]] is not None:
            written.append({"received": numbers[event["received"]]})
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
