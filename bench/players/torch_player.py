"""The workloads under PyTorch. Each operator is torch's own, so there is no wrapper to guard."""

import sys
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
import workload
from torch import Tensor

State = dict[str, Tensor]

_SAME = ("Tensor", "erf", "exp", "matmul", "mean", "reshape", "rsqrt", "sum")
workload.stand_in_for_paddle(
    {"max": torch.amax, "transpose": torch.permute} | {n: getattr(torch, n) for n in _SAME},
    {"softmax": torch.softmax, "gelu": F.gelu, "layer_norm": F.layer_norm, "relu": F.relu},
)

to_tensor = torch.tensor  # It copies, which gives inputs torch's usual alignment.


def to_array(tensor: Tensor) -> Any:
    return tensor.detach().numpy()


class Weights(torch.nn.Module):
    """Parameters under Paddle's names. As a module's own, Inductor may freeze and pack them."""

    def __init__(self, state: State) -> None:
        super().__init__()
        for name, value in state.items():
            if value.ndim == 4:
                value = value.contiguous(memory_format=torch.channels_last)
            self.register_parameter(name.replace(".", "_"), torch.nn.Parameter(value))

    def of(self, layer: str, *names: str) -> list[Tensor]:
        return [getattr(self, f"{layer}_{name}") for name in names]

    def dense(self, x: Tensor, layer: str) -> Tensor:
        weight, bias = self.of(layer, "weight", "bias")
        return F.linear(x, weight.T, bias)


class ResNet18(Weights):
    def conv_norm(self, x: Tensor, conv: str, norm: str, stride: int) -> Tensor:
        (weight,) = self.of(conv, "weight")
        x = F.conv2d(x, weight, None, stride, weight.shape[-1] // 2)
        return F.batch_norm(x, *self.of(norm, "_mean", "_variance", "weight", "bias"))

    def forward(self, x: Tensor) -> Tensor:
        x = x.contiguous(memory_format=torch.channels_last)
        x = F.max_pool2d(self.conv_norm(x, "conv1", "bn1", 2).relu_(), 3, 2, 1)
        for stage in range(1, 5):
            for index in range(2):
                at, stride = f"layer{stage}_{index}_", 2 if stage > 1 and index == 0 else 1
                y = self.conv_norm(x, at + "conv1", at + "bn1", stride).relu_()
                y = self.conv_norm(y, at + "conv2", at + "bn2", 1)
                if stride > 1:
                    x = self.conv_norm(x, at + "downsample_0", at + "downsample_1", stride)
                x = y.add_(x).relu_()
        return self.dense(x.mean((2, 3)), "fc")


class GPTLoss(Weights):
    def norm(self, x: Tensor, layer: str) -> Tensor:
        return F.layer_norm(x, x.shape[-1:], *self.of(layer, "weight", "bias"))

    def forward(self, tokens: Tensor, targets: Tensor) -> Tensor:
        x = F.embedding(tokens, self.tokens_weight) + self.places_weight
        for at in ("blocks_0_", "blocks_1_"):
            parts = self.dense(self.norm(x, at + "norm"), at + "attention_project")
            query, key, value = parts.view(*tokens.shape, 3, 4, -1).permute(2, 0, 3, 1, 4)
            mixed = F.scaled_dot_product_attention(query, key, value, is_causal=True)
            x = x + self.dense(mixed.transpose(1, 2).reshape(x.shape), at + "attention_merge")
            hidden = self.dense(self.norm(x, at + "feed_forward_0"), at + "feed_forward_1")
            x = x + self.dense(F.gelu(hidden), at + "feed_forward_3")
        scores = self.dense(self.norm(x, "norm"), "head")
        return F.cross_entropy(scores.flatten(0, 1), targets.flatten())


def compiled(fn: Callable[..., Any], **options: bool) -> Callable[..., Any]:
    from torch._inductor.cpu_vec_isa import pick_vec_isa

    if not pick_vec_isa():
        sys.exit("Inductor fell back to scalar code, so it is not a fair baseline")
    return torch.compile(fn, options=options)


def resnet18(state: State, compiles: bool) -> Callable[..., Any]:
    model = ResNet18(state).eval().requires_grad_(False)
    return torch.no_grad()(compiled(model, freezing=True) if compiles else model)


def gpt_step(state: State, compiles: bool) -> Callable[..., Any]:
    model = GPTLoss(state)
    parameters = list(model.parameters())
    optimizer = torch.optim.AdamW(parameters, 1e-4, weight_decay=0.01, fused=True)
    forward = compiled(model) if compiles else model

    def step(tokens: Tensor, targets: Tensor) -> Tensor:
        loss = forward(tokens, targets)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        return loss

    return step


def prepare(path: str, state: State, compiles: bool) -> Callable[..., Any]:
    if state:
        return {"resnet18": resnet18, "gpt_step": gpt_step}[workload.name_of(path)](state, compiles)
    fn = workload.load(path).fn
    return compiled(fn) if compiles else fn
