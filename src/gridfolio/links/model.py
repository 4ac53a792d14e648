"""A trained link model, and its file: a NumPy archive of plain arrays, with no rows or names in it."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridfolio.errors import InputError, Problem
from gridfolio.links.context import CONTEXT
from gridfolio.links.features import DIRECTION, PAIR, PROJECT, Matrix
from gridfolio.links.rgcn import Weights, initial_weights
from gridfolio.text import Text

FORMAT = 1
TREE_DEPTH = 5
LARGEST_FILE = 50_000_000
"""Bytes, unpacked. The shipped model is under 1 MB."""

_INPUTS = np.array([*PROJECT, *PAIR, *CONTEXT, *DIRECTION])
_PAIR_WIDTHS = {"first": len(PAIR), "second": len(PAIR) + len(CONTEXT), "adaptation": len(PAIR)}


class Trees(NamedTuple):
    """Boosted trees, one a row. Each is complete and stored level by level: node n has children 2n+1 and 2n+2."""

    features: NDArray[np.int32]
    thresholds: Matrix
    leaves: Matrix

    def logits(self, inputs: Matrix) -> Matrix:
        trees, splits = self.features.shape
        roots, rows = np.arange(trees, dtype=np.int32) * splits, np.arange(len(inputs))[:, None] * inputs.shape[1]
        node = np.zeros((len(inputs), trees), np.int32)
        for _ in range(TREE_DEPTH):
            at = roots + node
            node = 2 * node + 1 + (inputs.take(rows + self.features.take(at)) > self.thresholds.take(at))
        total: Matrix = self.leaves[np.arange(trees), node - splits].sum(axis=1)
        return total


@dataclass(frozen=True)
class LinkModel:
    first: tuple[Weights, ...]
    """The R-GCNs that score every candidate pair."""
    second: tuple[Weights, ...]
    """The R-GCNs that score the likely pairs again, in their context."""
    trees: Trees
    adaptation: tuple[Weights, ...] = ()
    """What `train` learned from a user's links: a correction to the logits."""

    def to_bytes(self) -> bytes:
        arrays = {"format": np.array(FORMAT), "inputs": _INPUTS}
        arrays |= {f"trees/{name}": values for name, values in self.trees._asdict().items()}
        for role in _PAIR_WIDTHS:
            for number, weights in enumerate(getattr(self, role)):
                arrays |= {f"{role}/{number}/{name}": values for name, values in weights.items()}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        return buffer.getvalue()

    def save(self, path: str | Path) -> None:
        """Replace the file whole or not at all."""
        draft = Path(f"{path}.part")
        try:
            draft.write_bytes(self.to_bytes())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def new_network(role: str, seed: int) -> dict[str, Matrix]:
    """Untrained weights for the ``first`` or ``second`` pass, or an ``adaptation``."""
    return initial_weights(len(PROJECT), _PAIR_WIDTHS[role], len(DIRECTION), seed)


@cache
def shipped_model() -> LinkModel:
    with as_file(files("gridfolio.links") / "shipped.npz") as path:
        return load_model(path)


def load_model(path: str | Path) -> LinkModel:
    """Raises `InputError` unless the file is a whole model of this version."""
    try:
        arrays = _arrays(Path(path))
        if arrays["format"].tolist() != FORMAT or arrays["inputs"].tolist() != _INPUTS.tolist():
            raise InputError(Problem(_OTHER_VERSION, file=str(path)))
        networks = {role: _networks(arrays, role) for role in _PAIR_WIDTHS}
        return LinkModel(**networks, trees=_trees(arrays))
    except InputError:
        raise
    except OSError as error:
        message = Text(f"The model cannot be opened: {error.strerror}.", f"无法打开模型文件：{error.strerror}。")
    except (ValueError, KeyError, EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error):
        message = _NOT_A_MODEL
    raise InputError(Problem(message, file=str(path)))


def _arrays(path: Path) -> dict[str, NDArray[np.generic]]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
            raise ValueError("too large")
    with np.load(path, allow_pickle=False) as archive:
        return {name: np.asarray(archive[name]) for name in archive}


def _networks(arrays: dict[str, NDArray[np.generic]], role: str) -> tuple[Weights, ...]:
    like = new_network(role, 0)
    count = max(sum(name.startswith(f"{role}/") for name in arrays) // len(like), role != "adaptation")
    return tuple(
        {name: _checked(arrays[f"{role}/{number}/{name}"], values.shape) for name, values in like.items()}
        for number in range(count)
    )


def _trees(arrays: dict[str, NDArray[np.generic]]) -> Trees:
    leaves = 2**TREE_DEPTH
    count = arrays["trees/leaves"].size // leaves
    features = _checked(arrays["trees/features"], (count, leaves - 1))
    if features.min(initial=0) < 0 or features.max(initial=0) >= _PAIR_WIDTHS["second"] + 2 * len(PROJECT):
        raise ValueError("no such feature")
    thresholds = _checked(arrays["trees/thresholds"], features.shape)
    return Trees(features.astype(np.int32), thresholds, _checked(arrays["trees/leaves"], (count, leaves)))


def _checked(values: NDArray[np.generic], shape: tuple[int, ...]) -> Matrix:
    if values.shape != shape or values.dtype.kind not in "fi" or not np.isfinite(values).all():
        raise ValueError("not the expected numbers")
    return values.astype(np.float32)


_NOT_A_MODEL = Text(
    "This is not a Gridfolio link model, or it is damaged. Make one with 'gridfolio train'.",
    "该文件不是 Gridfolio 关联模型，或已损坏。请用“gridfolio train”重新生成。",
)
_OTHER_VERSION = Text(
    "This model was made by another version of Gridfolio. Run 'gridfolio train' again.",
    "该模型由其他版本的 Gridfolio 生成，请重新运行“gridfolio train”。",
)
