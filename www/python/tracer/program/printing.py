"""Catches what the ranks print."""

import io

from ..ranks.state import World, now
from ..words import well_formed

MOST_LINES = 200
LONGEST_LINE = 500


class Capture(io.TextIOBase):
    """Stands for `sys.stdout` and `sys.stderr`."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        run = now.run
        if text and not run.is_over and len(run.printed) <= MOST_LINES + 1:
            first, *rest = text.split("\n", MOST_LINES + 1)
            run.printed[-1] = (run.printed[-1] + first)[: LONGEST_LINE + 1]
            run.printed += [line[: LONGEST_LINE + 1] for line in rest]
        return len(text)

    def writable(self) -> bool:
        return True

    def reconfigure(self, **_: object) -> None:
        """Programs call this to turn buffering off, and there is none."""

    def close(self) -> None:
        """Every run uses this one, so it stays open."""


def printed(world: World) -> list[str]:
    lines = []
    for rank in world.ranks:
        *whole, last = rank.run.printed if rank.run else [""]
        for line in [*whole, last] if last else whole:
            shown = line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"
            lines.append(f"rank {rank.number}: {well_formed(shown)}")
        if len(lines) > MOST_LINES:
            return [*lines[:MOST_LINES], f"… (only the first {MOST_LINES} lines are shown)"]
    return lines
