"""Recurrent layers. A cell takes one step; `RNN` is the loop over time.

The loop is one op for the cells that are here. With any other, a trace unrolls it.
"""

from __future__ import annotations

import _sotto
import _tensor
from _composites.recurrence import each_state, gru_step, looped, lstm_step, scanned, simple_step

from paddle._api import Any, DType, Name, Tensor, refuse
from paddle.nn.container import LayerList
from paddle.nn.functional import dropout, linear, relu, sigmoid, tanh
from paddle.nn.functional.checks import check_alike, check_integers, check_shape
from paddle.nn.initializer import Constant, Uniform
from paddle.nn.layer import Layer
from paddle.nn.options import derived, unusual
from paddle.tensor.manipulation import stack, unbind


def _filled(shape: Any, batch: int, dtype: DType, value: float) -> Any:
    if isinstance(shape[0], int):
        return _tensor.fill([batch, *(shape[1:] if shape[0] == -1 else shape)], dtype, value)
    dtypes = dtype if isinstance(dtype, (list, tuple)) else [dtype] * len(shape)
    return tuple([_filled(each, batch, of, value) for each, of in zip(shape, dtypes, strict=True)])


def _unprojected(layer: Layer) -> int:
    return 0


class RNNCellBase(Layer):
    """`forward(inputs, states)` gives the output and the new states."""

    def get_initial_states(
        self,
        batch_ref: Tensor,
        shape: Any = None,
        dtype: DType = None,
        init_value: float = 0.0,
        batch_dim_idx: int = 0,
    ) -> Any:
        batch = batch_ref.shape[batch_dim_idx]
        if dtype is None and type(self).state_dtype is not RNNCellBase.state_dtype:
            dtype = self.state_dtype
        return _filled(shape or self.state_shape, batch, dtype or batch_ref.dtype, init_value)

    @property
    def state_shape(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no state_shape")

    @property
    def state_dtype(self) -> DType:
        raise NotImplementedError(f"{type(self).__name__} has no state_dtype")


class _GatedCell(RNNCellBase):
    """Each weight stacks one [hidden, input] matrix for each gate."""

    _gates: int

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        if hidden_size < 1:
            raise ValueError(f"{type(self).__name__}: hidden_size {hidden_size} is not positive")
        self.input_size, self.hidden_size = input_size, hidden_size
        self._gate_activation, self._activation = sigmoid, tanh
        rows = self._gates * hidden_size
        self.weight_ih = self._parameter([rows, input_size], weight_ih_attr, 1.0)
        self.weight_hh = self._parameter([rows, hidden_size], weight_hh_attr, 1.0)
        self.bias_ih = self._parameter([rows], bias_ih_attr, 0.0)
        self.bias_hh = self._parameter([rows], bias_hh_attr, 0.0)

    def _parameter(self, shape: list[int], attr: Any, neutral: float) -> Tensor:
        """One that is switched off still exists, frozen at a constant."""
        if attr is False:
            frozen = self.create_parameter(shape, Constant(neutral))
            frozen.trainable = False
            return frozen
        bound = self.hidden_size**-0.5
        return self.create_parameter(shape, attr, None, len(shape) == 1, Uniform(-bound, bound))

    @property
    def state_shape(self) -> Any:
        return (self.hidden_size,)

    def forward(self, inputs: Tensor, states: Any = None) -> tuple[Tensor, Any]:
        if states is None:
            states = self.get_initial_states(inputs)
        rule, gate, squash = self._recurrence()

        def recall(hidden: Tensor) -> Tensor:
            return linear(hidden, self.weight_hh.T, self.bias_hh)

        return rule(linear(inputs, self.weight_ih.T, self.bias_ih), states, recall, gate, squash)

    def extra_repr(self) -> str:
        activation = getattr(self, "activation", "tanh")
        return f"{self.input_size}, {self.hidden_size}" + unusual(activation=(activation, "tanh"))


class SimpleRNNCell(_GatedCell):
    _gates = 1

    def __init__(
        self, input_size: int, hidden_size: int, activation: str = "tanh", *rest: Any, **named: Any
    ) -> None:
        super().__init__(input_size, hidden_size, *rest, **named)
        if activation not in ("tanh", "relu"):
            raise ValueError(f"SimpleRNNCell: there is no activation {activation!r}")
        self.activation, self._activation_fn = activation, tanh if activation == "tanh" else relu

    def _recurrence(self) -> tuple[Any, Any, Any]:
        return simple_step, None, self._activation_fn


class GRUCell(_GatedCell):
    _gates = 3

    def _recurrence(self) -> tuple[Any, Any, Any]:
        return gru_step, self._gate_activation, self._activation


class LSTMCell(_GatedCell):
    _gates = 4
    proj_size = derived("proj_size", _unprojected)

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        proj_size: int = 0,
        name: Name = None,
    ) -> None:
        refuse("LSTMCell", proj_size=proj_size)
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(input_size, hidden_size, *attrs, name)

    @property
    def state_shape(self) -> Any:
        return (self.hidden_size,), (self.hidden_size,)

    def _recurrence(self) -> tuple[Any, Any, Any]:
        return lstm_step, self._gate_activation, self._activation


