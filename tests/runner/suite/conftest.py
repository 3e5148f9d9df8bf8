"""`expected.txt` has what pytest 9.2 makes of this folder, in which some tests fail on purpose."""

import pytest
from journal import events


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "slow" in item.keywords and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="slow"))


def pytest_generate_tests(metafunc):
    if "generated" in metafunc.fixturenames:
        metafunc.parametrize("generated", [7, 8])


collect_ignore = ["check_ignored.py"]


@pytest.fixture(scope="session")
def once():
    events.append("session")
    return events.count("session")


@pytest.fixture
def number():
    return 1


@pytest.fixture(autouse=True)
def always():
    events.append("always")
