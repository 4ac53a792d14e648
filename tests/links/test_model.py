import io

import numpy as np
import pytest

from gridfolio.errors import InputError
from gridfolio.links import load_model
from gridfolio.links.model import shipped_model


def arrays():
    return dict(np.load(io.BytesIO(shipped_model().to_bytes())))


def test_a_saved_model_loads_as_it_was(tmp_path):
    path = tmp_path / "我的 模型.npz"
    shipped_model().save(path)
    np.testing.assert_equal(vars(load_model(path)), vars(shipped_model()))
    assert list(tmp_path.iterdir()) == [path]


def test_a_model_holds_only_numbers_and_the_names_of_its_inputs():
    assert [name for name, values in arrays().items() if values.dtype.kind not in "fi"] == ["inputs"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": np.array(2)}, "another version"),
        ({"inputs": np.array(["other"])}, "another version"),
        ({"first/0/pair": np.zeros((2, 2))}, "damaged"),
        ({"second/0/output_bias": np.full(3, np.nan)}, "damaged"),
        ({"trees/features": np.full_like(shipped_model().trees.features, 10_000)}, "damaged"),
        ({"format": np.array([{"pickled": 1}])}, "damaged"),
        ({"padding": np.zeros(60_000_000, np.int8)}, "damaged"),
    ],
)
def test_an_altered_model_is_refused(tmp_path, changes, message):
    np.savez_compressed(tmp_path / "model.npz", **arrays() | changes)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model.npz")


@pytest.mark.parametrize("content", [None, b"", b"id,name\n", shipped_model().to_bytes()[:5000]], ids=range(4))
def test_other_files_are_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(InputError, match=r"model\.npz"):
        load_model(tmp_path / "model.npz")
