import paddle
from paddlenlp.transformers import LlamaConfig, LlamaModel
from shapes import shapes

paddle.seed(0)
config = LlamaConfig(
    vocab_size=1000,
    hidden_size=64,
    intermediate_size=176,
    num_hidden_layers=2,
    num_attention_heads=4,
    num_key_value_heads=2,
    max_position_embeddings=128,
)
model = LlamaModel(config)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randint(1, 1000, [2, 16]))
print(shapes(out))
