import pytest


def test_raises_needs_something_to_call():
    with pytest.raises(TypeError, match="must be callable"):
        pytest.raises(TypeError, "1 + ''")


def test_what_was_raised_shows_as_text():
    assert "ValueError(" in str(pytest.raises(ValueError, int, "a"))


def test_approx_takes_no_nested_data():
    import numpy as np

    for expected in [np.ones(2)], [(1, 2)], {"a": [1]}:
        pytest.raises(TypeError, pytest.approx, expected)
    assert np.float32(0.1) == pytest.approx(0.1, rel=1e-9)
