"""A transformer of seven billion parameters, which would need 28 GB, checked in a few megabytes.

sotto check --shapes-only samples/seven_billion.py
"""

import paddle
from gpt import GPT

VOCABULARY, CONTEXT = 32_000, 2_048

model = GPT(VOCABULARY, CONTEXT, width=4_096, heads=32, depth=34)
print(f"{sum(parameter.size for parameter in model.parameters()):,} parameters")

model.eval()
scores, _ = paddle.jit.to_static(model)(paddle.randint(0, VOCABULARY, [1, CONTEXT]))
print("scores:", scores.shape)
