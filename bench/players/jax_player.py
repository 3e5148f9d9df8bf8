"""The workloads under jax. The wrappers here run only while jax.jit traces."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import workload
from jax import Array

State = dict[str, Array]

# It branches on tensor values, which jax.jit refuses, so it runs op by op.
NOT_JITTED = {"break_loop"}

to_tensor, to_array = jnp.asarray, np.asarray


def reduction(op: Callable[..., Array]) -> Callable[..., Array]:
    return lambda x, axis=None, keepdim=False: op(x, axis=axis, keepdims=keepdim)


def layer_norm(x: Array, shape: list[int], weight: Array, bias: Array) -> Array:
    return jax.nn.standardize(x, tuple(range(-len(shape), 0)), epsilon=1e-5) * weight + bias


def gelu(x: Array) -> Array:
    return jax.nn.gelu(x, approximate=False)


workload.stand_in_for_paddle(
    {
        "Tensor": Array,
        "erf": jax.lax.erf,
        "rsqrt": jax.lax.rsqrt,
        "to_tensor": lambda data: jnp.asarray(np.asarray(data, np.float32)),
        "randn": lambda shape: jnp.asarray(np.random.randn(*shape).astype(np.float32)),
    }
    | {name: getattr(jnp, name) for name in ("exp", "matmul", "reshape", "transpose")}
    | {name: reduction(getattr(jnp, name)) for name in ("max", "mean", "sum")},
    {"gelu": gelu, "layer_norm": layer_norm, "relu": jax.nn.relu, "softmax": jax.nn.softmax},
)


def dense(state: State, x: Array, layer: str) -> Array:
    return x @ state[f"{layer}.weight"] + state[f"{layer}.bias"]


def conv_norm(state: State, x: Array, conv: str, norm: str, stride: int) -> Array:
    weight = state[f"{conv}.weight"]
    padding = [(weight.shape[0] // 2,) * 2] * 2
    layout = ("NHWC", "HWIO", "NHWC")
    x = jax.lax.conv_general_dilated(x, weight, (stride, stride), padding, dimension_numbers=layout)
    scale = state[f"{norm}.weight"] * jax.lax.rsqrt(state[f"{norm}._variance"] + 1e-5)
    return (x - state[f"{norm}._mean"]) * scale + state[f"{norm}.bias"]


@jax.jit
def classify(state: State, x: Array) -> Array:
    x = jax.nn.relu(conv_norm(state, x.transpose(0, 2, 3, 1), "conv1", "bn1", 2))
    padding = ((0, 0), (1, 1), (1, 1), (0, 0))
    x = jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, (1, 3, 3, 1), (1, 2, 2, 1), padding)
    for stage in range(1, 5):
        for index in range(2):
            at, stride = f"layer{stage}.{index}.", 2 if stage > 1 and index == 0 else 1
            y = jax.nn.relu(conv_norm(state, x, at + "conv1", at + "bn1", stride))
            if stride > 1:
                x = conv_norm(state, x, at + "downsample.0", at + "downsample.1", stride)
            x = jax.nn.relu(x + conv_norm(state, y, at + "conv2", at + "bn2", 1))
    return dense(state, x.mean((1, 2)), "fc")


def resnet18(state: State) -> Callable[..., Array]:
    state = {name: v.transpose(2, 3, 1, 0) if v.ndim == 4 else v for name, v in state.items()}
    return lambda image: classify(state, image)


def gpt_loss(state: State, tokens: Array, targets: Array) -> Array:
    def norm(x: Array, layer: str) -> Array:
        return layer_norm(x, [x.shape[-1]], state[f"{layer}.weight"], state[f"{layer}.bias"])

    x = state["tokens.weight"][tokens] + state["places.weight"]
    for at in ("blocks.0.", "blocks.1."):
        parts = dense(state, norm(x, at + "norm"), at + "attention.project")
        query, key, value = jnp.moveaxis(parts.reshape(*tokens.shape, 3, 4, -1), 2, 0)
        mixed = jax.nn.dot_product_attention(query, key, value, is_causal=True)
        x = x + dense(state, mixed.reshape(x.shape), at + "attention.merge")
        hidden = dense(state, norm(x, at + "feed_forward.0"), at + "feed_forward.1")
        x = x + dense(state, gelu(hidden), at + "feed_forward.3")
    chances = jax.nn.log_softmax(dense(state, norm(x, "norm"), "head"))
    return -jnp.take_along_axis(chances, targets[..., None], -1).mean()


def train(carried: tuple, tokens: Array, targets: Array) -> tuple[tuple, Array]:
    state, means, squares, step = carried
    loss, grads = jax.value_and_grad(gpt_loss)(state, tokens, targets)
    scale = 1 / jnp.maximum(jnp.sqrt(sum(jnp.sum(g * g) for g in grads.values())), 1.0)
    means = {name: 0.9 * means[name] + 0.1 * scale * g for name, g in grads.items()}
    squares = {name: 0.999 * squares[name] + 0.001 * (scale * g) ** 2 for name, g in grads.items()}

    def updated(name: str) -> Array:
        spread = jnp.sqrt(squares[name] / (1 - 0.999**step)) + 1e-8
        return state[name] - 1e-4 * (means[name] / (1 - 0.9**step) / spread + 0.01 * state[name])

    return ({name: updated(name) for name in state}, means, squares, step + 1), loss


def gpt_step(state: State) -> Callable[..., Array]:
    means, squares = (jax.tree.map(jnp.zeros_like, state) for _ in range(2))
    carried = (state, means, squares, jnp.float32(1))
    jitted = jax.jit(train, donate_argnums=0)

    def step(tokens: Array, targets: Array) -> Array:
        nonlocal carried
        carried, loss = jitted(carried, tokens, targets)
        return loss

    return step


def prepare(path: str, state: State, compiles: bool) -> Callable[..., Any]:
    name = workload.name_of(path)
    if state:
        fn = {"resnet18": resnet18, "gpt_step": gpt_step}[name](state)
    else:
        fn = workload.load(path).fn
        fn = fn if name in NOT_JITTED else jax.jit(fn)
    return lambda *args: fn(*args).block_until_ready()
