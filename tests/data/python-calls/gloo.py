"""What each of torch.distributed's calls does among 5 ranks."""
import contextlib

import torch
import torch.distributed as dist


@contextlib.contextmanager
def raises(kind, text=""):
    try:
        yield
    except kind as error:
        assert text in str(error), str(error)
    else:
        raise AssertionError(f"no {kind}")


def ints(*values):
    return torch.tensor(values)


def neighbours():
    me = dist.get_rank()
    return me, (me + 1) % 5, (me - 1) % 5


def check_messages(comm):
    me, right, left = neighbours()
    got = ints(0, -1)
    sends = [dist.isend(ints(me + tag), right, tag=tag) for tag in (10, 0)]
    assert dist.recv(got) == left and got.tolist() == [left, -1]
    dist.irecv(got, src=left, tag=10).wait()
    assert got[0] == left + 10 and all(work.wait() for work in sends)
    pair = [dist.P2POp(dist.isend, ints(me), left, tag=1), dist.P2POp(dist.irecv, got, right, tag=1)]
    for work in dist.batch_isend_irecv(pair):
        work.wait()
    assert got[0] == right
    objects = [None, None]
    if me == 0:
        dist.send_object_list(["a", ints(3)], 1)
    elif me == 1:
        assert dist.recv_object_list(objects, 0) == 0 and objects[0] == "a" and objects[1].item() == 3


def check_refusals(comm):
    me, right, left = neighbours()
    a = torch.zeros(4)
    with raises(ValueError, "destination rank"): dist.send(a, me)
    with raises(RuntimeError, "contiguous"): dist.isend(a[::2], right)
    with raises(RuntimeError, "contiguous"): dist.irecv(a[::2], left)
    with raises(RuntimeError, "nonnegative"): dist.send(a, right, tag=-1)
    with raises(TypeError): dist.send([1], right)
    with raises(TypeError): dist.send(a, dest=right)
    with raises(ValueError, "gather_list"): dist.gather(a, [a] * 5, dst=right)
    with raises(RuntimeError, "invalid tensor"): dist.all_gather([a[:2]] * 5, a)
    with raises(AttributeError): dist.sendrecv


def check_works(comm):
    me, right, left = neighbours()
    got = ints(0)
    receiving = dist.irecv(got, left)
    dist.send(ints(me), right)
    assert not any(receiving.is_completed() for _ in range(9))
    assert receiving.wait() and receiving.is_completed()
    work = dist.all_reduce(got, async_op=True)
    assert work.wait() and work.wait() and got.item() == 10
    dist.all_reduce(got, async_op=True)
    dist.barrier()
    assert got.item() == 50
    with raises(RuntimeError, "can't be cast"): dist.all_reduce(got, dist.ReduceOp.AVG)


def check_what_surrounds_a_reduction(comm):
    import numpy as np
    from torch import nn

    class Total(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, op: dist.ReduceOp.RedOpType = dist.ReduceOp.SUM):
            ctx.op = op
            dist.all_reduce(x, op)
            return x

    torch.set_default_device("cpu")
    with torch.autograd.profiler.record_function("total"):
        assert Total.apply(ints(2)).item() == 10
    model = nn.Sequential(nn.Linear(3, 2), nn.ModuleList([nn.Linear(2, 1, bias=False)]), nn.ParameterList([torch.ones(4)]))
    shapes = {name: tuple(p.shape) for name, p in model.named_parameters()}
    assert shapes == {"0.weight": (2, 3), "0.bias": (2,), "1.0.weight": (1, 2), "2.0": (4,)}
    orders = [torch.zeros(9, dtype=torch.long) for _ in range(5)]
    dist.all_gather(orders, torch.randperm(9, generator=torch.Generator().manual_seed(1)))
    assert all(torch.equal(order, orders[0]) for order in orders)
    whole = ints(1, 2, 3)
    dist.all_reduce(np.array_split(whole, 2)[0])
    assert torch.equal(np.maximum(whole, ints(7, 7, 7)), ints(7, 10, 7))
    assert whole.index_put([ints(0, 0)], ints(1, 2), accumulate=True).clamp_min(4).tolist() == [8, 10, 4]
    assert whole.masked_select(whole > 3).take(ints(1, 0)).reciprocal().tolist()[0] == torch.tensor(0.1).item()
    assert torch._foreach_add([whole], 1)[0].tolist() == [6, 11, 4]


def check_groups(comm):
    me, got = dist.get_rank(), ints(0)
    odd = dist.new_group([3, 1])
    total = ints(me)
    dist.all_reduce(total, group=odd)
    assert total.item() == (4 if me % 2 else me) and dist.get_world_size(dist.group.WORLD) == 5
    assert (dist.get_rank(odd), dist.get_world_size(odd)) == ((me // 2, 2) if me % 2 else (-1, -1))
    if me == 3:
        dist.send(ints(7), dist.get_global_rank(odd, 0), group=odd)
    if me == 1:
        assert dist.recv(got, group=odd) == 3 and got.item() == 7
        assert dist.get_group_rank(odd, 3) == 1 and dist.get_process_group_ranks(odd) == [1, 3]
    got = ints(me)
    dist.broadcast(got, 3, odd)
    assert got.item() == (3 if me % 2 else me)
    dist.barrier()


def check_reductions(comm):
    me, Op = dist.get_rank(), dist.ReduceOp
    for op, wanted in [(Op.SUM, 15), (Op.PRODUCT, 120), (Op.MIN, 1), (Op.MAX, 5), (Op.AVG, 3)]:
        got = ints(me + 1.0)
        dist.all_reduce(got, op, async_op=True).wait()
        assert got.item() == wanted
    got = ints(me, 1)
    dist.reduce(got, 3)
    assert me != 3 or got.tolist() == [10, 5]
    dist.reduce_scatter(got, list(torch.arange(10).chunk(5)))
    assert got.tolist() == [10 * me, 10 * me + 5]
    dist.reduce_scatter_tensor(got, torch.arange(10) + me, Op.MAX)
    assert got.tolist() == [2 * me + 4, 2 * me + 5]


def check_moving_collectives(comm):
    me, table, got = dist.get_rank(), torch.zeros(5, 1, dtype=torch.long), ints(0)
    dist.gather(ints(me), list(table) if me == 2 else None, dst=2)
    dist.scatter(got, list(table + 10) if me == 2 else None, src=2)
    dist.all_gather(list(table), got)
    flat = torch.zeros(5, dtype=torch.long)
    dist.all_gather_into_tensor(flat, got)
    assert table.flatten().tolist() == flat.tolist() == [10, 11, 12, 13, 14]
    dist.all_to_all(list(table), [ints(10 * me + to) for to in range(5)])
    assert table.flatten().tolist() == [10 * source + me for source in range(5)]
    got = torch.zeros(5 * me, dtype=torch.long)
    dist.all_to_all_single(got, torch.full((10,), me), [me] * 5, [0, 1, 2, 3, 4])
    assert got.tolist() == [source for source in range(5) for _ in range(me)]


def check_object_collectives(comm):
    me, names, one = dist.get_rank(), [None] * 5, [None]
    dist.gather_object("abcde"[me], names if me == 0 else None)
    dist.scatter_object_list(one, names[::-1])
    dist.all_gather_object(names, one[0])
    dist.broadcast_object_list(one, src=1)
    assert (names, one) == (list("edcba"), ["d"])