_MODES = {
    "RNN_TANH": (simple_step, tanh),
    "RNN_RELU": (simple_step, relu),
    "GRU": (gru_step, tanh),
    "LSTM": (lstm_step, tanh),
}


_STOCK_CELLS, _STOCK_FORWARD = (SimpleRNNCell, GRUCell, LSTMCell), _GatedCell.forward


def _time_axis(owner: Layer, inputs: Tensor) -> int:
    axis = _tensor.resolve_axis("unbind", 0 if owner.time_major else 1, inputs.ndim)
    if inputs.shape[axis] == 0:
        raise ValueError(f"{type(owner).__name__}: shape {inputs.shape} has no time steps")
    return axis


def _stock_mode(cell: Any, inputs: Tensor, states: Any, time_axis: int) -> str | None:
    """The mode that does just what calling the cell would, if there is one."""
    if (
        type(cell) not in _STOCK_CELLS
        or getattr(cell.forward, "__func__", None) is not _STOCK_FORWARD
        or cell._hook_tables is not None
        or inputs.ndim != 3
        or cell.bias_hh is None
    ):
        return None
    rule, gate, squash = cell._recurrence()
    parts = states if rule is lstm_step and isinstance(states, (tuple, list)) else [states]
    shape = [inputs.shape[1 - time_axis], cell.hidden_size]
    fits = len(parts) == (2 if rule is lstm_step else 1) and all(
        isinstance(part, Tensor) and part.dtype is inputs.dtype and part.shape == shape
        for part in parts
    )
    modes = [mode for mode, pair in _MODES.items() if pair == (rule, squash)]
    return modes[0] if modes and fits and (gate is None or gate is sigmoid) else None


def _loop(
    mode: str,
    weights: Any,
    is_reverse: bool,
    inputs: Tensor,
    time_axis: int,
    states: Any,
    lengths: Any,
) -> tuple[Tensor, Any]:
    weight_ih, weight_hh, bias_ih, bias_hh = weights
    order = [time_axis, 1 - time_axis, 2]
    given = _tensor.permute(linear(inputs, weight_ih.T, bias_ih), order)
    rows, size = given.shape[2], weight_hh.shape[1]
    check_shape(mode, "weight_hh", weight_hh, [rows, size])
    check_shape(mode, "bias_hh", bias_hh, [rows])
    outputs, last = looped(mode, given, weight_hh, bias_hh, states, lengths, is_reverse)
    return _tensor.cast(_tensor.permute(outputs, order)), last


