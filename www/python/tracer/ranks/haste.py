"""A first try at a trace, in which no rank waits for what can be guessed. Most programs then need no replay.

A rank runs through a barrier, takes the first sender to a receive from any source for the only one, and takes
a message that is not yet sent for a buffer's worth of plain data.
If any of that proves wrong, the try is thrown away, so haste never changes a trace.
"""

from typing import Any

from ..arrays.dtypes import data_dtype
from ..arrays.symbols import Symbol
from .progress import Progress
from .state import ANY, Haste, Receive, Run, World

# A rank that needs more guesses than this for each rank may be in a loop that only a message would end.
GUESSES_FOR_EACH_RANK = 16


class UnknownText:
    """How a guessed value prints."""

    def __init__(self, world: World) -> None:
        self.world = world

    def __str__(self) -> str:
        self.world.is_spoiled = True
        return "?"


def guess(run: Run, receive: Receive, length: int, dtype: Any) -> list[Symbol] | None:
    """Ends `receive` with the elements that it will probably get, or does nothing."""
    world = run.world
    if world.haste is not Haste.MESSAGES or receive.number is None or receive.source == ANY:
        return None
    if dtype is not data_dtype() or receive.number >= GUESSES_FOR_EACH_RANK * len(world.ranks):
        return None
    world.hastiest = Haste.MESSAGES
    receive.guessed_length = length
    run.recording.add({"received": receive.number})
    run.waits.append(receive)
    first, text = run.recording.new_values(length), (UnknownText(world),)
    return [Symbol(number, text, dtype) for number in range(first, first + length)]


def _was_right(receive: Receive) -> bool:
    message = receive.message
    items = getattr(message.payload, "items", None) if message and not message.is_loading else None
    if items is None or items.dtype is not data_dtype() or len(items.cells) != receive.guessed_length:
        return False
    return all(type(cell) is Symbol and cell.scale == 1 and cell.taint is None for cell in items.cells)


def is_ahead(world: World) -> bool:
    """Whether a rank may have done what it could not have done yet, so that no choice can be made."""
    return world.hastiest > Haste.BARRIERS or any(
        len(meeting.brought) < len(meeting.members) and (rank.output is None or at < len(rank.run.events))
        for rank in (world.ranks if world.hastiest else ())
        if rank.run
        for meeting, at in rank.run.skipped
    )


def was_harmless(world: World) -> bool:
    """Whether the ranks would have done the same if they had waited."""
    if world.is_spoiled or any(rank.output is None for rank in world.ranks):
        return False
    guessed = (r for rank in world.ranks for r in rank.receives if r.guessed_length is not None)
    if not all(map(_was_right, guessed)):
        return False
    progress = Progress(world, ())
    progress.advance()
    return progress.is_at_end()
