"""`Model`: the loops of training, evaluation and prediction, around a layer."""

from __future__ import annotations

import inspect
import os
import warnings

import _sotto
import numpy as np

import paddle
from paddle._api import Any, DType, Tensor, function
from paddle.callbacks import EarlyStopping, LRScheduler, ModelCheckpoint, ProgBarLogger
from paddle.distributed import get_world_size
from paddle.io.datasets import Dataset
from paddle.io.loader import DataLoader
from paddle.io.samplers import DistributedBatchSampler
from paddle.metric import Metric

_AMP_OPTIONS = """custom_black_list custom_white_list decr_every_n_nan_or_inf decr_ratio
    incr_every_n_steps incr_ratio init_loss_scaling level use_dynamic_loss_scaling""".split()


def _listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, (list, tuple)) else [value]


def _leaves(batch: Any) -> list[Any]:
    if isinstance(batch, dict):
        batch = [batch[key] for key in sorted(batch)]
    if isinstance(batch, (list, tuple)):
        return [leaf for part in batch for leaf in _leaves(part)]
    return [batch]


def _tensors(values: Any) -> list[Tensor]:
    return [paddle.to_tensor(each) for each in _listed(values)]


def _arrays(tensors: Any) -> list[Any]:
    return [each.numpy() for each in _listed(tensors)]


def _loader(data: Any, batch_size: int, num_workers: int, *order: bool) -> Any:
    if not isinstance(data, Dataset):
        return data
    sampler = DistributedBatchSampler(data, batch_size, None, None, *order)
    return DataLoader(data, batch_sampler=sampler, num_workers=num_workers)


def _length(loader: Any) -> int | None:
    try:
        return len(loader)
    except (TypeError, ValueError):
        return None


def _tell(callbacks: list[Any], event: str, *args: Any) -> None:
    for callback in callbacks:
        getattr(callback, f"on_{event}")(*args)


