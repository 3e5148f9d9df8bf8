"""The kernels behind layers and losses."""

from __future__ import annotations

import _sotto
import _tensor
from _composites.normalisation import standardised
from _composites.resampling import resampled

import paddle
from paddle._api import Any, Operand, Sequence, Shape, Tensor, refuse
from paddle._C_ops._tensors import _unused
from paddle.framework import check_alike, float32, int64, measured, widened
from paddle.nn import functional as F
from paddle.nn.functional.conv import convolve, convolve_transposed
from paddle.nn.functional.windows import FORMATS, channels_first, channels_restored
from paddle.tensor.manipulation import integers


def _layout(rank: int, data_format: str) -> str:
    """To a kernel, a format says only where the channels are."""
    return FORMATS[rank][data_format in ("NHWC", "NDHWC")]


def _padding(paddings: Sequence[int], algorithm: str) -> Any:
    return algorithm if algorithm in ("SAME", "VALID") else paddings


def _convolved(
    rank: int,
    x: Tensor,
    filter: Tensor,
    strides: Shape,
    paddings: Shape,
    algorithm: str,
    groups: int,
    dilations: Shape,
    data_format: str,
) -> Tensor:
    padding, layout = _padding(paddings, algorithm), _layout(rank, data_format)
    return convolve(rank, x, filter, None, strides, padding, dilations, groups, layout)


def conv2d(x: Tensor, filter: Tensor, /, *options: Any) -> Tensor:
    """Unlike the other convolutions, this has the dilations before the groups."""
    strides, paddings, algorithm, dilations, groups, data_format = options
    return _convolved(2, x, filter, strides, paddings, algorithm, groups, dilations, data_format)


def _transposed(
    rank: int,
    x: Tensor,
    filter: Tensor,
    strides: Shape,
    paddings: Shape,
    output_padding: Shape,
    output_size: Shape,
    algorithm: str,
    groups: int,
    dilations: Shape,
    data_format: str,
) -> Tensor:
    size = integers(output_size) or None
    extra = 0 if size or not output_padding else output_padding
    options = strides, _padding(paddings, algorithm), extra, dilations, groups, size
    return convolve_transposed(rank, x, filter, None, *options, _layout(rank, data_format))


def _pooled(
    rank: int,
    x: Tensor,
    kernel_size: Shape,
    strides: Shape,
    paddings: Shape,
    ceil_mode: bool,
    exclusive: bool,
    data_format: str,
    pooling_type: str,
    global_pooling: bool,
    adaptive: bool,
    algorithm: str,
) -> Tensor:
    if pooling_type not in ("avg", "max"):
        raise ValueError(f"pool{rank}d: there is no pooling of type {pooling_type!r}")
    refuse(f"_C_ops.pool{rank}d with maxima", adaptive=adaptive and pooling_type == "max")
    channel_last = _layout(rank, data_format) != FORMATS[rank][0]
    x, name = channels_first(x, channel_last), f"{pooling_type}_pool{rank}d"
    if global_pooling or adaptive:
        result = getattr(F, f"adaptive_{name}")(x, 1 if global_pooling else integers(kernel_size))
    else:
        options = {"exclusive": exclusive} if pooling_type == "avg" else {}
        padding = 0 if algorithm == "VALID" else _padding(paddings, algorithm)
        result = getattr(F, name)(x, kernel_size, strides, padding, ceil_mode=ceil_mode, **options)
    return channels_restored(result, channel_last)


def _pooled_with_index(
    rank: int,
    x: Tensor,
    kernel_size: Shape,
    strides: Shape,
    paddings: Shape,
    global_pooling: bool,
    adaptive: bool,
    ceil_mode: bool,
) -> tuple[Tensor, Tensor]:
    if global_pooling or adaptive:
        return getattr(F, f"adaptive_max_pool{rank}d")(
            x, 1 if global_pooling else kernel_size, True
        )
    return getattr(F, f"max_pool{rank}d")(x, kernel_size, strides, paddings, True, ceil_mode)


