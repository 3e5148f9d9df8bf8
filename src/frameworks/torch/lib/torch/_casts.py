"""What `autocast` does to the arguments of each op.

While the mode is on, a call of a function that has a rule comes to `for_call` first (signatures.c).
An op that is part of another is left alone, but layers call ops as a program does.
"""

from __future__ import annotations

import _sotto
import _tensor
from _composites import Any, converted, float32, float64
from _torch import autocast_dtype, cast_rules

# The modules whose calls are parts of ops.
_OPS = (
    *"_complex _composites _einsum _fourier _linalg numpy".split(),
    *"torch._families torch.linalg torch.nn.utils.norms torch.optim".split(),
)


def _is_eligible(x: Any) -> bool:
    return isinstance(x, _tensor.Tensor) and x.dtype.is_floating_point and x.dtype is not float64


def cast(value: Any, dtype: Any) -> Any:
    if type(value) in (tuple, list):
        return type(value)([cast(each, dtype) for each in value])
    if isinstance(value, dict):
        return {key: cast(each, dtype) for key, each in value.items()}
    return converted(value, dtype) if _is_eligible(value) else value


def is_casting() -> bool:
    return autocast_dtype.cell_contents is not None


def lowered(*args: Any) -> Any:
    return cast(args, autocast_dtype.cell_contents) if is_casting() else args


def in_full(*args: Any) -> Any:
    return cast(args, float32) if is_casting() else args


def under(dtype: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Calls it with the mode set to `dtype`, or off."""
    outer, autocast_dtype.cell_contents = autocast_dtype.cell_contents, dtype
    try:
        return function(*args, **kwargs)
    finally:
        autocast_dtype.cell_contents = outer


def refuse(what: str) -> None:
    if is_casting():
        raise _sotto.unsupported(f"{what} under torch.autocast")


def contracted(operands: Any, terms: list[str], summed: list[str]) -> Any:
    """Those of `einsum`, which is lowered only if it comes to a product of matrices."""
    if len(operands) < 2 or not summed or not is_casting():
        return operands
    if len(operands) > 2:
        return _unknown("einsum of more than two operands", operands)
    sizes = [dict(zip(term, x.shape, strict=True)) for term, x in zip(terms, operands, strict=True)]
    is_product = any([sizes[0].get(n, 1) != 1 and sizes[1].get(n, 1) != 1 for n in summed])
    return lowered(*operands) if is_product else operands


def _floats(args: Any) -> list[Any]:
    parts = [x for each in args for x in (each if isinstance(each, (tuple, list)) else [each])]
    return [x.dtype for x in parts if _is_eligible(x)]


def _widest(op: str, args: Any) -> Any:
    dtypes = _floats(args)
    for each in dtypes:  # The other dtype of 16 bits may only follow float32.
        if each is float32:
            return cast(args, float32)
        if each is not autocast_dtype.cell_contents:
            raise RuntimeError(f"{op}: autocast to {autocast_dtype.cell_contents} met {each}")
    return args


def _unknown(op: str, args: Any) -> Any:
    if _floats(args):
        refuse(op)
    return args


def _unknown_if_narrow(op: str, args: Any) -> Any:
    return _unknown(op, args) if any([each is not float32 for each in _floats(args)]) else args


def _full(op: str, args: Any) -> Any:
    return cast(args, float32)


def _only_if(is_cast: Any, rule: Any = _full) -> Any:
    return lambda op, args: rule(op, args) if is_cast(*args) else args


for _rule, _names in {
    lambda op, args: lowered(*args): """addbmm addmm baddbmm bmm conv1d conv2d conv3d
        conv_transpose1d conv_transpose2d conv_transpose3d linear matmul mm prelu
        scaled_dot_product_attention vecdot""",
    _full: """adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d grid_sample max_unpool1d
        max_unpool2d max_unpool3d cdist nanquantile polar prod quantile stft trace view_as_complex
        binary_cross_entropy binary_cross_entropy_with_logits cosine_embedding_loss cross_entropy
        ctc_loss hinge_embedding_loss huber_loss kl_div margin_ranking_loss
        multi_margin_loss multilabel_margin_loss nll_loss poisson_nll_loss smooth_l1_loss
        soft_margin_loss triplet_margin_loss
        fft fft2 fftn hfft ifft ifft2 ifftn ihfft irfft irfft2 irfftn rfft rfft2 rfftn
        cholesky cholesky_ex cholesky_inverse cholesky_solve eig eigh eigvals eigvalsh
        householder_product inv inv_ex inverse lstsq matrix_rank pinverse qr solve svd svdvals""",
    _widest: "cat column_stack dstack hstack index_copy stack vstack",
    _only_if(lambda x, target, *options: options[3] is None): "l1_loss mse_loss",  # with no weight
    _only_if(lambda x, *options: not options[5]): "max_pool3d",  # with no indices
    _only_if(
        lambda x, sides, mode, _: mode == "replicate" or (mode == "reflect" and len(sides) < 6)
    ): "pad",
    _only_if(lambda x, *options: x.ndim == 5 and options[2] == "area"): "interpolate",
    _only_if(lambda *args: len(args) == 2): "cond",  # that of `linalg`
    _unknown_if_narrow: "local_response_norm lp_pool3d solve_triangular",
    lambda op, args: refuse(op): "corrcoef cov",
    _unknown: "affine_grid bilinear inner matrix_exp matrix_power multi_dot pinv tensordot",
}.items():
    cast_rules.update(dict.fromkeys(_names.split(), _rule))


def for_call(op: str, caller: str | None, args: tuple[Any, ...]) -> Any:
    """`caller` is a module, if it is one of the framework's."""
    if op not in cast_rules or (caller is not None and caller.startswith(_OPS)):
        return args
    return cast_rules[op](op, args)
