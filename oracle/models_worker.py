"""Runs the cases of models.py, under Paddle or under Sotto: `models_worker.py CASES.json`.

Prints a line of JSON for each. Weights and inputs come from integer arithmetic on their names and
places, so both sides compute the same bits and nothing has to be carried between them.
"""

import json
import math
import sys
import traceback
from typing import Any

import paddle

IS_SOTTO = sys.implementation.name != "cpython"
BATCHES = (2, 3, 5)  # the first is compared with Paddle; all are captured
PRIME = 65521
GRADIENT_SAMPLES = 200  # from each tensor


def hashed(shape: list[int], name: str) -> Any:
    """Integers below PRIME that look random."""
    seed = sum(place * ord(letter) for place, letter in enumerate(name, 1))
    value = paddle.arange(math.prod(shape), dtype="int64") + seed * 977
    for salt in (12347, 30011):
        value = value % 1000003
        value = value * (value + salt) // 7
    return (value % PRIME).reshape(shape)


def noise(shape: list[int], name: str) -> Any:
    """Uniform on [-1, 1)."""
    return hashed(shape, name).astype("float32") / 32768 - 1


def randomise(layer: Any) -> None:
    """At sizes that keep a deep model's values neither vanishing nor saturated."""
    for name, parameter in layer.named_parameters():
        values = noise(parameter.shape, name)
        if len(parameter.shape) > 1:
            fan_in = parameter.shape[0] if values.ndim == 2 else math.prod(parameter.shape[1:])
            values = values * math.sqrt(3 / fan_in)
        else:
            values = values / 4 + (1 if name.endswith(("weight", "scale", "variance")) else 0)
        parameter.set_value(values.astype(parameter.dtype))
    for member in vars(layer).values():  # layers in a plain list are not sublayers
        for each in member if isinstance(member, list) else ():
            if isinstance(each, paddle.nn.Layer):
                randomise(each)


def inputs_of(case: dict[str, Any], batch: int) -> list[Any]:
    made: list[int] = []

    def real(*shape: int) -> Any:
        made.append(0)
        values = noise(list(shape), f"input {len(made)}")
        values.stop_gradient = False
        return values

    def ids(limit: int, *shape: int) -> Any:
        made.append(0)
        return hashed(list(shape), f"input {len(made)}") % limit

    return eval(f"[{case['inputs']}]", {"paddle": paddle, "real": real, "ids": ids, "B": batch})


def build(case: dict[str, Any]) -> Any:
    names = {"paddle": paddle, "nn": paddle.nn, "F": paddle.nn.functional}
    if case["folder"]:
        known = set(sys.modules)
        sys.path.insert(0, case["folder"])
        try:
            names.update(vars(__import__(case["module"])))
        finally:
            del sys.path[0]
            for name in set(sys.modules) - known:  # other folders have files of the same names
                if (getattr(sys.modules[name], "__file__", "") or "").startswith(case["folder"]):
                    del sys.modules[name]
    if IS_SOTTO:
        return eval(case["call"], names)
    with paddle.utils.unique_name.guard():  # Paddle refuses a parameter name that it has seen
        return eval(case["call"], names)


def tensors_in(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return [tensor for each in value for tensor in tensors_in(each)]
    return [value] if isinstance(value, paddle.Tensor) else []


def sample(tensor: Any) -> list[float]:
    flat = tensor.detach().flatten().astype("float64")
    return flat[:: flat.shape[0] // GRADIENT_SAMPLES + 1].tolist()


def is_learned(tensor: Any) -> bool:
    return paddle.is_floating_point(tensor) and not tensor.stop_gradient


def gradients(outputs: list[Any], leaves: list[Any]) -> list[float]:
    terms = [(y * noise(y.shape, "seed")).sum() for y in outputs if is_learned(y)]
    if not terms:
        return []
    sum(terms[1:], terms[0]).backward()
    found = [paddle.zeros_like(x) if x.grad is None else x.grad for x in leaves]
    return [value for each in found for value in sample(each)]


def capture(model: Any, case: dict[str, Any]) -> dict[str, Any]:
    import sotto

    # Translations are cached by code object, so each case compiles one of its own.
    captured = paddle.jit.to_static(eval("lambda *inputs: model(*inputs)", {"model": model}))
    state = list(model.state_dict().values()) if isinstance(model, paddle.nn.Layer) else []
    with sotto.record() as events, paddle.no_grad():
        for batch in BATCHES:
            before = [tensor.clone() for tensor in state]
            expected = model(*inputs_of(case, batch)), [tensor.clone() for tensor in state]
            for tensor, old in zip(state, before, strict=True):
                tensor.set_value(old)
            actual = captured(*inputs_of(case, batch)), [tensor.clone() for tensor in state]
            sotto.assert_same(actual, expected)
    stops = [*events.breaks, *events.fallbacks]
    places = [f"{stop.code} at {stop.file.split('/')[-1]}:{stop.line}" for stop in stops]
    return {"translations": events.translations, "breaks": places}


def run(case: dict[str, Any]) -> dict[str, Any]:
    model = build(case)
    is_layer = isinstance(model, paddle.nn.Layer)
    if is_layer:
        randomise(model)
        for layer in model.sublayers():
            if isinstance(layer, paddle.nn.Embedding):
                layer._sparse = False  # reading a sparse gradient crashes Paddle
        model.train() if case["training"] else model.eval()
    inputs = inputs_of(case, BATCHES[0])
    outputs = tensors_in(model(*inputs))
    state = model.state_dict() if is_layer else {}
    leaves = [
        x for x in tensors_in(inputs) + [state[key] for key in sorted(state)] if not x.stop_gradient
    ]
    return {
        "shapes": [[list(y.shape), str(y.dtype)] for y in outputs],
        "keys": [[key, list(state[key].shape)] for key in sorted(state)],
        "outputs": [y.flatten().astype("float64").tolist() for y in outputs],
        "state": [value for key in sorted(state) for value in sample(state[key])[:8]],
        "gradients": gradients(outputs, leaves) if case["backward"] else [],
        **(capture(model, case) if IS_SOTTO else {}),
    }


def main() -> None:
    with open(sys.argv[1]) as file:
        cases = json.loads(file.read())
    for number, case in enumerate(cases):
        try:
            result = run(case)
        except Exception:
            result = {"error": traceback.format_exc()}
        print(f"\nresult {number} {json.dumps(result)}", flush=True)


if __name__ == "__main__":
    main()