def _interpolated(
    rank: int | None,
    x: Tensor,
    out_size: Tensor | None,
    size_tensor: Sequence[Tensor] | None,
    scale_tensor: Tensor | None,
    data_format: str,
    out_d: int,
    out_h: int,
    out_w: int,
    scale: Sequence[float],
    method: str,
    align_corners: bool,
    align_mode: int,
) -> Tensor:
    """Of the ways to give a size, `size_tensor` comes first, then a scale, and the ints last."""
    rank = rank or x.ndim - 2
    layout = FORMATS[rank][data_format != "NCHW"]  # even "NCDHW" puts the channels last
    if scale_tensor is not None:
        scale = [measured("interpolate", each) for each in paddle.flatten(scale_tensor)]
    scales = None if size_tensor or not scale else scale[0] if len(scale) == 1 else scale
    if scales is not None and out_size is not None:
        raise _sotto.unsupported(f"_C_ops.{method}_interp with both a scale and `out_size`")
    size = size_tensor or ([out_d, out_h, out_w][-rank:] if out_size is None else out_size)
    size = None if scales else size
    if method != "nearest" or not align_corners:
        return F.interpolate(x, size, scales, method, align_corners, align_mode, layout)
    counts = F.interpolate(x.detach(), size, scales, method, False, 0, layout).shape
    for axis, (old, new) in enumerate(zip(x.shape, counts, strict=True)):
        if old != new:
            at = _tensor.iota(new, float32) * ((old - 1) / _tensor.greater(new - 1, 1))
            x = resampled(x, axis, at + 0.5, method)
    return _tensor.cast(x)


def batch_norm(
    x: Tensor,
    mean: Tensor,
    variance: Tensor,
    scale: Tensor | None,
    bias: Tensor | None,
    is_test: bool,
    momentum: float,
    epsilon: float,
    data_format: str,
    use_global_stats: bool,
    trainable_statistics: bool,
    /,
) -> tuple[Tensor, ...]:
    """Also gives the running statistics, and the batch's mean and inverse deviation, or zeros."""
    is_fixed = use_global_stats or (is_test and not trainable_statistics)
    out = F.batch_norm(x, mean, variance, scale, bias, not is_fixed, momentum, epsilon, data_format)
    saved = [_tensor.fill(mean.shape, mean.dtype, 0)] * 2
    if not is_fixed:
        batch = channels_first(widened(x.detach()), data_format[1] != "C")
        _, centre, spread = standardised(batch, [0, *range(2, x.ndim)], epsilon)
        saved = [paddle.flatten(centre), paddle.flatten(paddle.rsqrt(spread + epsilon))]
    return out, *[_tensor.found_in(each, out) for each in (mean, variance, *saved, _unused(x))]


def layer_norm(
    x: Tensor, scale: Tensor | None, bias: Tensor | None, epsilon: float, begin_norm_axis: int, /
) -> Tensor:
    return F.layer_norm(x, x.shape[begin_norm_axis:], scale, bias, epsilon)


def group_norm(
    x: Tensor,
    scale: Tensor | None,
    bias: Tensor | None,
    epsilon: float,
    groups: int,
    data_format: str,
    /,
) -> Tensor:
    return F.group_norm(x, groups, epsilon, scale, bias, data_format)


def instance_norm(
    x: Tensor, scale: Tensor | None, bias: Tensor | None, epsilon: float, /
) -> Tensor:
    return F.instance_norm(x, weight=scale, bias=bias, eps=epsilon)


def dropout(
    x: Tensor,
    seed_tensor: Tensor | None,
    p: Operand,
    is_test: bool,
    mode: str,
    seed: int,
    fix_seed: bool,
    /,
) -> Tensor:
    if not is_test:
        refuse("_C_ops.dropout", seed_tensor=seed_tensor is not None, fix_seed=fix_seed)
    mode = "downscale_in_infer" if mode == "downgrade_in_infer" else mode
    result = F.dropout(x, measured("dropout", p), training=not is_test, mode=mode)
    return _tensor.cast(x) if result is x else result


def embedding(x: Tensor, weight: Tensor, padding_idx: int, sparse: bool, /) -> Tensor:
    return F.embedding(x, weight, None if padding_idx < 0 else padding_idx, sparse=sparse)


