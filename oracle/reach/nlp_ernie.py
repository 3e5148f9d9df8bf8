import paddle
from paddlenlp.transformers import ErnieConfig, ErnieForSequenceClassification
from shapes import shapes

paddle.seed(0)
config = ErnieConfig(**ErnieConfig.pretrained_init_configuration["ernie-3.0-nano-zh"], num_labels=3)
model = ErnieForSequenceClassification(config)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randint(1, 1000, [2, 16]), token_type_ids=paddle.zeros([2, 16], "int64"))
print(shapes(out))
