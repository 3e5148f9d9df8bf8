"""Measures of a classifier, gathered over batches."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Name, Sequence, Tensor, refuse
from paddle.framework import float32, float64, int64
from paddle.nn.functional.checks import (
    check_float,
    check_integers,
)
from paddle.tensor.creation import to_tensor


def accuracy(
    input: Tensor,
    label: Tensor,
    k: int = 1,
    correct: Tensor | None = None,
    total: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The share of rows whose label is among their `k` highest places."""
    if input.ndim != 2 or label.shape != [input.shape[0], 1]:
        raise ValueError(f"accuracy: labels of shape {label.shape} do not suit {input.shape}")
    check_float("accuracy", input)
    check_integers("accuracy", "the label", label)
    hits = _tensor.max(input.topk(k)[1] == _tensor.cast(label, int64), 1)
    if correct is not None:
        correct.data = _tensor.cast(hits.sum(), "int32")
    if total is not None:
        total.data = _tensor.fill((), "int32", hits.size)
    return _tensor.cast(hits, float32).mean()


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Metric:
    def __init__(self) -> None:
        pass

    def _lacking(self, *args: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define all that a Metric has")

    reset: Any = _lacking
    update: Any = _lacking
    accumulate: Any = _lacking
    name: Any = _lacking

    def compute(self, *args: Any) -> Any:
        return args


class Accuracy(Metric):
    total: list[float]
    count: list[int]

    def __init__(self, topk: Sequence[int] = (1,), name: Name = None) -> None:
        self.topk, self.maxk, stem = topk, max(topk), name or "acc"
        self._name = [stem] if self.maxk == 1 else [f"{stem}_top{k}" for k in topk]
        self.reset()

    def compute(self, pred: Tensor, label: Tensor, *args: Any) -> Tensor:
        """Whether each of the highest places is the label, which may be one-hot."""
        if label.ndim == 1:
            label = label[:, None]
        elif label.shape[-1] != 1:
            label = label.argmax(-1, True)
        best = pred.argsort(-1, True)[..., : self.maxk]
        return _tensor.cast(best == _tensor.cast(label, int64), float32)

    def update(self, correct: Any, *args: Any) -> Any:
        correct = to_tensor(correct)
        rows = correct.size // correct.shape[-1]
        hits = [correct[..., :k].sum().item() for k in self.topk]
        self.total = [old + new for old, new in zip(self.total, hits, strict=True)]
        self.count = [old + rows for old in self.count]
        return self._alone_or_all([each / rows for each in hits])

    def _alone_or_all(self, shares: list[float]) -> Any:
        return shares[0] if len(shares) == 1 else shares

    def reset(self) -> None:
        self.total = [0.0] * len(self.topk)
        self.count = [0] * len(self.topk)

    def accumulate(self) -> Any:
        return self._alone_or_all(list(map(_share, self.total, self.count)))

    def name(self) -> list[str]:
        return self._name


class _OfTwoClasses(Metric):
    def __init__(self, name: str | None = None) -> None:
        self._name = name or type(self).__name__.lower()
        self.reset()

    def reset(self) -> None:
        self.tp = self.fp = self.fn = 0

    def update(self, preds: Any, labels: Any) -> None:
        chosen, wanted = (
            self._chosen(to_tensor(preds, float64).flatten()),
            to_tensor(labels).flatten() == 1,
        )
        self.tp += int((chosen & wanted).sum())
        self.fp += int((chosen & ~wanted).sum())
        self.fn += int((~chosen & wanted).sum())

    def _chosen(self, chances: Tensor) -> Tensor:
        return _tensor.floor(chances + 0.5) == 1

    def name(self) -> str:
        return self._name


class Precision(_OfTwoClasses):
    def accumulate(self) -> float:
        return _share(self.tp, self.tp + self.fp)


class Recall(_OfTwoClasses):
    def _chosen(self, chances: Tensor) -> Tensor:
        return _tensor.rint(chances) == 1  # in Paddle, a half rounds down here

    def accumulate(self) -> float:
        return _share(self.tp, self.tp + self.fn)


class Auc(Metric):
    """The area under the ROC curve, from a histogram of each class's chances."""

    def __init__(self, curve: str = "ROC", num_thresholds: int = 4095, name: str = "auc") -> None:
        refuse("Auc", curve=curve != "ROC")
        self._num_thresholds, self._name = num_thresholds, name
        self.reset()

    def reset(self) -> None:
        zeros = _tensor.fill(self._num_thresholds + 1, float64, 0)
        self._stat_pos, self._stat_neg = zeros.numpy(), zeros.numpy()

    def update(self, preds: Any, labels: Any) -> None:
        bins = _tensor.cast(to_tensor(preds, float64)[:, 1] * self._num_thresholds, int64)
        positive = _tensor.cast(to_tensor(labels).flatten() != 0, float64)
        for counts, added in ((self._stat_pos, positive), (self._stat_neg, 1 - positive)):
            counts[:] = _tensor.scatter_add(to_tensor(counts), 0, bins, added).numpy()

    @staticmethod
    def trapezoid_area(x1: float, x2: float, y1: float, y2: float) -> float:
        return (y1 + y2) / 2 * abs(x2 - x1)

    def accumulate(self) -> float:
        positives, negatives = to_tensor(self._stat_pos), to_tensor(self._stat_neg)
        beaten = _tensor.cumsum(negatives, 0) - negatives / 2
        return _share(float((positives * beaten).sum()), float(positives.sum() * negatives.sum()))

    def name(self) -> str:
        return self._name
