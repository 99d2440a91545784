"""What the build runs in Pyodide before it saves the interpreter's memory. The sandbox starts from that."""

import gc
import importlib
import sys
import time
import zlib
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType

# Compiling a module takes far longer than restoring it. Compiled extensions cannot be loaded later at all.
PRELOADED = """
    argparse array bisect collections contextlib copy csv ctypes dataclasses datetime enum functools heapq
    inspect itertools json logging math operator os pathlib pickle pprint queue random re
    socket string struct threading timeit traceback typing warnings __future__
    numpy numpy.fft numpy.linalg numpy.random numpy.typing
"""


class Library:
    """Imports modules from memory, since the sandbox has no files."""

    def __init__(self, folder: Path) -> None:
        self.files: dict[str, tuple[str, bytes]] = {}
        self.compiled: dict[str, CodeType] = {}
        for path in sorted(folder.rglob("*.py")):
            name = ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
            if name in sys.modules:
                continue
            self.files[name] = str(path), zlib.compress(path.read_bytes())
            if name.startswith("tracer."):
                self.compiled[name] = self.get_code(name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.files:
            return None
        file = self.files[name][0]
        spec = ModuleSpec(name, self, origin=file, is_package=file.endswith("/__init__.py"))  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def get_source(self, name: str) -> str:
        return zlib.decompress(self.files[name][1]).decode()

    def get_code(self, name: str) -> CodeType:
        file, packed = self.files[name]
        return self.compiled.get(name) or compile(zlib.decompress(packed), file, "exec", optimize=2)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.get_code(module.__name__), vars(module))


def sleep(seconds: float, /) -> None:
    """Returns at once: no result depends on how long a rank waits."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")


def boot(folder: str) -> None:
    time.sleep = sleep  # type: ignore[assignment]
    sys.argv = ["program.py"]
    for name in [*PRELOADED.split(), "tracer.main"]:
        importlib.import_module(name)
    # `from numpy import *` would import this tool for Fortran, which the build leaves out.
    sys.modules["numpy"].__all__.remove("f2py")
    sys.meta_path.append(Library(Path(folder)))
    sys.path.clear()
    sys.path_importer_cache.clear()
    gc.collect()
    # No collection looks at these objects again.
    gc.freeze()
