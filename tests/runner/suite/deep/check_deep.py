def test_a_fixture_overrides_and_uses_another(number, once):
    assert (number, once) == (11, 1)
