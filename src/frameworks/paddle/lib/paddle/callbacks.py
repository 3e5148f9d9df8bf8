"""What `Model` calls as it goes."""

from __future__ import annotations

import math
import os
import time
import warnings
from numbers import Number

from paddle._api import Any
from paddle.optimizer import lr


class Callback:
    def __init__(self) -> None:
        self.model: Any = None
        self.params: dict[str, Any] = {}

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def set_model(self, model: Any) -> None:
        self.model = model

    def on_train_begin(self, logs: Any = None) -> None:
        pass

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        pass

    def on_train_batch_begin(self, step: int, logs: Any = None) -> None:
        pass

    on_train_end = on_eval_begin = on_eval_end = on_predict_begin = on_predict_end = on_train_begin
    on_epoch_end = on_epoch_begin
    on_train_batch_end = on_eval_batch_begin = on_eval_batch_end = on_train_batch_begin
    on_predict_batch_begin = on_predict_batch_end = on_train_batch_begin


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_shown, value))
    return format(
        value, (".4f" if abs(value) > 1e-3 else ".4e") if isinstance(value, float) else ""
    )


class ProgBarLogger(Callback):
    """Prints a line at every `log_freq` steps, and at the end of a pass."""

    def __init__(self, log_freq: int = 1, verbose: int = 2) -> None:
        self.log_freq, self.verbose = log_freq, verbose

    def _say(self, text: str) -> None:
        if self.verbose:
            print(text)

    def _begin(self, title: str, plan: dict[str, Any]) -> None:
        self.steps, self._names = plan.get("steps"), plan.get("metrics", [])
        self._step, self._samples, self._start = 0, 0, time.time()
        self._say(title)

    def _report(self, logs: dict[str, Any]) -> None:
        place = f"{self._step:{len(str(self.steps))}}/{self.steps}" if self.steps else self._step
        values = [f"{name}: {_shown(logs[name])}" for name in self._names if name in logs]
        pace = f"{(time.time() - self._start) * 1000 / max(self._step, 1):.0f}ms/step"
        self._say(" - ".join([f"step {place}", *values, pace]))

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.epoch, self.epochs = epoch, self.params["epochs"]
        self._begin(f"Epoch {epoch + 1}/{self.epochs}", self.params)

    def on_eval_begin(self, logs: Any = None) -> None:
        self._begin("Eval begin...", logs)

    def on_predict_begin(self, logs: Any = None) -> None:
        self._begin("Predict begin...", logs)

    def on_train_batch_end(self, step: int, logs: Any = None) -> None:
        self._step, self._samples = self._step + 1, self._samples + logs["batch_size"]
        if self._step % self.log_freq == 0 and self._step < (self.steps or math.inf):
            self._report(logs)

    on_eval_batch_end = on_predict_batch_end = on_train_batch_end

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._report(logs)

    def on_eval_end(self, logs: Any = None) -> None:
        self._report(logs)
        self._say(f"Eval samples: {self._samples}")

    def on_predict_end(self, logs: Any = None) -> None:
        self._report(logs)
        self._say(f"Predict samples: {self._samples}")


class ModelCheckpoint(Callback):
    def __init__(self, save_freq: int = 1, save_dir: str | None = None) -> None:
        self.save_freq, self.save_dir = save_freq, save_dir

    def _save(self, name: object) -> None:
        if self.save_dir:
            print(f"saving {os.path.abspath(self.save_dir)}/{name}")
            self.model.save(f"{self.save_dir}/{name}")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if epoch % self.save_freq == 0:
            self._save(epoch)

    def on_train_end(self, logs: Any = None) -> None:
        self._save("final")


class LRScheduler(Callback):
    def __init__(self, by_step: bool = True, by_epoch: bool = False) -> None:
        if by_step and by_epoch:
            raise ValueError("LRScheduler: choose either by_step or by_epoch")
        self.by_step, self.by_epoch = by_step, by_epoch

    def _step(self, is_due: bool) -> None:
        rate = getattr(self.model._optimizer, "_learning_rate", None)
        if is_due and isinstance(rate, lr.LRScheduler):
            rate.step()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._step(self.by_epoch)

    def on_train_batch_end(self, step: int, logs: Any = None) -> None:
        self._step(self.by_step)


