"""Attention with several heads, and the encoders and decoders made of it."""

from __future__ import annotations

import math
from collections import namedtuple

import _tensor

from paddle._api import Any, DType, Tensor
from paddle.framework import converted
from paddle.nn import functional
from paddle.nn.common import Dropout, Linear
from paddle.nn.container import LayerList
from paddle.nn.layer import Layer
from paddle.nn.norm import LayerNorm
from paddle.tensor.creation import full


def _convert_attention_mask(attn_mask: Tensor | None, dtype: DType) -> Tensor | None:
    """What to add to the scores. A mask of bools or integers is 1 where attention may go."""
    if attn_mask is None:
        return None
    bias = converted(attn_mask, dtype)
    return bias if attn_mask.dtype.is_floating_point or bias is attn_mask else (bias - 1) * 1e9


class MultiHeadAttention(Layer):
    """A `Cache` grows by each call's keys and values. A `StaticCache` stands in for them."""

    Cache = namedtuple("Cache", "k v")
    StaticCache = namedtuple("StaticCache", "k v")

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        super().__init__()
        if num_heads < 1 or embed_dim % num_heads != 0:
            raise ValueError(f"MultiHeadAttention: {embed_dim} does not make {num_heads} heads")
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.dropout, self.need_weights = dropout, need_weights
        self.kdim, self.vdim = kdim or embed_dim, vdim or embed_dim
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            Linear(width, embed_dim, weight_attr, bias_attr)
            for width in (embed_dim, self.kdim, self.vdim, embed_dim)
        )

    def _by_head(self, x: Tensor) -> Tensor:
        return x.reshape([*x.shape[:2], self.num_heads, self.head_dim]).transpose([0, 2, 1, 3])

    def compute_kv(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        return self._by_head(self.k_proj(key)), self._by_head(self.v_proj(value))

    def gen_cache(self, key: Tensor, value: Tensor | None = None, type: Any = Cache) -> Any:
        if type is self.StaticCache:
            return self.StaticCache(*self.compute_kv(key, value))
        if value is None:
            shape = [key.shape[0], self.num_heads, 0, self.head_dim]
            key = value = _tensor.fill(shape, key.dtype, 0)
        return self.Cache(key, value)

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        if isinstance(cache, self.StaticCache):
            keys, values = cache
        else:
            keys, values = self.compute_kv(
                query if key is None else key, query if value is None else value
            )
        if isinstance(cache, self.Cache):
            keys, values = _tensor.concat([cache.k, keys], 2), _tensor.concat([cache.v, values], 2)
            cache = self.Cache(keys, values)

        scores = _tensor.matmul(self._by_head(self.q_proj(query)) * self.head_dim**-0.5, keys.mT)
        if attn_mask is not None:
            scores = scores + _convert_attention_mask(attn_mask, scores.dtype)
        weights = functional.dropout(functional.softmax(scores), self.dropout, None, self.training)
        result = self.out_proj(_tensor.matmul(weights, values).transpose([0, 2, 1, 3]).flatten(2))
        extras = ([weights] if self.need_weights else []) + ([] if cache is None else [cache])
        return (result, *extras) if extras else result


class _Block(Layer):
    """Some attentions and then a perceptron, each inside a residual connection with a norm."""

    _attentions: tuple[str, ...]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        layer_norm_eps: float = 1e-05,
    ) -> None:
        super().__init__()
        if dim_feedforward < 1:
            raise AssertionError(f"dim_feedforward {dim_feedforward} is not positive")
        self._config: dict[str, Any] = {"d_model": d_model, "nhead": nhead}
        self._config.update(dropout=dropout, activation=activation, attn_dropout=attn_dropout)
        self._config.update(act_dropout=act_dropout, normalize_before=normalize_before)
        self._config.update(weight_attr=weight_attr, bias_attr=bias_attr)
        self._config.update(dim_feedforward=dim_feedforward, layer_norm_eps=layer_norm_eps)
        parts = len(self._attentions) + 1
        weights, biases = (
            attr if isinstance(attr, (list, tuple)) else [attr] * parts
            for attr in (weight_attr, bias_attr)
        )
        rate = dropout if attn_dropout is None else attn_dropout
        for part, name in enumerate(self._attentions):
            attrs = {"weight_attr": weights[part], "bias_attr": biases[part]}
            self.add_sublayer(name, MultiHeadAttention(d_model, nhead, rate, **attrs))
        self.linear1 = Linear(d_model, dim_feedforward, weights[-1], biases[-1])
        self.dropout = Dropout(dropout if act_dropout is None else act_dropout)
        self.linear2 = Linear(dim_feedforward, d_model, weights[-1], biases[-1])
        for part in range(1, parts + 1):
            self.add_sublayer(f"norm{part}", LayerNorm(d_model, layer_norm_eps))
        for part in range(1, parts + 1):
            self.add_sublayer(f"dropout{part}", Dropout(dropout))
        self.activation = getattr(functional, activation)
        self.normalize_before = normalize_before

    def _attend(
        self, attention: Layer, norm: Layer, drop: Layer, x: Any, memory: Any, mask: Any, cache: Any
    ) -> tuple[Tensor, Any]:
        change = attention(norm(x) if self.normalize_before else x, memory, memory, mask, cache)
        if cache is not None:
            change, cache = change
        return self._join(norm, x, drop(change)), cache

    def _perceive(self, norm: Layer, drop: Layer, x: Tensor) -> Tensor:
        hidden = self.activation(self.linear1(norm(x) if self.normalize_before else x))
        return self._join(norm, x, drop(self.linear2(self.dropout(hidden))))

    def _join(self, norm: Layer, x: Tensor, change: Tensor) -> Tensor:
        return x + change if self.normalize_before else norm(x + change)