def rnn(
    x: Tensor,
    pre_state: Sequence[Tensor],
    weight_list: Sequence[Tensor],
    sequence_length: Tensor | None,
    dropout_state: Tensor,
    /,
    *options: Any,
) -> tuple[Tensor, Tensor, list[Tensor]]:
    """Time comes first. The list has the two weights of each cell, and then the biases of each."""
    from paddle.nn.rnn import _loop

    dropout_prob, is_bidirec, _input_size, _hidden_size, num_layers, mode, seed, is_test = options
    rate = 0 if is_test else dropout_prob
    refuse("_C_ops.rnn", seed=seed and rate)
    ways, half = 2 if is_bidirec else 1, len(weight_list) // 2
    finals = []
    for depth in range(num_layers):
        x, outputs = F.dropout(x, rate) if depth else x, []
        for cell in range(depth * ways, (depth + 1) * ways):
            weights = [weight_list[start + 2 * cell + k] for start in (0, half) for k in (0, 1)]
            first = tuple([state[cell] for state in pre_state])
            states = first if mode == "LSTM" else first[0]
            output, last = _loop(mode, weights, cell % ways == 1, x, 0, states, sequence_length)
            outputs.append(output)
            finals.append(last if mode == "LSTM" else [last])
        x = _tensor.concat(outputs, -1)
    if sequence_length is not None:
        times = _tensor.iota([x.shape[0], 1, 1], sequence_length.dtype)
        x = _tensor.where(times < sequence_length[:, None], x, 0)
    return x, dropout_state, [paddle.stack(parts) for parts in zip(*finals, strict=True)]


def prelu(x: Tensor, alpha: Tensor, data_format: str, mode: str, /) -> Tensor:
    if mode == "element":
        return _tensor.where(x > 0, x, x * _tensor.reshape(alpha, x.shape[1:]))
    return F.prelu(x, paddle.flatten(alpha), data_format)


def mish(x: Tensor, threshold: float, /) -> Tensor:
    return x * _tensor.tanh(F.softplus(x, 1, threshold))


def temporal_shift(x: Tensor, seg_num: int, shift_ratio: float, data_format: str, /) -> Tensor:
    return F.temporal_shift(x, seg_num, shift_ratio, None, data_format)


# Losses. None of these reduces.


def bce_loss(input: Tensor, label: Tensor, /) -> Tensor:
    return F.binary_cross_entropy(input, label, None, "none")


def huber_loss(input: Tensor, label: Tensor, delta: float, /) -> Tensor:
    return F.smooth_l1_loss(input, label, "none", delta)


def sigmoid_cross_entropy_with_logits(
    x: Tensor, label: Tensor, pos_weight: Tensor | None, normalize: bool, ignore_index: int, /
) -> Tensor:
    check_alike("sigmoid_cross_entropy_with_logits", x, label)
    counts = _tensor.cast(label, int64) != ignore_index
    emphasis = 1 if pos_weight is None else pos_weight.detach()
    losses = _tensor.where(counts, (1 - label.detach()) * x - emphasis * F.log_sigmoid(x), 0)
    return losses / paddle.clip(paddle.sum(counts, None, x.dtype), 1) if normalize else losses


def cross_entropy_with_softmax(
    input: Tensor,
    label: Tensor,
    soft_label: bool,
    use_softmax: bool,
    numeric_stable_mode: bool,
    ignore_index: int,
    axis: int,
    /,
) -> tuple[Tensor, Tensor]:
    if label.ndim != input.ndim:
        raise ValueError(f"cross_entropy_with_softmax: labels of shape {label.shape} lack an axis")
    ignored = -100 if soft_label else ignore_index
    losses = F.cross_entropy(input, label, None, ignored, "none", soft_label, axis, use_softmax)
    return F.softmax(input, axis) if use_softmax else _tensor.cast(input), losses


# The function, how many arguments the kernel takes, and how many spatial axes it works on.
OF_A_RANK = {
    "bicubic_interp": (_interpolated, 12, 2),
    "bilinear_interp": (_interpolated, 12, 2),
    "conv2d_transpose": (_transposed, 10, 2),
    "conv3d": (_convolved, 8, 3),
    "conv3d_transpose": (_transposed, 10, 3),
    "depthwise_conv2d": (_convolved, 8, 2),
    "depthwise_conv2d_transpose": (_transposed, 10, 2),
    "linear_interp": (_interpolated, 12, 1),
    "max_pool2d_with_index": (_pooled_with_index, 7, 2),
    "max_pool3d_with_index": (_pooled_with_index, 7, 3),
    "nearest_interp": (_interpolated, 12, None),
    "pool2d": (_pooled, 11, 2),
    "pool3d": (_pooled, 11, 3),
    "trilinear_interp": (_interpolated, 12, 3),
}
