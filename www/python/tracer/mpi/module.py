"""What is in `mpi4py` and its submodules."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ..program.ambient import clock
from ..uncovered import Uncovered, lacking
from . import basics, comms, real, requests, specs
from .grids import Compute_dims
from .groups import Group
from .ops import OPS, Op

THREAD_MULTIPLE = 3
_CONSTANTS = """
    ANY_SOURCE ANY_TAG PROC_NULL ROOT UNDEFINED IN_PLACE TAG_UB HOST IO WTIME_IS_GLOBAL
    IDENT CONGRUENT SIMILAR UNEQUAL CART COMM_TYPE_SHARED
"""
_CLASSES = [
    *(comms.Comm, comms.Intracomm, comms.Topocomm, comms.Cartcomm, comms.Intercomm, Group, Op),
    *(requests.Request, requests.Prequest, requests.Status, specs.Datatype, basics.MpiError),
]

_SHARED: dict[str, Any] = {
    **{name: getattr(basics, name) for name in _CONSTANTS.split()},
    **{kind.__name__: kind for kind in _CLASSES},
    **basics.CODES,
    **specs.DATATYPES,
    **OPS,
    **dict(
        zip(
            ("THREAD_SINGLE", "THREAD_FUNNELED", "THREAD_SERIALIZED", "THREAD_MULTIPLE"),
            range(4),
            strict=True,
        )
    ),
    **dict.fromkeys(("INFO_NULL", "ERRORS_RETURN", "ERRORS_ARE_FATAL")),
    "SUCCESS": 0,
    "VERSION": 3,
    "SUBVERSION": 1,
    "BSEND_OVERHEAD": 128,
    "COMM_NULL": comms.Comm(),
    "REQUEST_NULL": requests.Request(),
    "GROUP_EMPTY": Group(),
    "_typedict": specs.TYPE_CODES,
    "Compute_dims": Compute_dims,
    "Wtime": clock,
    "Wtick": lambda: 1e-9,
    # MPI is running before the module loads and after it ends, and buffered sends always have room.
    "Init": lambda: None,
    "Init_thread": lambda required=THREAD_MULTIPLE: required,
    "Finalize": lambda: None,
    "Alloc_mem": lambda size, info=None: bytearray(size),
    "Free_mem": lambda mem: None,
    "Attach_buffer": lambda buf: None,
    "Detach_buffer": lambda: None,
    "Is_initialized": lambda: True,
    "Is_finalized": lambda: False,
    "Is_thread_main": lambda: True,
    "Query_thread": lambda: THREAD_MULTIPLE,
    "Get_processor_name": lambda: "localhost",
    "Get_version": lambda: (3, 1),
    "Get_library_version": lambda: "Allreduce Playground",
}
_OF_EACH_RANK = {"COMM_WORLD": comms.comm_world, "COMM_SELF": comms.comm_self}

for _kind in comms.Comm.__bases__:
    for _method in filter(callable, vars(_kind).values()):
        # Python names a method by this when its arguments are wrong.
        _method.__qualname__ = _method.__name__


def _in_mpi(name: str) -> Any:
    if name in _SHARED:
        return _SHARED[name]
    if name == "__all__":
        return [*_SHARED, *_OF_EACH_RANK]
    return _OF_EACH_RANK[name]() if name in _OF_EACH_RANK else lacking("mpi4py.MPI", name, real.MODULE)


def _in_package(name: str) -> Any:
    if name == "rc":
        return type("Rc", (SimpleNamespace,), {"__call__": lambda self, **_: None})()
    own = {"__version__": "3.1.4", "__all__": ["MPI"]}
    return own[name] if name in own else lacking("mpi4py", name, real.PACKAGE)


def _in_dtlib(name: str) -> Any:
    own = {"from_numpy_dtype": specs.from_numpy_dtype, "to_numpy_dtype": lambda datatype: datatype._dtype}
    return own[name] if name in own else lacking("mpi4py.util.dtlib", name, ())


# How to find an attribute of each module.
MODULES: dict[str, Callable[[str], Any]] = {
    "mpi4py": _in_package,
    "mpi4py.MPI": _in_mpi,
    "mpi4py.util": lambda name: getattr(Uncovered("mpi4py.util"), name),
    "mpi4py.util.dtlib": _in_dtlib,
}
