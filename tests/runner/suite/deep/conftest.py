import pytest


@pytest.fixture
def number(number):
    return number + 10
