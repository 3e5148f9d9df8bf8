import paddle


class Router(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.gate = paddle.nn.Linear(2, 2)
        self.drop = paddle.nn.Dropout()

    def forward(self, x, chosen):
        print(x.shape)
        rows = paddle.where(chosen)[0]
        return self.drop(self.gate(x)).sum() + rows.sum().astype("float32")
