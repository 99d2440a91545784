"""The holders of parameters in `torch.nn`, for programs that reduce a model's gradients. None computes."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import not_covered
from .tensor import Tensor
from .torch_makers import MAKERS
from .torch_types import TorchDType


class ParameterType(type):
    def __call__(cls, data: Tensor, requires_grad: bool = True) -> Tensor:
        parameter = data.data
        vars(parameter).update(requires_grad=requires_grad, _is_parameter=True)
        return parameter

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Tensor) and "_is_parameter" in vars(value)


Parameter = ParameterType("Parameter", (), {})


class Module:
    """Enough of `torch.nn.Module` to hold the tensors that are to be reduced."""

    training = True

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.forward(*args, **options)

    def named_parameters(self, prefix: str = "") -> Iterator[tuple[str, Tensor]]:
        members = vars(self).items()
        yield from ((prefix + name, member) for name, member in members if isinstance(member, Parameter))
        for name, member in members:
            if isinstance(member, Module):
                yield from member.named_parameters(f"{prefix}{name}.")

    def parameters(self) -> Iterator[Tensor]:
        return (parameter for _, parameter in self.named_parameters())

    def forward(self, *args: Any, **options: Any) -> Any:
        raise not_covered(f"{type(self).__name__}.forward")

    def register_parameter(self, name: str, param: Tensor) -> None:
        setattr(self, name, param)

    def register_buffer(self, name: str, tensor: Tensor, persistent: bool = True) -> None:
        setattr(self, name, tensor)

    def _same(self, *args: Any, **options: Any) -> "Module":
        return self

    cpu = cuda = train = eval = _same

    def to(self, *given: Any, **options: Any) -> "Module":
        if "dtype" in options or any(isinstance(item, TorchDType) for item in given):
            raise not_covered("Module.to(dtype)")
        return self

    def __getattr__(self, name: str) -> Any:
        if name.endswith(("_dict", "_hook", "_grad", "modules", "children", "buffers", "apply", "_module")):
            raise not_covered(f"Module.{name}")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")


class Linear(Module):
    def __init__(self, in_features: int, out_features: int, bias: bool = True, **options: Any) -> None:
        self.in_features, self.out_features = in_features, out_features
        self.weight = Parameter(MAKERS["rand"](out_features, in_features, **options))
        self.bias = Parameter(MAKERS["rand"](out_features, **options)) if bias else None


class ModuleList(Module):
    """Its items are its attributes, named by their positions."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        for item in items:
            self.append(item)

    def append(self, item: Any) -> "ModuleList":
        is_bare = isinstance(item, Tensor) and not isinstance(item, Parameter)
        setattr(self, str(len(self)), Parameter(item) if is_bare else item)
        return self

    def __iter__(self) -> Iterator[Any]:
        return (item for name, item in vars(self).items() if name.isdigit())

    def __len__(self) -> int:
        return sum(name.isdigit() for name in vars(self))

    def __getitem__(self, key: Any) -> Any:
        return list(self)[key]


class Sequential(ModuleList):
    def __init__(self, *modules: Module) -> None:
        super().__init__(modules)
