import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of publishers' registers and benchmarks, which are not ours to ship."""
    folder = Path(os.environ.get("GRIDFOLIO_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("GRIDFOLIO_DATA names no folder of real data")
    return folder
