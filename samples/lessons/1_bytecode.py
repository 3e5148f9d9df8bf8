"""Lesson 1 of docs/tutorial.md: a function is a list of instructions for a stack machine."""

import paddle


@paddle.jit.to_static
def area(width: int, height: int) -> int:
    return (width + 1) * height


print(area(2, 5))
