"""generate.py CHECKOUT WEIGHTS [--captured]: prints what GPT-2 adds to a prompt, as JSON."""

import importlib
import json
import sys

import torch
from safetensors.torch import load_file

PROMPT = [464, 2106, 286, 262, 13570, 1803, 6140, 287]
TRANSPOSED = "c_attn.weight", "c_proj.weight", "c_fc.weight"  # GPT-2 has these as [in, out]


def main(checkout: str, weights: str, *options: str) -> None:
    sys.path.insert(0, checkout)
    nano = importlib.import_module("model")
    model = nano.GPT(nano.GPTConfig(vocab_size=50257)).eval()
    stored = load_file(weights)
    state = {
        f"transformer.{name}": x.t() if name.endswith(TRANSPOSED) else x
        for name, x in stored.items()
        if not name.endswith(".attn.bias")
    }
    model.load_state_dict(state | {"lm_head.weight": stored["wte.weight"]})
    del stored, state
    if options:
        model.forward = torch.compile(model.forward, fullgraph=True)
    tokens = model.generate(torch.tensor([PROMPT]), 50, top_k=1)
    print(json.dumps(tokens[0, len(PROMPT) :].tolist()))


if __name__ == "__main__":
    main(*sys.argv[1:])
