"""A step on the last column of a growing batch of tokens is not translated for each length."""

import paddle


@paddle.jit.to_static
def next_token(last):
    return (last * 3 + 1) % 17


tokens = paddle.to_tensor([[1, 2], [3, 4]])
for _ in range(30):
    tokens = paddle.concat([tokens, next_token(tokens[:, -1:])], axis=1)
assert tokens[:, :5].tolist() == [[1, 2, 7, 5, 16], [3, 4, 13, 6, 2]]
assert tokens.shape == [2, 32]
print("ok")
