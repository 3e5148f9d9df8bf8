"""Special functions. Most are the package's own, some under other names."""

from __future__ import annotations

import math

import _tensor
from _composites import special
from _tensor import where

import torch
from torch._api import Any, Tensor, named, respelled
from torch._families.elementary import binary, in_float64, times_log

_SAME = """digamma erf erfc erfinv exp2 expm1 i0 log1p log_softmax logit logsumexp polygamma round
    sinc softmax xlogy"""
globals().update({name: getattr(torch, name) for name in _SAME.split()})
expit, gammaln, multigammaln, psi = torch.sigmoid, torch.lgamma, torch.mvlgamma, torch.digamma
gammainc, gammaincc, modified_bessel_i0 = torch.igamma, torch.igammac, torch.i0
xlog1py = respelled(binary("xlog1py", times_log(_tensor.log1p), "all", takes_numbers=True))


def _unary(name: str, formula: Any) -> Any:
    def apply(input: Tensor) -> Tensor:
        return in_float64(formula, input)

    return respelled(named(name, apply))


entr = _unary("entr", lambda x: where(x < 0, -math.inf, -torch.xlogy(x, x)))
erfcx = _unary("erfcx", special.scaled_erfc)
i0e = _unary("i0e", lambda x: special.bessel_i(0, x, True))
i1 = modified_bessel_i1 = _unary("i1", lambda x: special.bessel_i(1, x, False))
i1e = _unary("i1e", lambda x: special.bessel_i(1, x, True))
log_ndtr = _unary("log_ndtr", special.log_normal_share)
ndtr = _unary("ndtr", lambda x: special.erfc(x * -math.sqrt(0.5)) / 2)
ndtri = _unary("ndtri", special.normal_quantile)
