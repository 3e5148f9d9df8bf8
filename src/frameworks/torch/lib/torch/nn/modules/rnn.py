"""Recurrent layers and their cells. Each weight stacks a matrix for each gate."""

from __future__ import annotations

import _tensor
from _composites import rows_of
from _composites.pointwise import sigmoid
from _composites.recurrence import MODES, each_state, looped, scanned

import torch
from torch._api import Any, DType, Tensor
from torch._casts import is_casting, lowered, refuse
from torch.nn import functional as F
from torch.nn import init
from torch.nn.modules.module import Module
from torch.nn.modules.options import new_parameter, unusual
from torch.nn.utils.rnn import PackedSequence, pack_like, unpacked

_GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}


def _reset(module: Any) -> None:
    bound = module.hidden_size**-0.5 if module.hidden_size else 0
    for parameter in module.parameters():
        init.uniform_(parameter, -bound, bound)


def _first_states(module: Any, hx: Any, x: Tensor, lead: list[int], sizes: list[int]) -> Any:
    """Checks or makes a state of each size. Only several are a tuple."""
    if hx is None:
        states = [_tensor.fill([*lead, size], x.dtype, 0) for size in sizes]
    else:
        states = list(hx) if len(sizes) > 1 else [hx]
    shapes = [(*lead, size) for size in sizes]
    are_unlike = any([s.dtype is not x.dtype for s in states]) and not is_casting()
    if [state.shape for state in states] != shapes or are_unlike:
        raise RuntimeError(f"{type(module).__name__}: expected states of {x.dtype} {shapes}")
    return tuple(states) if len(sizes) > 1 else states[0]


def _step(
    mode: str, given: Tensor, states: Any, weight: Tensor, bias: Any, projection: Any = None
) -> Any:
    rule, squash = MODES[mode]
    output, states = rule(given, states, lambda h: F.linear(h, weight, bias), sigmoid, squash)
    if projection is None:
        return output, states
    output = F.linear(output, projection)
    return output, (output, states[1])


class RNNCellBase(Module):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool,
        num_chunks: int,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        rows = num_chunks * hidden_size
        self.weight_ih = new_parameter([rows, input_size], device, dtype)
        self.weight_hh = new_parameter([rows, hidden_size], device, dtype)
        self.register_parameter("bias_ih", new_parameter([rows], device, dtype, bias))
        self.register_parameter("bias_hh", new_parameter([rows], device, dtype, bias))
        self.reset_parameters()

    reset_parameters = _reset

    def _advance(self, mode: str, input: Tensor, hx: Any) -> Any:
        if input.ndim not in (1, 2):
            raise ValueError(f"{type(self).__name__}: expected 1 or 2 axes, not {input.shape}")
        states = _first_states(
            self, hx, input, input.shape[:-1], [self.hidden_size] * (1 + (mode == "LSTM"))
        )
        if input.ndim == 1:
            batch = self._advance(mode, input[None], each_state(lambda x: x[None], states))
            return each_state(lambda x: x[0], batch)
        given = F.linear(input, self.weight_ih, self.bias_ih)
        return _step(mode, given, states, self.weight_hh, self.bias_hh)[1]

    def extra_repr(self) -> str:
        text = f"{self.input_size}, {self.hidden_size}{unusual(self, bias=True)}"
        return text + unusual(self, nonlinearity="tanh") if isinstance(self, RNNCell) else text


class RNNCell(RNNCellBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        if self.nonlinearity not in ("tanh", "relu"):
            raise RuntimeError(f"RNNCell: there is no nonlinearity {self.nonlinearity!r}")
        return self._advance(f"RNN_{self.nonlinearity.upper()}", input, hx)


class _GatedCell(RNNCellBase):
    _mode: str

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, _GATES[type(self)._mode], device, dtype)

    def forward(self, input: Tensor, hx: Any = None) -> Any:
        return self._advance(type(self)._mode, input, hx)


class GRUCell(_GatedCell):
    _mode = "GRU"


class LSTMCell(_GatedCell):
    _mode = "LSTM"


