import paddle
from paddlenlp.transformers import T5Config, T5ForConditionalGeneration
from shapes import shapes

paddle.seed(0)
config = T5Config(vocab_size=1000, d_model=64, d_kv=16, d_ff=128, num_layers=2, num_heads=4)
model = T5ForConditionalGeneration(config)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(
        input_ids=paddle.randint(1, 1000, [2, 16]),
        decoder_input_ids=paddle.randint(1, 1000, [2, 8]),
        use_cache=False,
    )
print(shapes(out))