class RNN(Layer):
    def __init__(self, cell: Layer, is_reverse: bool = False, time_major: bool = False) -> None:
        super().__init__()
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major

    def forward(
        self,
        inputs: Tensor,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        return _scan(
            self, self.cell, self.is_reverse, inputs, initial_states, sequence_length, kwargs
        )


def _scan(
    owner: Layer, cell: Any, is_reverse: bool, inputs: Any, states: Any, lengths: Any, kwargs: Any
) -> tuple[Any, Any]:
    time_axis = _time_axis(owner, inputs)
    if states is None:
        states = cell.get_initial_states(batch_ref=inputs, batch_dim_idx=1 - time_axis)
    if not kwargs and (mode := _stock_mode(cell, inputs, states, time_axis)):
        weights = cell.weight_ih, cell.weight_hh, cell.bias_ih, cell.bias_hh
        return _loop(mode, weights, is_reverse, inputs, time_axis, states, lengths)
    outputs, states = scanned(cell, unbind(inputs, time_axis), states, lengths, is_reverse, kwargs)
    return each_state(lambda *parts: stack(parts, time_axis), *outputs), states


class BiRNN(Layer):
    def __init__(self, cell_fw: Layer, cell_bw: Layer, time_major: bool = False) -> None:
        super().__init__()
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    def forward(
        self,
        inputs: Tensor,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        first, last = (None, None) if initial_states is None else initial_states
        ahead, first = _scan(self, self.cell_fw, False, inputs, first, sequence_length, kwargs)
        back, last = _scan(self, self.cell_bw, True, inputs, last, sequence_length, kwargs)
        return each_state(lambda *pair: _tensor.concat(pair, -1), ahead, back), (first, last)


def _refuse_buffers(layer: Layer) -> None:
    raise _sotto.unsupported("the buffers of Paddle's fused recurrent kernel")


class RNNBase(LayerList):
    """A stack of loops. Its states are [layer * direction, batch, hidden].

    Each parameter has a second name such as `weight_ih_l0_reverse`; Paddle's states list both.
    Like Paddle's fused kernel, a call goes by `mode` and `_all_weights` and passes the loops by,
    unless `could_use_cudnn` is false.
    """

    _cell: type[_GatedCell]
    proj_size = derived("proj_size", _unprojected)
    _flat_weight = _dropout_state = property(_refuse_buffers)
    state_components = derived("state_components", lambda rnn: 2 if rnn.mode == "LSTM" else 1)

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        *cell_options: Any,
        **named_cell_options: Any,
    ) -> None:
        super().__init__()
        if direction not in ("forward", "bidirect", "bidirectional"):
            raise ValueError(f"{type(self).__name__}: there is no direction {direction!r}")
        if num_layers < 1:
            raise ValueError(f"{type(self).__name__}: num_layers {num_layers} is not positive")
        self.input_size, self.hidden_size, self.num_layers = input_size, hidden_size, num_layers
        self.time_major, self.dropout = time_major, dropout
        self.num_directions = 1 if direction == "forward" else 2
        for depth in range(num_layers):
            width = hidden_size * self.num_directions if depth else input_size
            cells = []
            for suffix in ("", "_reverse")[: self.num_directions]:
                cells.append(self._cell(width, hidden_size, *cell_options, **named_cell_options))
                for name, parameter in cells[-1].named_parameters():
                    if named_cell_options.get(f"{name}_attr") is not False:
                        self.add_parameter(f"{name}_l{depth}{suffix}", parameter)
            is_one_way = len(cells) == 1
            self.append(
                RNN(cells[0], False, time_major)
                if is_one_way
                else BiRNN(cells[0], cells[1], time_major)
            )
        if isinstance(cells[0], SimpleRNNCell):
            self.activation = cells[0].activation
            self.mode = f"RNN_{self.activation.upper()}"
        else:
            self.mode = self._cell.__name__.removesuffix("Cell")
        self.could_use_cudnn = True
        self.flatten_parameters()

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}" + unusual(
            num_layers=(self.num_layers, 1),
            time_major=(self.time_major, False),
            dropout=(self.dropout, 0),
        )

    def flatten_parameters(self) -> None:
        """Lists the weights of all cells, and then their biases."""
        found = self.parameters(include_sublayers=False)
        if len(found) != 4 * self.num_layers * self.num_directions:  # some are switched off
            found = [parameter for loop in self for parameter in loop.parameters()]
        self._all_weights = [each for place, each in enumerate(found) if place % 4 < 2]
        self._all_weights += [each for place, each in enumerate(found) if place % 4 >= 2]

    def _fused_loop(self, depth: int, inputs: Tensor, states: Any, lengths: Any) -> tuple[Any, Any]:
        rule, listed = _MODES[self.mode][0], self._all_weights
        if len(listed) != 4 * self.num_layers * self.num_directions:
            raise _sotto.unsupported("changing the number of a recurrent layer's cells")
        shape: Any = ((self.hidden_size,),) * 2 if rule is lstm_step else (self.hidden_size,)
        time_axis = _time_axis(self, inputs)
        batch = inputs.shape[1 - time_axis]
        outputs, finals = [], []
        for way in range(self.num_directions):
            at = 2 * (depth * self.num_directions + way)
            weights = [listed[at + half + k] for half in (0, len(listed) // 2) for k in (0, 1)]
            if states is None:
                first = _filled(shape, batch, inputs.dtype, 0.0)
            else:
                first = states if self.num_directions == 1 else states[way]
            output, final = _loop(self.mode, weights, way == 1, inputs, time_axis, first, lengths)
            outputs.append(output)
            finals.append(final)
        return (output, final) if len(outputs) == 1 else (_tensor.concat(outputs, -1), finals)

    def _check_operands(self, inputs: Tensor, states: Any, lengths: Tensor | None) -> None:
        op = type(self).__name__
        if inputs.ndim != 3:
            raise ValueError(f"{op}: shape {inputs.shape} does not have 3 axes")
        batch = inputs.shape[1 if self.time_major else 0]
        shape = [self.num_layers * self.num_directions, batch, self.hidden_size]
        for state in states if isinstance(states, (list, tuple)) else [states]:
            check_alike(op, inputs, state)
            check_shape(op, "a state", state, shape)
        if lengths is not None:
            check_integers(op, "sequence_length", lengths)
            check_shape(op, "sequence_length", lengths, [batch])

    def _states_of(self, states: Any, depth: int) -> Any:
        if states is None:
            return None
        if self.num_directions == 1:
            return each_state(lambda all: all[depth], states)
        ahead = each_state(lambda all: all[2 * depth], states)
        return ahead, each_state(lambda all: all[2 * depth + 1], states)

    def forward(
        self, inputs: Tensor, initial_states: Any = None, sequence_length: Tensor | None = None
    ) -> tuple[Tensor, Any]:
        if self.could_use_cudnn:
            self._check_operands(inputs, initial_states, sequence_length)
        finals: list[Any] = []
        for depth in range(self.num_layers if self.could_use_cudnn else len(self)):
            if depth:
                inputs = dropout(inputs, self.dropout, training=self.training)
            given = inputs, self._states_of(initial_states, depth), sequence_length
            inputs, final = (
                self._fused_loop(depth, *given) if self.could_use_cudnn else self[depth](*given)
            )
            finals += [final] if self.num_directions == 1 else final
        if sequence_length is not None and self.could_use_cudnn:
            steps = inputs.shape[0 if self.time_major else 1]
            is_live = _tensor.iota([steps, 1], sequence_length.dtype) < sequence_length
            inputs = _tensor.where(
                (is_live if self.time_major else is_live.T)[..., None], inputs, 0
            )
        return inputs, each_state(lambda *parts: stack(parts), *finals)


class SimpleRNN(RNNBase):
    _cell = SimpleRNNCell


class GRU(RNNBase):
    _cell = GRUCell


class LSTM(RNNBase):
    _cell = LSTMCell
