"""What the architectures share."""

from __future__ import annotations

from paddle import nn
from paddle._api import Any, Tensor, refuse


class Stages(nn.Layer):
    """Runs its steps in order. It finds sublayers by name, so that a program may replace one."""

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._steps: list[Any] = []
        for name, value in options.items():
            setattr(self, name, value)

    def then(self, *steps: Any, **layers: nn.Layer) -> None:
        """Adds functions, names of sublayers to run again, and then new sublayers."""
        for name, layer in layers.items():
            self.add_sublayer(name, layer)
        self._steps += [*steps, *layers]

    def end(self, pool: str, **head: Any) -> None:
        """Adds a global mean if `with_pool`, and if there are classes, what `head` makes."""
        if self.with_pool:
            self.then(**{pool: nn.AdaptiveAvgPool2D(1)})
        if self.num_classes > 0:
            self.then(flatten, **{name: make() for name, make in head.items()})

    def forward(self, x: Tensor) -> Tensor:
        for step in self._steps:
            x = (getattr(self, step) if isinstance(step, str) else step)(x)
        return x


class Residual(Stages):
    """Adds its input to what its steps give, if `is_added`."""

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x) if self.is_added else super().forward(x)


def chain(**layers: nn.Layer) -> nn.Sequential:
    return nn.Sequential(layers)


def flatten(x: Tensor) -> Tensor:
    return x.flatten(1)


def scaled_dropout(p: float) -> nn.Dropout:
    return nn.Dropout(p, mode="downscale_in_infer")


def uniform(count: float) -> nn.initializer.Initializer:
    """Within one over the root of `count`."""
    return nn.initializer.Uniform(-(count**-0.5), count**-0.5)


def named(name: str, factory: Any) -> Any:
    factory.__name__ = factory.__qualname__ = name
    return factory


def variant(name: str, model: Any, *fixed: Any, **settings: Any) -> Any:
    """The function that makes one member of a family."""

    def factory(pretrained: bool = False, **kwargs: Any) -> nn.Layer:
        refuse(f"paddle.vision.models.{name}", pretrained=pretrained)
        return model(*fixed, **{**kwargs, **settings})

    return named(name, factory)
