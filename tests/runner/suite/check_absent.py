import pytest

pytest.importorskip("no_such_package")
