"""What is in `torch.distributed`."""

from types import SimpleNamespace
from typing import Any

from ..uncovered import lacking
from . import collectives, groups, messages, work

_OWN = {
    groups: """
        ProcessGroup GroupMember get_rank get_world_size get_global_rank get_group_rank
        get_process_group_ranks new_group new_subgroups new_subgroups_by_enumeration
    """,
    messages: "P2POp send recv isend irecv batch_isend_irecv send_object_list recv_object_list",
    work: "Work",
    collectives: """
        ReduceOp barrier monitored_barrier broadcast reduce all_reduce gather scatter all_gather
        all_gather_into_tensor reduce_scatter reduce_scatter_tensor all_to_all all_to_all_single
        broadcast_object_list gather_object scatter_object_list all_gather_object
    """,
}
_NOT_COVERED = """
    AllToAllOptions AllreduceOptions BarrierOptions BroadcastOptions DebugLevel DeviceMesh FileStore
    GatherOptions GradBucket HashStore PrefixStore ProcessGroupGloo ProcessGroupNCCL ReduceOptions
    ReduceScatterOptions Reducer ScatterOptions Store TCPStore _functional_collectives algorithms
    all_gather_coalesced all_gather_multigpu all_reduce_coalesced all_reduce_multigpu autograd breakpoint
    broadcast_multigpu checkpoint constants default_pg_timeout device_mesh elastic fsdp get_backend_config
    get_debug_level get_default_backend_for_device get_node_local_rank get_pg_count init_device_mesh
    is_backend_available launch nn optim reduce_multigpu rendezvous rpc run set_debug_level shrink_group
    split_group tensor utils
"""

_MEMBERS: dict[str, Any] = {
    **{name: getattr(module, name) for module, names in _OWN.items() for name in names.split()},
    **dict.fromkeys(("all_gather_single", "_all_gather_base"), collectives.all_gather_into_tensor),
    **dict.fromkeys(("reduce_scatter_single", "_reduce_scatter_base"), collectives.reduce_scatter_tensor),
    # The process group is there before the module loads, and after it ends.
    **dict.fromkeys(("init_process_group", "destroy_process_group"), lambda *_, **__: None),
    **dict.fromkeys(("is_available", "is_initialized", "is_gloo_available"), lambda: True),
    **dict.fromkeys((f"is_{name}_available" for name in ("nccl", "mpi", "ucc", "xccl")), lambda: False),
    "is_torchelastic_launched": lambda: False,
    **dict.fromkeys(("DistError", "DistBackendError", "DistNetworkError", "DistStoreError"), RuntimeError),
    "group": groups.GroupMember,
    "reduce_op": collectives.ReduceOp,
    "Backend": SimpleNamespace(GLOO="gloo", NCCL="nccl", MPI="mpi"),
    "get_backend": lambda group=None: "gloo",
    "_get_default_group": lambda: groups.WORLD,
}


def _in_distributed(name: str) -> Any:
    if name == "__all__":
        return list(_MEMBERS)
    return _MEMBERS[name] if name in _MEMBERS else lacking("torch.distributed", name, _NOT_COVERED.split())


# How to find an attribute of each module.
MODULES = dict.fromkeys(("torch.distributed", "torch.distributed.distributed_c10d"), _in_distributed)


def scenario_op(name: str) -> collectives.ReduceOp:
    return collectives.ReduceOp("sum" if name in ("mean", "concat") else name)
