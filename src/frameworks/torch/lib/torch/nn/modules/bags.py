"""Embeddings that are reduced in groups."""

from __future__ import annotations

from torch._api import Any, DType, Tensor
from torch.nn import functional as F
from torch.nn.modules.linear import _Table
from torch.nn.modules.options import shown, unusual


class EmbeddingBag(_Table):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        options = padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse
        super().__init__(num_embeddings, embedding_dim, *options, _weight, False, device, dtype)
        self.mode, self.include_last_offset = mode, include_last_offset

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        options = self.max_norm, self.norm_type, self.scale_grad_by_freq, self.mode, self.sparse
        others = per_sample_weights, self.include_last_offset, self.padding_idx
        return F.embedding_bag(input, self.weight, offsets, *options, *others)

    def extra_repr(self) -> str:
        text = unusual(self, max_norm=None, norm_type=2, scale_grad_by_freq=False)
        text += f", mode={self.mode!r}{unusual(self, padding_idx=None)}"
        return shown(self, "=num_embeddings =embedding_dim") + text
