"""Runs the ranks in turn until none can go on. A rank that blocks is later run again from its start."""

from collections.abc import Callable
from typing import Any

from . import choices, recording, transport
from .errors import Stop
from .failures import stop_for
from .progress import Progress
from .recording import MOST_EVENTS, Recording
from .state import NeedsBarriers, Rank, Run, World, now

# Runs the program as one rank, and gives its output.
Body = Callable[[Run], list[int | None]]


def _run(world: World, rank: Rank, body: Body) -> None:
    if rank.run:
        world.events -= len(rank.run.events)
    kept = Recording(rank.number, room=MOST_EVENTS - world.events, request=world.request)
    run = now.run = rank.run = Run(world, rank, kept)
    recording.start(kept)
    try:
        output = body(run)
        if not run.is_over:
            rank.output = output
    except BaseException as error:
        # What a rank raises once it has blocked comes from its handlers, or is `Blocked` itself.
        if not run.is_over:
            stop_for(error)
    if run.is_over:
        Stop.first = None
    run.is_over = True
    world.events += len(run.events)
    is_behind = (run.sends, run.receives, run.choices) != (
        len(rank.sends),
        len(rank.receives),
        len(rank.choices),
    )
    if is_behind and not Stop.first:
        transport.diverged()


def _run_all(world: World, body: Body) -> None:
    while not Stop.first:
        if world.unstarted:
            number = world.unstarted.popitem()[0]
        elif world.woken:
            # The one that has waited longest has most to catch up on.
            number = next(iter(world.woken))
            del world.woken[number]
        elif choices.settle_one(world):
            continue
        else:
            return
        _run(world, world.ranks[number], body)


def _barriers_hold(world: World) -> bool:
    """Whether the ranks would have done the same if they had waited at each barrier."""
    if Stop.first or any(rank.output is None for rank in world.ranks):
        return False
    progress = Progress(world, ())
    progress.advance()
    return progress.is_at_end()


def _new_world(request: dict[str, Any], skips_barriers: bool) -> World:
    Stop.first = None
    numbers = range(request["ranks"])
    return World(
        request, [Rank(number) for number in numbers], skips_barriers, dict.fromkeys(reversed(numbers))
    )


def run_world(request: dict[str, Any], body: Body) -> World:
    """If that fails, `Stop.first` says why, and `now.run` is the run at fault."""
    world = _new_world(request, skips_barriers=True)
    try:
        _run_all(world, body)
        if not world.has_skipped or _barriers_hold(world):
            return world
    except NeedsBarriers:
        pass
    world = _new_world(request, skips_barriers=False)
    _run_all(world, body)
    return world
