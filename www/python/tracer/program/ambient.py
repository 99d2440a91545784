"""What a process finds around it: clocks, random numbers, its environment and logging.

Each run of a rank finds them the same, or it could not be replayed.
"""

import array
import logging
import random
import sys
from collections.abc import Callable
from typing import Any

from ..arrays.builtin_faces import Record
from ..ranks.state import now
from ..stand_ins import StandInType
from ..uncovered import Uncovered

SECONDS_PER_READING = 1e-4
EPOCH = 1_700_000_000


def clock() -> float:
    now.run.seconds += SECONDS_PER_READING
    return now.run.seconds


def _sleep(seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    now.run.seconds += float(seconds)


def next_seed() -> int:
    """Differs between ranks, as entropy would, and between calls."""
    run = now.run
    count: int = run.kept.setdefault("seeds", 0)
    run.kept["seeds"] += 1
    return hash((run.world.request["seed"], run.rank.number, count)) % 2**32


class Random(random.Random):
    def seed(self, a: Any = None, version: int = 2) -> None:
        super().seed(next_seed() if a is None else a, version)


def _time() -> dict[str, Any]:
    clocks = dict.fromkeys(("perf_counter", "monotonic", "process_time", "thread_time"), clock)
    clocks["time"] = lambda: EPOCH + clock()
    in_nanoseconds = {f"{name}_ns": lambda read=read: int(read() * 1e9) for name, read in clocks.items()}
    return {**clocks, **in_nanoseconds, "sleep": _sleep}


def _random() -> dict[str, Any]:
    random.seed(next_seed())
    return {
        "Random": Random,
        "SystemRandom": Random,
        "seed": lambda a=None: random.seed(next_seed() if a is None else a),
    }


def _os() -> dict[str, Any]:
    rank, size = str(now.run.rank.number), str(len(now.run.world.ranks))
    environ = dict.fromkeys(("RANK", "LOCAL_RANK", "OMPI_COMM_WORLD_RANK"), rank)
    environ |= dict.fromkeys(("WORLD_SIZE", "LOCAL_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE"), size)
    environ |= {"MASTER_ADDR": "localhost", "MASTER_PORT": "29500"}
    return {"environ": environ, "getenv": environ.get, "getpid": lambda: 1000 + int(rank), "_exit": sys.exit}


def _logging() -> dict[str, Any]:
    logging.root.handlers.clear()
    logging.root.manager.loggerDict.clear()
    logging.root.setLevel(logging.WARNING)
    logging.disable(logging.NOTSET)
    logging.setLogRecordFactory(Record)
    # There are no files to keep a log in, so it is printed.
    return {"FileHandler": lambda *_, **__: logging.StreamHandler(), "basicConfig": _basic_config}


def _basic_config(filename: object = None, filemode: object = None, **options: Any) -> None:
    logging.basicConfig(**options)


class _ArrayType(StandInType):
    """`array.array`, in which C's `long` has 64 bits."""

    def __call__(cls, typecode: str, *initializer: Any) -> Any:
        return array.array({"l": "q", "L": "Q"}.get(typecode, typecode), *initializer)


_CLOCKS = _time()

# What a run sees in place of some of a standard module's attributes, made when it first imports that.
OVERRIDES: dict[str, Callable[[], dict[str, Any]]] = {
    "array": lambda: {"array": _ArrayType("array", (), {"real": array.array})},
    "time": lambda: _CLOCKS,
    "timeit": lambda: {"default_timer": clock},
    "random": _random,
    "os": _os,
    "logging": _logging,
    "threading": lambda: {name: Uncovered(f"threading.{name}") for name in ("Thread", "Timer")},
}