class TransformerEncoderLayer(_Block):
    _attentions = ("self_attn",)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        x, cache = self._attend(
            self.self_attn, self.norm1, self.dropout1, src, None, src_mask, cache
        )
        x = self._perceive(self.norm2, self.dropout2, x)
        return x if cache is None else (x, cache)

    def gen_cache(self, src: Tensor) -> Any:
        return self.self_attn.gen_cache(src)


class TransformerDecoderLayer(_Block):
    _attentions = ("self_attn", "cross_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        own, fixed = cache or (None, None)
        x, own = self._attend(self.self_attn, self.norm1, self.dropout1, tgt, None, tgt_mask, own)
        x, _ = self._attend(
            self.cross_attn, self.norm2, self.dropout2, x, memory, memory_mask, fixed
        )
        x = self._perceive(self.norm3, self.dropout3, x)
        return x if cache is None else (x, (own, fixed))

    def gen_cache(self, memory: Tensor) -> Any:
        fixed = self.cross_attn.gen_cache(memory, memory, MultiHeadAttention.StaticCache)
        return self.self_attn.gen_cache(memory), fixed


class _Stack(Layer):
    """The layers after the first are new ones, made with the same arguments."""

    def __init__(self, first: Any, num_layers: int, norm: Layer | None) -> None:
        super().__init__()
        rest = [type(first)(**first._config) for _ in range(num_layers - 1)]
        self.layers = LayerList([first, *rest])
        self.num_layers, self.norm = num_layers, norm

    def _run(self, x: Tensor, context: tuple[Any, ...], caches: Any) -> Any:
        updated = []
        for depth, layer in enumerate(self.layers):
            if caches is None:
                x = layer(x, *context)
            else:
                x, cache = layer(x, *context, caches[depth])
                updated.append(cache)
        x = x if self.norm is None else self.norm(x)
        return x if caches is None else (x, updated)


class TransformerEncoder(_Stack):
    def __init__(self, encoder_layer: Layer, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(encoder_layer, num_layers, norm)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        return self._run(src, (src_mask,), cache)

    def gen_cache(self, src: Tensor) -> list[Any]:
        return [layer.gen_cache(src) for layer in self.layers]


class TransformerDecoder(_Stack):
    def __init__(self, decoder_layer: Layer, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        return self._run(tgt, (memory, tgt_mask, memory_mask), cache)

    def gen_cache(self, memory: Tensor, do_zip: bool = False) -> list[Any]:
        caches = [layer.gen_cache(memory) for layer in self.layers]
        return list(zip(*caches, strict=True)) if do_zip else caches


def _for_both(attr: Any) -> tuple[Any, Any]:
    """An encoder's and a decoder's, from those of self-attention, cross-attention and the rest."""
    if not isinstance(attr, (list, tuple)):
        return attr, attr
    if not 1 <= len(attr) <= 3:
        raise AssertionError(f"Transformer: a list of attributes has 1 to 3, not {len(attr)}")
    return [attr[0], attr[-1]], [attr[0], attr[1 if len(attr) == 3 else 0], attr[-1]]


class Transformer(Layer):
    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        custom_encoder: Layer | None = None,
        custom_decoder: Layer | None = None,
    ) -> None:
        super().__init__()
        if min(d_model, nhead, dim_feedforward) < 1:
            raise AssertionError("Transformer: d_model, nhead and dim_feedforward must be positive")
        sizes = d_model, nhead, dim_feedforward
        options = *sizes, dropout, activation, attn_dropout, act_dropout, normalize_before
        weights, biases = _for_both(weight_attr), _for_both(bias_attr)
        if custom_encoder is None:
            encoding = TransformerEncoderLayer(*options, weights[0], biases[0])
            custom_encoder = TransformerEncoder(encoding, num_encoder_layers, LayerNorm(d_model))
        if custom_decoder is None:
            decoding = TransformerDecoderLayer(*options, weights[1], biases[1])
            custom_decoder = TransformerDecoder(decoding, num_decoder_layers, LayerNorm(d_model))
        self.encoder, self.decoder = custom_encoder, custom_decoder
        self.d_model, self.nhead = d_model, nhead

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
    ) -> Tensor:
        memory = self.encoder(src, src_mask=_convert_attention_mask(src_mask, src.dtype))
        tgt_mask = _convert_attention_mask(tgt_mask, tgt.dtype)
        memory_mask = _convert_attention_mask(memory_mask, memory.dtype)
        return self.decoder(tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def generate_square_subsequent_mask(self, length: int | Tensor) -> Tensor:
        return full([length, length], -math.inf).triu(1)