@function
class Model:
    """The first fields of a batch are the layer's inputs, and the others are labels."""

    num_iters: int | None = None  # the batches that are left, if there is a limit

    def __init__(self, network: Any, inputs: Any = None, labels: Any = None) -> None:
        if get_world_size() > 1:
            raise _sotto.unsupported("paddle.Model on several ranks")
        if any([spec.name is None for spec in _listed(inputs) + _listed(labels)]):
            raise ValueError("Model: each InputSpec needs a name")
        self.network, self.mode, self.stop_training = network, "train", False
        self._inputs, self._labels = _listed(inputs), _listed(labels) or None
        self._infers_inputs, self._logs = inputs is None, dict[str, Any]()
        if inputs is None:
            parameters = inspect.signature(network.forward).parameters.values()
            names = [it.name for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD]
            self._inputs = [paddle.static.InputSpec([None], name=name) for name in names]
        self.prepare()

    def prepare(
        self, optimizer: Any = None, loss: Any = None, metrics: Any = None, amp_configs: Any = None
    ) -> None:
        """`amp_configs` changes nothing on the CPU."""
        if loss is not None and not callable(loss):
            raise TypeError(f"prepare: the loss must be callable, and {loss!r} is not")
        options = {"level": amp_configs} if isinstance(amp_configs, str) else amp_configs or {}
        if options.get("level", "O1") not in ("O0", "O1", "O2") or set(options) - {*_AMP_OPTIONS}:
            raise ValueError(f"prepare: amp_configs cannot be {amp_configs!r}")
        self._optimizer, self._loss, self._metrics = optimizer, loss, _listed(metrics)
        assert all([isinstance(it, Metric) for it in self._metrics]), "a metric must be a Metric"

    def parameters(self, *args: Any, **kwargs: Any) -> list[Tensor]:
        return self.network.parameters()

    def summary(self, input_size: Any = None, dtype: DType = None) -> dict[str, int]:
        return paddle.summary(self.network, input_size or self._inputs, dtype)

    # One batch.

    def _outputs(self, mode: str, inputs: Any) -> list[Tensor]:
        self.mode, inputs = mode, _tensors(inputs)
        self.network.train() if mode == "train" else self.network.eval()
        if self._infers_inputs:
            self._infers_inputs = False
            for spec, tensor in zip(self._inputs, inputs, strict=False):
                spec.shape, spec.dtype = tuple(tensor.shape), tensor.dtype
        return _listed(self.network(*inputs))

    def _measured(self, losses: list[Tensor], results: list[Tensor]) -> Any:
        scores = [metric.update(*_arrays(metric.compute(*results))) for metric in self._metrics]
        return (_arrays(losses), scores) if losses and scores else _arrays(losses) or scores

    def train_batch(self, inputs: Any, labels: Any = None, update: bool = True) -> Any:
        assert self._optimizer, "train_batch needs an optimizer: call prepare first"
        results = self._outputs("train", inputs) + _tensors(labels)
        losses = _listed(self._loss(*results))
        paddle.add_n(losses).backward()
        if update:
            self._optimizer.step()
            self.network.clear_gradients()
        return self._measured(losses, results)

    def eval_batch(self, inputs: Any, labels: Any = None) -> Any:
        with paddle.no_grad():
            results = self._outputs("eval", inputs) + _tensors(labels)
            return self._measured(_listed(self._loss(*results)) if self._loss else [], results)

    def predict_batch(self, inputs: Any) -> list[Any]:
        with paddle.no_grad():
            return _arrays(self._outputs("test", inputs))

    # Passes over the data.

    def _metrics_name(self) -> list[str]:
        names = [name for metric in self._metrics for name in _listed(metric.name())]
        return ["loss", *names] if self._loss else names

    def _callbacks(
        self, given: Any, log_freq: int, saving: tuple[int, Any] = (1, None), **params: Any
    ) -> list[Any]:
        """Those given, and one of each usual kind that is not among them."""
        callbacks, verbose = _listed(given), params["verbose"]
        if verbose and not any([isinstance(it, ProgBarLogger) for it in callbacks]):
            callbacks.insert(0, ProgBarLogger(log_freq, verbose))
        for usual in (ModelCheckpoint(*saving), LRScheduler()):
            if not any([isinstance(it, type(usual)) for it in callbacks]):
                callbacks.append(usual)
        params = dict.fromkeys(["batch_size", "epochs", "steps"]) | params
        params.setdefault("metrics", self._metrics_name())
        for callback in callbacks:
            if isinstance(callback, EarlyStopping):
                callback.save_dir = saving[1]
            callback.set_model(self)
            callback.set_params(params)
        return callbacks

    def _pass(self, mode: str, loader: Any, callbacks: list[Any], stride: int = 1) -> list[Any]:
        """Gives any predictions. Training updates the parameters at every `stride` batches."""
        predictions, logs, count = [], self._logs, len(self._inputs)
        for step, batch in enumerate(loader):
            fields = _leaves(batch)
            _tell(callbacks, f"{mode}_batch_begin", step, logs)
            if mode == "predict":
                predictions.append(self.predict_batch(fields[:count]))
            else:
                if mode == "train":
                    updates = (step + 1) % stride == 0 or step + 1 == len(loader)
                    found = self.train_batch(fields[:count], fields[count:], updates)
                else:
                    found = self.eval_batch(fields[:count], fields[count:])
                values = [it for metric in self._metrics for it in _listed(metric.accumulate())]
                if self._loss:
                    values.insert(0, [it.item() for it in (found[0] if self._metrics else found)])
                logs.update(zip(self._metrics_name(), values, strict=True))
            logs.update(step=step, batch_size=fields[0].shape[0])
            _tell(callbacks, f"{mode}_batch_end", step, logs)
            if self.num_iters is not None:
                self.num_iters -= 1
                if self.num_iters <= 0:
                    self.stop_training, self.num_iters = True, None
                    break
        for metric in self._metrics:
            metric.reset()
        return predictions

    def _evaluation(self, loader: Any, callbacks: list[Any], steps: int | None) -> None:
        _tell(callbacks, "eval_begin", {"steps": steps, "metrics": self._metrics_name()})
        self._pass("eval", loader, callbacks)
        _tell(callbacks, "eval_end", self._logs)

    def fit(
        self,
        train_data: Any = None,
        eval_data: Any = None,
        batch_size: Any = 1,
        epochs: int = 1,
        eval_freq: int = 1,
        log_freq: int = 10,
        save_dir: str | None = None,
        save_freq: int = 1,
        verbose: int = 2,
        drop_last: bool = False,
        shuffle: bool = True,
        num_workers: int = 0,
        callbacks: Any = None,
        accumulate_grad_batches: int = 1,
        num_iters: int | None = None,
    ) -> None:
        assert train_data is not None, "fit needs train_data"
        assert num_iters is None or num_iters > 0, "num_iters must be positive"
        size, eval_size = [batch_size] * 2 if isinstance(batch_size, int) else batch_size
        loader = _loader(train_data, size, num_workers, shuffle, drop_last)
        eval_loader = _loader(eval_data, eval_size, num_workers)
        steps, self.num_iters = _length(loader), num_iters
        if num_iters and steps:
            epochs, steps = num_iters // steps + 1, min(num_iters, steps)
        params = {"epochs": epochs, "steps": steps, "verbose": verbose}
        callbacks = self._callbacks(callbacks, log_freq, (save_freq, save_dir), **params)
        if eval_loader is None and any([isinstance(it, EarlyStopping) for it in callbacks]):
            warnings.warn("EarlyStopping has no eval_data to go by", stacklevel=2)
        _tell(callbacks, "train_begin", None)
        for epoch in range(epochs):
            _tell(callbacks, "epoch_begin", epoch, None)
            self._pass("train", loader, callbacks, accumulate_grad_batches)
            _tell(callbacks, "epoch_end", epoch, self._logs)
            if eval_loader is not None and epoch % eval_freq == 0:
                self._evaluation(eval_loader, callbacks, _length(eval_loader))
            if self.stop_training:
                break
        _tell(callbacks, "train_end", self._logs)

    def evaluate(
        self,
        eval_data: Any,
        batch_size: int = 1,
        log_freq: int = 10,
        verbose: int = 2,
        num_workers: int = 0,
        callbacks: Any = None,
        num_iters: int | None = None,
    ) -> dict[str, Any]:
        """As in Paddle, the loss is that of the last batch."""
        assert num_iters is None or num_iters > 0, "num_iters must be positive"
        loader = _loader(eval_data, batch_size, num_workers)
        steps, self.num_iters = _length(loader), num_iters
        if num_iters and steps:
            steps = self.num_iters = min(num_iters, steps)
        self._evaluation(loader, self._callbacks(callbacks, log_freq, verbose=verbose), steps)
        return {name: self._logs[name] for name in self._metrics_name()}

    def predict(
        self,
        test_data: Any,
        batch_size: int = 1,
        num_workers: int = 0,
        stack_outputs: bool = False,
        verbose: int = 1,
        callbacks: Any = None,
    ) -> list[Any]:
        loader = _loader(test_data, batch_size, num_workers)
        callbacks = self._callbacks(callbacks, 2, verbose=verbose, metrics=[])
        _tell(callbacks, "predict_begin", {"steps": _length(loader)})
        outputs = list(zip(*self._pass("predict", loader, callbacks), strict=False))
        _tell(callbacks, "predict_end", self._logs)
        return [np.vstack(batches) for batches in outputs] if stack_outputs else outputs

    # Files.

    def save(self, path: str, training: bool = True) -> None:
        if not training:
            raise _sotto.unsupported("Model.save with training=False, which is paddle.jit.save,")
        paddle.save(self.network.state_dict(), f"{path}.pdparams")
        if self._optimizer is not None and (state := self._optimizer.state_dict()):
            paddle.save(state, f"{path}.pdopt")

    def load(self, path: str, skip_mismatch: bool = False, reset_optimizer: bool = False) -> None:
        stem, suffix = os.path.splitext(path)
        assert suffix in ("", ".pdparams", ".pdopt", ".pdmodel"), f"{suffix} is no checkpoint's"
        assert os.path.exists(f"{stem}.pdparams"), f"there is no file {stem}.pdparams"
        stored, matches = paddle.load(f"{stem}.pdparams"), []
        for key, tensor in self.network.state_dict().items():
            if key in stored and stored[key].shape == tensor.shape:
                matches.append((tensor, stored[key]))
                continue
            fault = f"{stem}.pdparams has no {key} of shape {list(tensor.shape)}"
            if not skip_mismatch:
                raise ValueError(fault)
            warnings.warn(fault, stacklevel=2)
            reset_optimizer = True
        for tensor, value in matches:
            tensor.set_value(value)
        if self._optimizer and not reset_optimizer and os.path.exists(f"{stem}.pdopt"):
            self._optimizer.set_state_dict(paddle.load(f"{stem}.pdopt"))
