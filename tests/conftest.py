import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def fixtures(root):
    return root / "tests" / "fixtures"


@pytest.fixture(scope="session")
def outside_data():
    """The folder of data sets that may not be redistributed."""
    folder = os.environ.get("RANKWRIGHT_TEST_DATA")
    if not folder:
        pytest.skip("RANKWRIGHT_TEST_DATA does not name the folder of outside data sets")
    return Path(folder).resolve()
