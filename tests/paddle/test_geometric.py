"""`paddle.geometric`."""

import paddle
import pytest
import sotto
from paddle import geometric
from paddle import to_tensor as T


@pytest.mark.parametrize(
    ("how", "expected"),
    [("sum", [-3, 0, 4]), ("mean", [-1.5, 0, 4]), ("max", [-1, 0, 4]), ("min", [-2, 0, 4])],
)
def test_a_segment_with_no_rows_is_zero(how, expected):
    def both(x, ids):
        by_edges = geometric.send_u_recv(x, T([2, 1, 0]), ids.flip(0), how)
        return getattr(geometric, f"segment_{how}")(x, ids), by_edges

    with sotto.record() as events:
        results = paddle.jit.to_static(both)(T([[-1.0], [-2], [4]]), T([0, 0, 2]))
    assert [each[:, 0].tolist() for each in results] == [expected] * 2
    assert not events.breaks


def test_each_row_that_ties_for_a_peak_gets_its_gradient():
    x = T([2.0, 1, 2], stop_gradient=False)
    geometric.segment_max(x, T([0, 0, 0])).sum().backward()
    assert x.grad.tolist() == [1, 0, 1]


def test_a_message_broadcasts_within_each_edge():
    x, source, target = T([[1.0, 2], [3, 4]]), T([0, 1]), T([1, 1])
    sent = geometric.send_ue_recv(x, T([10.0, 100]), source, target, "mul", "sum", 3)
    assert sent.tolist() == [[0, 0], [310, 420], [0, 0]]
    assert geometric.send_uv(x, x, source, target, "sub").tolist() == [[-2, -2], [0, 0]]


def test_bad_indices_are_errors():
    with pytest.raises(ValueError, match="not sorted"):
        geometric.segment_sum(paddle.ones([2]), T([1, 0]))
    with pytest.raises(IndexError):
        geometric.send_u_recv(paddle.ones([2]), T([0]), T([2]))
