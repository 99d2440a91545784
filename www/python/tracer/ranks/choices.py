"""Settles what timing would settle: a receive from any source, the first of several requests, a poll.

It is asked only when no rank can go on, so that each choice is as wide as it can be.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from . import matching
from .haste import is_ahead
from .progress import Progress
from .state import Choice, Message, Rank, Receive, TooHasty, World

EARLIEST, LATEST = 0, 1

Option = tuple[int, Message | None]


class Offer(NamedTuple):
    rank: Rank
    question: Receive | Choice
    options: list[Option]


def _time(option: Option) -> tuple[int, int, int]:
    message = option[1]
    return (message.time, message.number or 0, message.source) if message else (0, 0, option[0])


def can_have_come(world: World, options: list[Option]) -> list[Option]:
    """Leaves out the messages whose senders would still be stuck in an earlier send."""
    is_unbuffered = world.request["isUnbuffered"]
    if not options or not (is_unbuffered or world.has_synchronous):
        return options
    if world.progress is None:
        world.progress = Progress(world, ("synchronous", "standard") if is_unbuffered else ("synchronous",))
    has_started = world.progress.has_started
    if any(message and not has_started(message) for _, message in options):
        world.progress.advance()
    return [(answer, message) for answer, message in options if message is None or has_started(message)]


def _offers(ranks: Sequence[Rank]) -> Iterator[Offer]:
    for rank in ranks:
        if found := matching.first_open(rank):
            yield Offer(rank, found[0], [(message.source, message) for message in found[1]])
        if isinstance(rank.awaited, Choice) and (options := rank.awaited.options()):
            yield Offer(rank, rank.awaited, options)


def _pick(world: World, options: list[Option]) -> Option:
    if len(options) == 1:
        return options[0]
    world.had_choice = True
    order = world.request["order"]
    if order in (EARLIEST, LATEST):
        return (min if order == EARLIEST else max)(options, key=_time)
    if world.dice is None:
        world.dice = Random(world.request["seed"] << 32 | order)
    return sorted(options, key=_time)[world.dice.randrange(len(options))]


def _accept(world: World, offer: Offer) -> None:
    if is_ahead(world):
        raise TooHasty
    answer, message = _pick(world, offer.options)
    if isinstance(offer.question, Choice):
        offer.question.answer = answer
        matching.wake(world, offer.rank)
    elif message:
        matching.resolve(world, offer.rank, offer.question, message)


def _earliest(world: World, running: Rank | None) -> Offer | None:
    """The offer with the earliest message, since no other choice can lead to an earlier one."""
    best, best_time = None, 0
    # The running rank comes first and wins ties, because it can go on without a replay.
    for offer in _offers([running, *world.ranks] if running else world.ranks):
        if options := can_have_come(world, offer.options):
            time = min(map(_time, options))[0]
            if best is None or time < best_time:
                best, best_time = Offer(offer.rank, offer.question, options), time
            if time <= 1:
                break
    return best


def _give_up_a_poll(world: World, running: Rank | None) -> bool:
    polling = [
        (rank, rank.awaited, answer)
        for rank in world.ranks
        if isinstance(rank.awaited, Choice) and (answer := rank.awaited.fallback(rank.polls)) is not None
    ]
    if not polling:
        return False
    if is_ahead(world):
        raise TooHasty
    # The ranks take turns, and the turns grow, so that a long wait costs few replays.
    turns = [rank.polls // 4 - 1 if rank is running else rank.polls for rank, _, _ in polling]
    rank, choice, answer = polling[turns.index(min(turns))]
    rank.polls += 1
    choice.answer = answer
    matching.wake(world, rank)
    return True


def settle_one(world: World, running: Rank | None = None) -> bool:
    """Makes one choice, and says whether there was any to make."""
    offer = _earliest(world, running)
    if offer is None:
        if _give_up_a_poll(world, running):
            return True
        # Unbuffered sends have deadlocked. The trace goes on as if they had not, and the core finds that.
        offer = next(_offers(world.ranks), None)
    if offer:
        _accept(world, offer)
    return offer is not None
