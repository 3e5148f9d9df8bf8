"""Python builtins over a list of small tensors; all of it fits in one graph."""

import paddle


def inputs() -> tuple:
    return ([paddle.randn([4, 8]) for _ in range(8)],)


def fn(xs: list) -> paddle.Tensor:
    mean = sum(xs) / len(xs)
    widest = max([x.shape[1] for x in xs])
    shortest = min([x.shape[0] for x in xs])
    spread = sum([pow(x - mean, 2) for x in xs])
    if any([getattr(x, "ndim") == 2 for x in xs]):  # noqa: B009
        spread = spread * shortest
    return spread / widest
