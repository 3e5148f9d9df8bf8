"""Writes to attributes, and prints what the objects then compute, as JSON.

worker.py subjects.txt   under Paddle, invents the writes and tries them
worker.py writes.json    repeats them
"""

import json
import sys
import warnings
from typing import Any

import paddle
from paddle import nn, optimizer
from trials import described, failure, filled, isolated_outcomes, parameter, wavy

# Other values for attributes that a number or a flag cannot be guessed for, by name.
OTHERS = {
    "act": ["'tanh'"],
    "apply_decay_param_fun": ["lambda name: False"],
    "divisor": ["3"],
    "exclude_from_weight_decay_fn": ["lambda param: True"],
    "forward_post_hooks": ["{0: lambda layer, inputs, result: inputs[0] * 2}"],
    "forward_pre_hooks": ["{0: lambda layer, inputs: (inputs[0] * 0, *inputs[1:])}"],
    "grad_clip": ["nn.ClipGradByValue(0.01)", "None"],
    "ignore_index": ["2"],
    "learning_rate": ["0.3", "lr.ExponentialDecay(0.3, 0.5)"],
    "line_search_fn": ["'strong_wolfe'"],
    "lr_lambda": ["lambda epoch: 1 / (epoch + 2)"],
    "max_norm": ["0.25"],
    "norm": ["nn.Tanh()"],
    "output_size": ["[1, 2, 5]", "[1, 2, 5, 5]"],
    "padding_algorithm": ["'SAME'"],
    "padding_idx": ["1"],
    "padding_mode": ["'circular'", "'zeros'"],
    "pos_weight": ["wavy([4]).abs()"],
    "reduction": ["'sum'", "'none'"],
    "regularization": ["paddle.regularizer.L1Decay(0.4)", "None"],
    "regularization_method": ["''"],
    "size": ["[3, 5]"],
    "threshold_mode": ["'abs'"],
    "use_global_stats": ["True", "False"],
    "weight": ["wavy([4]).abs()"],
}
MODES = ["nearest bilinear bicubic", "constant replicate", "upscale_in_train downscale_in_infer"]
MODES += ["RNN_TANH RNN_RELU", "min max"]


def halved(tensor: Any) -> Any:
    return parameter(tensor.detach() * 0.5)


def other_values(name: str, value: Any) -> list[str]:
    """Expressions for what might take the place of `value`, which they know as `old`."""
    given = OTHERS.get(name.lstrip("_"), [])
    if name.lstrip("_") == "mode":
        return [
            repr(mode)
            for row in MODES
            if value in row.split()
            for mode in row.split()
            if mode != value
        ]
    if name.lstrip("_") in ("data_format", "data_layout"):
        return [repr((value or "NCHW").replace("C", "") + "C")]
    if isinstance(value, bool):
        return [str(not value)]
    if isinstance(value, int):
        return [*given, str(value + 1), *[str(value - 1)] * (value > 0)]
    if isinstance(value, float):
        return [*given, str(value * 0.5 + 0.125)]
    if isinstance(value, paddle.Tensor):
        return ["halved(old)", "None"] if value._is_initialized() else []
    if isinstance(value, nn.Layer):
        return ["nn.Tanh()", "rescaled(old)"]
    if isinstance(value, list) and value and isinstance(value[0], (int, float)):
        return [*given, "[each + 1 for each in old]"]
    if isinstance(value, list) and len(value) > 1:
        return ["old[:1]", "[old[1], old[0], *old[2:]]"]
    return given or (["paddle.sin"] if callable(value) else [])


def rescaled(layer: Any) -> Any:
    return nn.Sequential(layer, nn.Tanh())


