"""Where Sotto differs from Paddle on purpose."""

import re

# A pattern for the line, a pattern for how it differs, and the reason.
RULES = [
    (
        r"\.dropout\((?!.*training=False)|\.poisson\(",
        r"output 0 values",
        "random numbers follow the same distribution, but not the same sequence",
    ),
    (
        r"masked_fill_?\(.*Tensor.*Tensor.*Tensor",
        r"gradient 1 values",
        "Paddle's CPU kernel does not sum the gradient of the value that `masked_fill` writes",
    ),
    (
        r"addmm\(.*float64.*(alpha|beta)=",
        r"output 0 values.* as (\S{6})\S* for \1",
        "Paddle rounds `alpha` and `beta` of `addmm` to float32",
    ),
    (
        r"norm\(.*float64",
        r"output 0 values.* as (\S{6})\S* for \1",
        "Paddle rounds the exponent `1 / p` of a norm to float32",
    ),
    (
        r"paddle\.(Tensor\.)?(unfold|as_strided)\(",
        r"gradient 0 values",
        "where windows overlap, Paddle keeps one gradient and Sotto adds them up",
    ),
    (
        r"assign\([^T]*, Tensor\(\[\]",
        r"shape: \[\] for \[1\]",
        "assigning a number to a tensor of rank 0 changes its shape in Paddle",
    ),
    (
        r"sort\(Tensor\(\[[^]]*\d{4}\],.b?float16",
        r"gradient 0 values",
        "a long row of 16-bit floats has ties, and only Sotto's sort is always stable",
    ),
    (
        r"\.dot\(.*\b0\b",
        r"ValueError: dot: shapes",
        "Paddle does not compare the shapes in `dot` if one is empty",
    ),
    (
        r"shape=list\[.*Tensor\(\[0\]",
        r"needs a tensor of one element",
        "Paddle takes a size from a tensor with no elements",
    ),
    (
        r"take_along_axis\(.*float.*Tensor.*float",
        r"TypeError: .* expected integers",
        "Paddle takes floats as the indices of `take_along_axis`",
    ),
    (
        r"\.(avg_pool.d|hardsigmoid|hardtanh|[cs]?elu|stanh|label_smooth|interpolate|upsample)\(.*float64"
        r"|float64.*label_smoothing=0\.\d*[1-9]",
        r"values: .* as (-?\d\.\d{6})\d* for \1",
        "Paddle rounds a constant to float32 in a float64 computation",
    ),
    (
        r"\.batch_norm\(.*training=False.*use_global_stats=False",
        r"gradient \d values",
        "Paddle normalises by the batch's statistics, but differentiates as if they were constants",
    ),
    (
        r"\.(cholesky_solve|eigh|eigvalsh|pinv|kthvalue)\(",
        r"gradient \d values",
        "Paddle's gradient disagrees with finite differences, and Sotto's agrees",
    ),
    (
        r"put_along_axis\(",
        r"gradient 1 shape",
        "Paddle gives the values a gradient with the shape of the indices",
    ),
    (r"\.embedding\(.*sparse=True", r"gradient 0 shape", "gradients are always dense"),
    (
        r"\.group_norm\(.*\b0,",
        r"gradient \d values.* for nan",
        "a sum over no elements is 0, where Paddle gives NaN",
    ),
]


def reason(line: str, difference: str) -> str | None:
    for line_pattern, difference_pattern, why in RULES:
        if re.search(line_pattern, line) and re.search(difference_pattern, difference):
            return why
    return None
