"""Runs the ranks in turn until none can go on. A rank that blocks is later run again from its start."""

from collections.abc import Callable
from typing import Any

from .. import recording
from ..errors import Stop
from ..recording import MOST_EVENTS, Recording
from . import choices, transport
from .failures import stop_for
from .haste import was_harmless
from .state import Haste, Rank, Run, TooHasty, World, now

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
    while not Stop.first and not world.is_spoiled:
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


def _attempt(request: dict[str, Any], body: Body, haste: Haste) -> tuple[World, bool]:
    """Also says whether the attempt stands."""
    Stop.first = None
    numbers = range(request["ranks"])
    world = World(
        dict(request), [Rank(number) for number in numbers], haste, dict.fromkeys(reversed(numbers))
    )
    try:
        _run_all(world, body)
    except TooHasty:
        return world, False
    return world, not world.hastiest or (not Stop.first and was_harmless(world))


def run_world(request: dict[str, Any], body: Body, haste: Haste) -> World:
    """If that fails, `Stop.first` says why, and `now.run` is the run at fault."""
    while True:
        world, stands = _attempt(request, body, haste)
        if stands:
            return world
        world.release()
        haste = Haste(world.hastiest - 1)