class RNNBase(Module):
    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if mode not in _GATES or (proj_size and mode != "LSTM"):
            raise ValueError(f"there is no mode {mode!r} with proj_size {proj_size}")
        if not (0 <= dropout <= 1 and 0 <= proj_size < hidden_size and num_layers > 0):
            raise ValueError(
                f"{mode}: dropout, proj_size, hidden_size or num_layers is out of range"
            )
        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.bias, self.batch_first = num_layers, bias, batch_first
        self.dropout, self.bidirectional, self.proj_size = float(dropout), bidirectional, proj_size
        rows, size, ways = (
            _GATES[mode] * hidden_size,
            proj_size or hidden_size,
            1 + bool(bidirectional),
        )
        self._all_weights: list[list[str]] = []
        for layer in range(num_layers):
            shapes = {
                "weight_ih": [rows, size * ways if layer else input_size],
                "weight_hh": [rows, size],
            }
            shapes |= {"bias_ih": [rows], "bias_hh": [rows]} if bias else {}
            shapes |= {"weight_hr": [proj_size, hidden_size]} if proj_size else {}
            for suffix in ("", "_reverse")[:ways]:
                self._all_weights.append([f"{stem}_l{layer}{suffix}" for stem in shapes])
                for name, shape in zip(self._all_weights[-1], shapes.values(), strict=True):
                    setattr(self, name, new_parameter(shape, device, dtype))
        self._flat_weights_names = sum(self._all_weights, [])
        self.reset_parameters()

    reset_parameters = _reset

    @property
    def all_weights(self) -> list[list[Tensor]]:
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights(self) -> list[Tensor]:
        return sum(self.all_weights, [])

    def flatten_parameters(self) -> None:
        """Only cuDNN cares where the weights lie."""

    def _scan(
        self, x: Tensor, weights: list[Tensor], states: Any, lengths: Any, is_reverse: bool
    ) -> Any:
        # Under autocast, PyTorch's GRU, and its LSTM when that goes by steps, keep a wide state.
        is_wide = self.mode == "GRU" or (self.mode == "LSTM" and lengths is not None)
        by_steps = self.proj_size or (is_wide and is_casting())
        if not by_steps:
            x, weights, states = lowered(x, weights, states)
            if self.mode == "LSTM" and x.dtype is torch.float16:
                refuse("LSTM in float16")  # PyTorch's answer depends on the processor.
        first, second = weights[2:4] if self.bias else (None, None)
        given = F.linear(x, weights[0], first)
        if not by_steps:
            second = second if self.bias else _tensor.fill(given.shape[2:], x.dtype, 0)
            return looped(self.mode, given, weights[1], second, states, lengths, is_reverse)

        def step(given: Tensor, states: Any) -> Any:
            projection = weights[-1] if self.proj_size else None
            return _step(self.mode, given, states, weights[1], second, projection)

        outputs, states = scanned(step, rows_of(given), states, lengths, is_reverse, {})
        return torch.stack(outputs), states

    def _run(self, x: Tensor, states: Any, lengths: Any) -> tuple[Tensor, Any]:
        """`x` is [time, batch, size]."""
        if x.shape[0] == 0 or x.shape[2] != self.input_size:
            raise RuntimeError(
                f"{self.mode}: expected steps of size {self.input_size}, not {x.shape}"
            )
        ways, weights, lasts = 1 + bool(self.bidirectional), self.all_weights, []
        for layer in range(self.num_layers):
            x, outputs = F.dropout(x, self.dropout, self.training and layer > 0), []
            for at in range(layer * ways, (layer + 1) * ways):
                first = each_state(lambda state, at=at: state[at], states)
                output, last = self._scan(x, weights[at], first, lengths, at % ways == 1)
                outputs.append(output)
                lasts.append(last)
            x = _tensor.concat(outputs, 2)
        return x, each_state(lambda *parts: torch.stack(parts), *lasts)

    def forward(self, input: Any, hx: Any = None) -> tuple[Any, Any]:
        sizes = [self.proj_size or self.hidden_size] + [self.hidden_size] * (self.mode == "LSTM")
        count = len(self._all_weights)
        if isinstance(input, PackedSequence):
            x, lengths = unpacked(input)
            x, states = self._run(
                x, _first_states(self, hx, x, [count, x.shape[1]], sizes), lengths
            )
            return pack_like(input, x), states
        is_unlike = input.dtype is not self.weight_ih_l0.dtype and not is_casting()
        if input.ndim not in (2, 3) or is_unlike:
            raise ValueError(f"{self.mode}: cannot take {input.dtype} of shape {list(input.shape)}")
        swaps = self.batch_first and input.ndim == 3
        x = input.transpose(0, 1) if swaps else input
        states = _first_states(self, hx, x, [count, *x.shape[1:-1]], sizes)
        if x.ndim == 2:
            batch = self._run(x[:, None], each_state(lambda state: state[:, None], states), None)
            return each_state(lambda each: each[:, 0], batch)
        x, states = self._run(x, states, None)
        return x.transpose(0, 1) if swaps else x, states

    def extra_repr(self) -> str:
        usual = dict(
            proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0, bidirectional=False
        )
        return f"{self.input_size}, {self.hidden_size}{unusual(self, **usual)}"


class RNN(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(
            f"RNN_{nonlinearity.upper()}", input_size, hidden_size, num_layers, *args, **options
        )
        self.nonlinearity = nonlinearity


class GRU(RNNBase):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__("GRU", *args, **options)


class LSTM(RNNBase):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__("LSTM", *args, **options)
