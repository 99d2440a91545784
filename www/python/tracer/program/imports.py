"""The modules that one run of a rank sees. What it changes in them is gone in the next."""

import builtins
import importlib
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from ..distributed import module as distributed
from ..errors import PROGRAM, Stop
from ..mpi import module as mpi
from ..ranks.state import Blocked
from ..uncovered import Absent, Uncovered
from . import ambient
from .faces import BUILTINS, PACKAGES
from .source import UNWINDING, Source, sibling_imports, sibling_source

NAME = PROGRAM.removesuffix(".py")
# Each rank is one process, with one thread.
NO_PROCESSES = frozenset({"multiprocessing", "concurrent", "subprocess"})
COMMUNICATION: dict[str, Callable[[str], Any]] = mpi.MODULES | distributed.MODULES
OWN_BUILTINS = {**vars(builtins), **BUILTINS, UNWINDING: (Blocked, Stop), "exit": sys.exit, "quit": sys.exit}


class Siblings:
    """The files beside the program, by the names that import them."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        # A folder without `__init__.py` has no path.
        self.paths: dict[str, str | None] = {}
        self.packages: set[str] = set()
        files = sorted((PurePosixPath(path).parts, path) for path in texts if path.endswith(".py"))
        # A program may put any folder on `sys.path`, so each file also goes by the ends of its full name.
        for skipped in range(max((len(parts) for parts, _ in files), default=0)):
            for parts, path in files:
                *folders, file = parts[skipped:] or ("__init__.py",)
                names = [*folders] if file == "__init__.py" else [*folders, file.removesuffix(".py")]
                if names and not (skipped and names[0] in sys.stdlib_module_names):
                    self.packages |= {".".join(folders[: depth + 1]) for depth in range(len(folders))}
                    self.paths.setdefault(".".join(names), path)
        self.paths = dict.fromkeys(self.packages) | self.paths

    def reached_from(self, source: Source) -> set[str]:
        """The top-level names of all that `source` imports, itself or through its siblings."""
        found, waiting = set(source.imports), list(source.imports)
        while waiting and self.paths:
            top = waiting.pop()
            for name, path in self.paths.items():
                if path and name.partition(".")[0] == top:
                    new = sibling_imports(path, self.texts[path]) - found
                    found |= new
                    waiting += new
        return found


class Importer:
    def __init__(self, siblings: Siblings) -> None:
        self.siblings = siblings
        self.modules: dict[str, Any] = {}
        self.optional: set[str] = set()
        self.builtins = {**OWN_BUILTINS, "__import__": self.import_statement}
        # `pickle` and `dataclasses` look for a class's module in `sys.modules`.
        self.registered: list[str] = []

    def close(self) -> None:
        for name in self.registered:
            sys.modules.pop(name, None)

    def execute(self, name: str, path: str, source: Source | None) -> ModuleType:
        module = self.modules[name] = ModuleType(name)
        is_package = name in self.siblings.packages
        package = name if is_package else name.rpartition(".")[0]
        vars(module).update(__file__=path, __builtins__=self.builtins, __package__=package)
        if name not in sys.modules and name.partition(".")[0] not in sys.stdlib_module_names:
            sys.modules[name] = module
            self.registered.append(name)
        if source:
            self.optional |= source.optional
            exec(source.code, vars(module))
        return module

    def import_statement(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if type(fromlist) is list and not fromlist:
            # C code, such as NumPy's, is importing for itself beneath a frame of the program's.
            return self.modules.get(name) or __import__(name)
        if level:
            package = (scope or {}).get("__package__", "").split(".")
            name = ".".join(filter(None, [*package[: max(len(package) - level + 1, 0)], name]))
        # The program may have been one module of a package, with its siblings as the others.
        module = self.load(name) if name else ModuleType("")
        if not fromlist:
            return self.modules[name.partition(".")[0]]
        for item in fromlist:
            inner = f"{name}.{item}" if name else item
            if (inner in self.siblings.paths or not name) and item not in vars(module):
                setattr(module, item, self.load(inner))
            elif name.partition(".")[0] in sys.stdlib_module_names:
                self._load_submodule(name, item)
        return module

    def _load_submodule(self, name: str, item: str) -> None:
        if hasattr(sys.modules.get(name), "__path__") and name.partition(".")[0] not in NO_PROCESSES:
            __import__(name, fromlist=[item])

    def load(self, name: str) -> Any:
        if name not in self.modules:
            outer, _, last = name.rpartition(".")
            parent = self.load(outer) if outer else None
            if name not in self.modules:
                self.modules[name] = self._find(name)
            if outer and name in self.siblings.paths:
                setattr(parent, last, self.modules[name])
        return self.modules[name]

    def _find(self, name: str) -> Any:
        top = name.partition(".")[0]
        if name in COMMUNICATION:
            return self._view(name, COMMUNICATION[name])
        if top == "mpi4py" or name.startswith("torch.distributed."):
            outer, _, last = name.rpartition(".")
            return getattr(self.modules[outer], last)
        if top in PACKAGES:
            return self._view(name, partial(getattr, PACKAGES[top](name)))
        if name in self.siblings.paths:
            path = self.siblings.paths[name]
            return self.execute(
                name, path or name, sibling_source(path, self.siblings.texts[path]) if path else None
            )
        if top in self.siblings.paths:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)
        if top in sys.stdlib_module_names and top not in NO_PROCESSES:
            try:
                return self._standard(name)
            except ImportError:
                pass
        if top in self.optional and top not in NO_PROCESSES:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)
        return Uncovered(name) if top in NO_PROCESSES else Absent(name)

    def _standard(self, name: str) -> ModuleType:
        real = sys.modules.get(name) or importlib.import_module(name)
        if name == "importlib":
            own: dict[str, Any] = {"import_module": lambda name, package=None: self.load(name.lstrip("."))}
        elif name in ambient.OVERRIDES:
            own = ambient.OVERRIDES[name]()
        else:
            return real
        view = self._view(name, partial(getattr, real))
        vars(view).update(own)
        if not hasattr(real, "__all__"):
            vars(view)["__all__"] = [each for each in vars(real) if not each.startswith("_")]
        return view

    def _view(self, name: str, finder: Callable[[str], Any]) -> ModuleType:
        """A module of this run's own, which fetches each attribute when it is first used."""
        view = ModuleType(name)

        def fetch(attribute: str) -> Any:
            inner = f"{name}.{attribute}"
            found = vars(view)[attribute] = self.load(inner) if inner in COMMUNICATION else finder(attribute)
            return found

        vars(view)["__getattr__"] = fetch
        return view
