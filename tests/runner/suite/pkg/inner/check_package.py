from ..sizes import SIZE


def test_a_file_in_a_package_has_its_full_name(number, once):
    assert (__name__, SIZE, number, once) == ("pkg.inner.check_package", 3, 1, 1)
