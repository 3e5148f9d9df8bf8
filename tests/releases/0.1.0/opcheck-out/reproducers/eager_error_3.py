# eager_error at calls.txt, line 3. Run this with `sotto run`.
# ValueError: add: shapes [2, 3] and [4] do not broadcast
import opcheck
import paddle


def call(x0, x1):
    return paddle.add(x0, x1)


# The line gives the shapes and dtypes of the tensors, and with the seed, their elements.
line = 'paddle.add(Tensor([2, 3],"float32"), Tensor([4],"float32"))'
opcheck.reproduce(call, line, seed=0, order=1, amp=None, reference=False, backend='replay')
