import paddle
from parts import Router

router = Router()


@paddle.jit.to_static
def step(x, chosen, mode):
    x = x * len(mode + "é")
    if x.sum() > 0:
        x = x - 1
    if x.sum() > 0:
        x = x - 1
    return router(x, chosen)


@paddle.jit.to_static
def label(x, text):
    return x * len(text + ":")


x = paddle.ones([3, 2])
step(x, paddle.to_tensor([True, False, True]), "a")
step(x, paddle.to_tensor([True, True, True]), "b")
router.eval()
step(x, paddle.to_tensor([True, True, True]), "b")
for i in range(30):
    label(x, str(i))