class _Watcher(Callback):
    """Follows one figure of the evaluations. `_sign` is 1 if more of it is better, or else -1."""

    def __init__(self, monitor: str, mode: str, patience: int, verbose: int) -> None:
        super().__init__()
        if mode not in ("auto", "min", "max"):
            warnings.warn(f"there is no mode {mode!r}, so it is 'auto'", stacklevel=3)
        self.monitor, self.patience, self.verbose = monitor, patience, verbose
        self._sign = 1 if mode == "max" or (mode != "min" and "acc" in monitor) else -1

    def _figure(self, logs: Any) -> Any:
        if self.monitor not in (logs or ()):
            warnings.warn(f"no loss or metric is called {self.monitor!r}", stacklevel=2)
            return None
        value = logs[self.monitor]
        if isinstance(value, (list, tuple)):
            return value[0]
        return value if isinstance(value, Number) else None


class EarlyStopping(_Watcher):
    def __init__(
        self,
        monitor: str = "loss",
        mode: str = "auto",
        patience: int = 0,
        verbose: int = 1,
        min_delta: float = 0,
        baseline: float | None = None,
        save_best_model: bool = True,
    ) -> None:
        super().__init__(monitor, mode, patience, verbose)
        self.min_delta, self.baseline = self._sign * abs(min_delta), baseline
        self.save_best_model, self.wait_epoch, self.stopped_epoch = save_best_model, 0, 0
        self.save_dir: str | None = None

    def on_train_begin(self, logs: Any = None) -> None:
        self.wait_epoch = 0
        self.best_value = -self._sign * math.inf if self.baseline is None else self.baseline

    def on_eval_end(self, logs: Any = None) -> None:
        if (figure := self._figure(logs)) is None:
            return
        self.wait_epoch += 1
        self.stopped_epoch += 1
        if self._sign * (figure - self.min_delta) > self._sign * self.best_value:
            self.best_value, self.wait_epoch = figure, 0
            if self.save_best_model and self.save_dir is not None:
                self.model.save(os.path.join(self.save_dir, "best_model"))
        if self.wait_epoch >= self.patience:
            self.model.stop_training = True
            if self.verbose:
                print(f"Epoch {self.stopped_epoch}: stopping early")


class ReduceLROnPlateau(_Watcher):
    def __init__(
        self,
        monitor: str = "loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 1,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0,
    ) -> None:
        if factor >= 1:
            raise ValueError(f"ReduceLROnPlateau: the factor must be below 1, not {factor}")
        super().__init__(monitor, mode, patience, verbose)
        self.factor, self.min_delta, self.cooldown, self.min_lr = (
            factor,
            min_delta,
            cooldown,
            min_lr,
        )
        self.epoch = 0
        self.on_train_begin()

    def on_train_begin(self, logs: Any = None) -> None:
        self.best, self.cooldown_counter, self.wait = -self._sign * math.inf, 0, 0

    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def on_eval_end(self, logs: Any = None) -> None:
        optimizer = self.model._optimizer
        if not isinstance(getattr(optimizer, "_learning_rate", None), float):
            warnings.warn("ReduceLROnPlateau needs a learning rate that is a float", stacklevel=2)
            return
        if (figure := self._figure(logs)) is None:
            return
        self.epoch += 1
        if self.in_cooldown():
            self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
        if self._sign * figure > self._sign * self.best + self.min_delta:
            self.best, self.wait = figure, 0
        elif not self.in_cooldown():
            self.wait += 1
            if self.wait >= self.patience and optimizer.get_lr() > self.min_lr:
                # As in Paddle, this is not `set_lr`, so it only changes what `get_lr` says.
                optimizer._learning_rate = max(optimizer.get_lr() * self.factor, self.min_lr)
                self.cooldown_counter, self.wait = self.cooldown, 0
                if self.verbose:
                    print(f"Epoch {self.epoch}: the learning rate is now {optimizer.get_lr()}")