def writes_to(subject: Any) -> list[str]:
    """Statements about `it`: one for each attribute and each other value."""
    names = [*vars(subject)]
    names += [
        name for name in dir(type(subject)) if getattr(getattr(type(subject), name), "fset", 0)
    ]
    places = [(f"it.{name}", name, getattr(subject, name)) for name in names]
    for table in ("_parameters", "_sub_layers", "_buffers", "_master_weights", "_default_dict"):
        for name, value in getattr(subject, table, {}).items():
            places.append((f"it.{table}[{name!r}]", name, value))
            if name.isidentifier() and isinstance(subject, nn.Layer):
                places.append((f"it.{name}", name, value))
    for kind, table in getattr(subject, "_accumulators", {}).items():
        places.append((f"it._accumulators[{kind!r}][p[0].name]", kind, next(iter(table.values()))))
    writes = []
    if isinstance(subject, optimizer.Optimizer):
        group = subject._param_groups[0]
        if isinstance(group, dict):
            places += [(f"it._param_groups[0][{key!r}]", key, group[key]) for key in group]
            writes += ["it._add_param_group({**it._param_groups[1], 'params': [spare]})"]
        else:
            writes += ["it._parameter_list.append(spare)", "it._param_groups.pop()"]
        places += [("p[0].optimize_attr['learning_rate']", "", 1.0)]
        places += [("p[0].regularizer", "regularization", None), ("p[0].need_clip", "", True)]
        for part in ("_grad_clip", "regularization", "_learning_rate"):
            inner = getattr(getattr(subject, part), "__dict__", {})
            places += [(f"it.{part}.{name}", name, value) for name, value in inner.items()]
    for place, name, value in places:
        for other in other_values(name, value):
            writes.append(f"old = {place}; " * ("old" in other) + f"{place} = {other}")
    return writes


class Trial:
    """One line of the list, made afresh."""

    def __init__(self, line: str) -> None:
        making, _, self.inputs = line.partition(" <- ")
        p = [parameter(wavy([3], seed)) for seed in range(3)]
        groups = [{"params": p[:1], "learning_rate": 0.5, "weight_decay": 0.1}, {"params": p[1:2]}]
        self.parameters = p
        self.names = {**globals(), "F": nn.functional, "lr": optimizer.lr, "groups": groups}
        self.names.update(p=p[:2], spare=p[2], labels=paddle.to_tensor([2, 0, 1, 2]))
        self.it = self.names["it"] = eval(making, self.names)
        if isinstance(self.it, nn.Layer):
            filled(self.it)

    def closure(self) -> Any:
        self.it.clear_grad()
        loss = (paddle.concat(self.parameters) ** 4).sum()
        loss.backward()
        return loss

    def use(self) -> Any:
        if type(self.it) in (nn.LayerList, nn.LayerDict, nn.ParameterList):
            members = self.it.values() if isinstance(self.it, nn.LayerDict) else self.it
            return [each(wavy([2, 4])) if callable(each) else each for each in members]
        if isinstance(self.it, nn.Layer):
            given = enumerate(eval(f"[{self.inputs}]", self.names))
            result = self.it(*[wavy(x, seed) if isinstance(x, list) else x for seed, x in given])
            return [result, [each for each in self.it.parameters() if each.stop_gradient]]
        if isinstance(self.it, optimizer.lr.ReduceOnPlateau):
            return [(self.it.step(loss), self.it()) for loss in (5, 4.9, 4, 4, 4.5, 3.9, 4, 4, 5)]
        if not isinstance(self.it, optimizer.Optimizer):
            return [(self.it(), self.it.step()) for _ in range(3)]
        if isinstance(self.it, optimizer.LBFGS):
            return [self.it.step(self.closure), self.parameters]
        for size in (4, -0.25):
            (paddle.concat(self.parameters) * size).sin().sum().backward()
            self.it.step()
            self.it.clear_grad()
            if isinstance(self.it._learning_rate, optimizer.lr.LRScheduler):
                self.it._learning_rate.step()
        return self.parameters


def outcome(line: str, uses: int, write: str) -> Any:
    """The result after a write that follows so many uses, or the name of the error."""
    try:
        trial = Trial(line)
        for _ in range(uses):
            trial.use()
        exec(write, trial.names)
        return described(trial.use())
    except Exception as error:
        return failure(error)


def invent(path: str) -> list[Any]:
    with open(path) as file:
        lines = [line for line in file.read().splitlines() if line and not line.startswith("#")]
    cases = []
    for line in lines:
        trial = Trial(line)
        for uses in (1,) if isinstance(trial.it, nn.Layer) else (0, 1):
            if uses:
                trial.use()
            cases += [[line, uses, write] for write in ["pass", *writes_to(trial.it)]]
    return cases


def main(path: str) -> None:
    warnings.simplefilter("ignore")
    if path.endswith(".txt"):
        cases = invent(path)
        tried = zip(cases, isolated_outcomes(outcome, cases), strict=True)
        print(json.dumps([row for row in tried if not isinstance(row[1], str)]))
        return
    with open(path) as file:
        results = [outcome(*case) for case, _ in json.load(file)]
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1])
