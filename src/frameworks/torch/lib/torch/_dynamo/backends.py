"""Back ends. Sotto runs each graph itself, so the program's own only hears of it."""

from __future__ import annotations

import _dynamo
import _sotto

from torch._api import Any, refuse
from torch._dynamo import exc

_NAMES = ("cudagraphs", "inductor", "openxla", "tvm")
_DEBUGGING_NAMES = ("aot_eager", "aot_eager_decomp_partition", "eager")


def list_backends(exclude_tags: Any = ("debug", "experimental")) -> list[str]:
    refuse("list_backends", exclude_tags="debug" not in exclude_tags)
    return list(_NAMES)


def check_backend(backend: Any) -> None:
    if callable(backend):
        if not _dynamo.judge_strict():
            raise _sotto.unsupported("a back end of your own under --no-dynamo")
    elif backend not in (None, *_NAMES, *_DEBUGGING_NAMES):
        raise exc.InvalidBackend(f"there is no back end {backend!r}")


class _Absent:
    """Stands for an FX graph, its `forward`, and its inputs."""

    @property
    def forward(self) -> _Absent:
        return self

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise _sotto.unsupported("a back end that looks at its graph or inputs, or calls it,")

    __call__ = __getattr__ = __getitem__ = __iter__ = __len__ = __repr__ = _refuse


def _compile_with(backend: Any, is_whole: bool) -> None:
    """For the judge, whenever Dynamo would compile."""
    graph = _Absent()
    if not is_whole:
        raise _sotto.unsupported("a back end of your own for a function that may break")
    if backend(graph, _Absent()) is not graph:
        raise _sotto.unsupported("a back end that returns other than the graph that it is given")
