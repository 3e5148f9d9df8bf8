"""The kernels, by their internal names, as generated graphs and some repositories call them.

Most take every argument, by position. A list of sizes may be a tensor or hold tensors, and a
scalar may be a tensor of one element.
"""

from __future__ import annotations

import paddle
from paddle import linalg
from paddle._api import Any, Callable, Tensor
from paddle._C_ops import _detection, _layers, _tensors
from paddle.device import require_cpu
from paddle.nn import functional as F
from paddle.tensor.inplace import updated

# These kernels take what the public function takes, keywords and defaults included.
_PUBLIC = {
    paddle: """abs acos acosh all amax amin any argmax argmin asin atanh bmm ceil cos cosh diagonal
    dot exp expand_as expm1 floor greater_than index_put index_put_ isclose isfinite isinf isnan log
    log10 log1p log2 logical_and logical_not logical_or logical_xor logsumexp matmul maximum minimum
    multiply roll round rsqrt sign sin sinh sqrt sum tanh tril triu""",
    F: "gelu grid_sample sigmoid softplus",
}

# `kernel=function/n` takes the first n arguments of that function, which may have the same name.
# After `@` it takes a place too.
_RENAMED = {
    paddle: """add/2 add_n/1 addmm/5 allclose/5 angle/1 arange/4@ as_complex/1 as_real/1 asinh/1
    assign/1 assign_out_=assign/2 atan/1 atan2/2 bernoulli/1 bitwise_and/2 bitwise_not/1
    bitwise_or/2 bitwise_xor/2 broadcast_tensors/1 cast/2 complex/2 concat/2 conj/1 copysign/2
    cross/3 cummax/3 cummin/3 diag/3 diag_embed/4 dist/3 divide/2 elementwise_pow=pow/2 empty/2@
    empty_like/2@ equal/2 equal_all/2 erf/1 erfinv/1 expand/2 flatten/3 flatten_/3 flip/2
    floor_divide/2 fmax/2 fmin/2 gather_nd/2 greater_equal/2 heaviside/2 imag/1 index_sample/2
    index_select/3 inverse/1 kron/2 kthvalue/4 lerp/3 less_equal/2 less_than/2 lgamma/1 linspace/4@
    logit/2 masked_fill/3 masked_select/2 max/3 mean/3 mean_all=mean/1 meshgrid/1 min/3
    multinomial/3 mv/2 nonzero/1 not_equal/2 numel/1 ones/2@ ones_like/2@ randint/4@ randperm/2@
    real/1 reciprocal/1 remainder/2 reshape_/2 reverse=flip/2 scatter/4 scatter_nd_add/3
    shape64=shape/1 split/3 split_with_num=split/3 square/1 squeeze/2 squeeze_/2 stack/2 stanh/3
    strided_slice/5 subtract/2 tan/1 tile/2 topk/5 trace/4 transpose/2 transpose_/2 trunc/1 unbind/2
    unsqueeze/2 unsqueeze_/2 unstack/3 where/3 zeros/2@ zeros_like/2@""",
    F: """affine_grid/3 bilinear/4 celu/2 channel_shuffle/3 elu/2 fold/6 hardshrink/2 hardsigmoid/3
    hardswish/1 hardtanh/3 kldiv_loss=kl_div/4 label_smooth/3 leaky_relu/2 log_loss/3 log_softmax/2
    logsigmoid=log_sigmoid/1 one_hot/2 pixel_shuffle/3 pixel_unshuffle/3 relu/1 relu6/1 selu/3
    silu/1 softmax/2 softshrink/2 softsign/1 swiglu/2 swish/1 tanh_shrink=tanhshrink/1
    thresholded_relu/3 unfold/5""",
    linalg: "det/1 matrix_power/2 multi_dot/1 solve/2",
}

# Each also has a form that ends in `_`, and writes into its first argument.
_IN_PLACE = """abs add ceil clip cos cumsum divide elu erf exp floor floor_divide hardtanh
    leaky_relu lerp log logical_and logical_not logical_or masked_fill multiply pow put_along_axis
    reciprocal relu remainder round rsqrt scale scatter sigmoid silu sin softmax sqrt square
    subtract tanh tril triu"""


def _publish(name: str, kernel: Any) -> None:
    """A kernel is never the public function itself, which Paddle's tracer treats differently."""
    kernel.__name__ = kernel.__qualname__ = name
    kernel.__module__ = __name__
    globals()[name] = kernel


def _wrap(name: str, function: Any) -> None:
    _publish(name, lambda *args, **kwargs: function(*args, **kwargs))


def _rename(name: str, function: Any, count: int, *leading: Any, is_placed: bool = False) -> None:
    def kernel(*args: Any) -> Any:
        if len(args) != count + is_placed:
            raise TypeError(f"{name}() takes {count + is_placed} arguments, not {len(args)}")
        if is_placed:
            require_cpu(args[-1])
        return function(*leading, *args[:count])

    _publish(name, kernel)


def _add_in_place(name: str, compute: Callable[..., Tensor]) -> None:
    _publish(f"{name}_", lambda x, *args: updated(name, compute, x, args, {}))


def _publish_all() -> None:
    for family in (_detection, _layers, _tensors):
        for name, value in vars(family).items():
            if getattr(value, "__module__", None) == family.__name__ and name[0] != "_":
                _publish(name, value)
    for name, entry in _layers.OF_A_RANK.items():
        _rename(name, *entry)
    for module, names in _PUBLIC.items():
        for name in names.split():
            _wrap(name, getattr(module, name))
    for module, rows in _RENAMED.items():
        for row in rows.split():
            names, count = row.split("/")
            name, _, other = names.partition("=")
            function = getattr(module, other or name)
            _rename(name, function, int(count.rstrip("@")), is_placed=count.endswith("@"))
    for name in _IN_PLACE.split():
        _add_in_place(name, globals()[name])


_publish_all()
