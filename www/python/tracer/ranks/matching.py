"""Pairs messages with receives by MPI's rules: same context, source and tag, and no overtaking."""

from .state import ANY, Choice, Haste, Message, Rank, Receive, World


def fits(receive: Receive, message: Message) -> bool:
    return (
        receive.context == message.context
        and receive.tag in (message.tag, ANY)
        and receive.source in (message.source, ANY)
    )


def candidates(rank: Rank, receive: Receive) -> list[Message]:
    """The first message from each sender that `receive` could take."""
    queues = rank.inbox.values() if receive.source == ANY else (rank.inbox.get(receive.source, []),)
    found = []
    for queue in queues:
        for message in queue:
            if fits(receive, message):
                found.append(message)
                break
    return found


def wake(world: World, rank: Rank) -> None:
    rank.awaited = None
    world.woken[rank.number] = None


def pair(world: World, rank: Rank, receive: Receive, message: Message) -> None:
    receive.message = message
    message.receive = receive
    if rank.awaited is receive:
        wake(world, rank)


def add_message(world: World, message: Message) -> None:
    rank = world.ranks[message.to]
    if message.to in world.unstarted:
        # Following the message lets each first run get further than the one before.
        world.unstarted[message.to] = world.unstarted.pop(message.to)
    if isinstance(choice := rank.awaited, Choice):
        rank.polls = 0
        if choice.is_single and choice.stuck_in and fits(choice.stuck_in, message):
            wake(world, rank)
    if rank.only_senders:
        senders = (rank.only_senders.get((message.context, tag)) for tag in (message.tag, ANY))
        world.is_spoiled |= any(sender not in (None, message.source) for sender in senders)
    for receive in rank.unmatched:
        if fits(receive, message):
            if receive.source == ANY or any(fits(receive, m) for m in rank.inbox.get(message.source, ())):
                break
            rank.unmatched.remove(receive)
            pair(world, rank, receive, message)
            return
    rank.inbox.setdefault(message.source, []).append(message)
    if rank.unmatched:
        _hurry(world, rank)


def add_receive(world: World, rank: Rank, receive: Receive) -> None:
    if not _take(world, rank, receive, rank.unmatched):
        rank.unmatched.append(receive)
        if receive.source == ANY:
            _hurry(world, rank)


def first_open(rank: Rank) -> tuple[Receive, list[Message]] | None:
    """The rank's first receive from any source that has candidates."""
    for receive in rank.unmatched:
        if receive.source == ANY and (found := candidates(rank, receive)):
            return receive, found
    return None


def _hurry(world: World, rank: Rank) -> None:
    """In haste, a lone candidate is taken to be the only one that there will ever be."""
    while world.haste >= Haste.SOURCES and (found := first_open(rank)) and len(found[1]) == 1:
        receive, (message,) = found
        rank.only_senders[receive.context, receive.tag] = message.source
        world.hastiest = max(world.hastiest, Haste.SOURCES)
        resolve(world, rank, receive, message)


def _take(world: World, rank: Rank, receive: Receive, earlier: list[Receive]) -> bool:
    """Matches a receive from one source, unless an earlier one that is still open might take its message."""
    queue = rank.inbox.get(receive.source, [])
    for message in queue:
        if fits(receive, message):
            if earlier and any(fits(other, message) for other in earlier):
                return False
            queue.remove(message)
            pair(world, rank, receive, message)
            return True
    return False


def resolve(world: World, rank: Rank, receive: Receive, message: Message) -> None:
    """Gives a receive from any source its message, and matches the receives that it held up."""
    rank.inbox[message.source].remove(message)
    rank.unmatched.remove(receive)
    pair(world, rank, receive, message)
    still: list[Receive] = []
    for later in rank.unmatched:
        if not _take(world, rank, later, still):
            still.append(later)
    rank.unmatched = still
