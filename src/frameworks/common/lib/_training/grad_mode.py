"""The mode that says whether ops record what their gradients need."""

from __future__ import annotations

from _composites import Any
from _tensor import grad_enabled

# What the grad mode holds while it is on: True, or the hooks for saved tensors that are in force.
recording: Any = True


def is_grad_enabled() -> bool:
    return bool(grad_enabled.cell_contents)


class GradMode:
    """A context manager, and a decorator too."""

    mode: bool

    def __enter__(self) -> None:
        self._outer = grad_enabled.cell_contents
        grad_enabled.cell_contents = self.mode and recording

    def __exit__(self, *exception: object) -> None:
        grad_enabled.cell_contents = self._outer

    def _again(self) -> Any:
        """One like it, for a call of the function that it decorates."""
        return set_grad_enabled(self.mode)

    def __call__(self, body: Any) -> Any:
        import functools

        def call(*args: Any, **kwargs: Any) -> Any:
            with self._again():
                return body(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Any:
            # The mode holds while the generator runs, and not while it is suspended.
            generator, reply = body(*args, **kwargs), None
            try:
                while True:
                    with self._again():
                        item = generator.send(reply)
                    reply = yield item
            except StopIteration as end:
                return end.value

        is_generator = hasattr(body, "__code__") and body.__code__.co_flags & 0x20
        return functools.wraps(body)(generate if is_generator else call)


class _FixedMode(GradMode):
    """As a decorator it needs no parentheses."""

    def __new__(cls, func: Any = None) -> Any:
        self = super().__new__(cls)
        return self if func is None else self(func)


class no_grad(_FixedMode):
    mode = False


class enable_grad(_FixedMode):
    mode = True


class set_grad_enabled(GradMode):
    """Takes effect at once, with or without `with`."""

    def __init__(self, mode: bool) -> None:
        self.mode = bool(mode)
        super().__enter__()

    def __enter__(self) -> None:
        pass

    def __call__(self, body: Any) -> Any:
        self.__exit__()
        return super().__call__(body)
