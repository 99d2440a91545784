"""How far the ranks would have come if barriers and unbuffered sends had held them up."""

from collections import defaultdict

from .state import Meeting, Message, Receive, Run, World


class Progress:
    """Follows each rank from one wait to the next."""

    def __init__(self, world: World, waiting_modes: tuple[str, ...]) -> None:
        self.world = world
        self.waiting_modes = waiting_modes
        self.passed = [0] * len(world.ranks)
        self.arrived: defaultdict[Meeting, set[int]] = defaultdict(set)

    def advance(self) -> None:
        runs = [rank.run for rank in self.world.ranks if rank.run]
        while sum(map(self._advance, runs)):
            runs.reverse()

    def is_at_end(self) -> bool:
        return all(rank.run and self.passed[rank.number] == len(rank.run.waits) for rank in self.world.ranks)

    def has_started(self, message: Message) -> bool:
        return message.number is None or message.after <= self.passed[message.source]

    def _advance(self, run: Run) -> bool:
        me, passed = run.rank.number, self.passed
        first = passed[me]
        for at in range(first, len(run.waits)):
            wait = run.waits[at]
            if isinstance(wait, Receive):
                if not (wait.message and self.has_started(wait.message)):
                    break
            elif isinstance(wait, Message):
                if wait.mode in self.waiting_modes and not (
                    wait.receive and wait.receive.after <= passed[wait.to]
                ):
                    break
            else:
                self.arrived[wait].add(me)
                if len(self.arrived[wait]) < len(wait.members):
                    break
            passed[me] = at + 1
        return passed[me] > first
