"""A training step of the link model, beside the same model in PyTorch Geometric's `RGCNConv`.

    pip install torch torch_geometric    # for this benchmark only
    python benchmarks/links_training_step.py

Both get the same graph, batch, layer sizes, decoder, gradient clipping and AdamW. Turns alternate. JAX uses every
core, and PyTorch is timed both on one and on all.
"""

import time
import warnings
from collections.abc import Callable

import jax
import numpy as np

from gridfolio.links.fitting import Batch, batch_drawer, training_step
from gridfolio.links.graph import Graph
from gridfolio.links.labels import lesson
from gridfolio.links.model import new_network
from gridfolio.links.passes import Reading
from gridfolio.links.profiles import Profiles
from gridfolio.links.rgcn import LAYERS, OUTCOMES, RELATIONS
from gridfolio.madeup import make_register
from gridfolio.register import read_register

with warnings.catch_warnings(action="ignore"):
    import torch
    from torch_geometric.nn import RGCNConv

STEPS, TURNS = 40, 7


def our_step(batch: Batch) -> Callable[[], None]:
    optimiser, step = training_step(1000, 0.004)
    weights = new_network("first", 0)
    state = [weights, optimiser.init(weights)]

    def run() -> None:
        state[:] = jax.block_until_ready(step(*state, batch))

    return run


def their_step(graph: Graph, batch: Batch) -> Callable[[], None]:
    start = new_network("first", 0)
    bases, size, _ = start["bases0"].shape
    layers = torch.nn.ModuleList(RGCNConv(size, size, len(RELATIONS), bases, bias=False) for _ in range(LAYERS))
    w = torch.nn.ParameterDict({name: torch.tensor(values) for name, values in start.items() if not name[-1].isdigit()})
    parameters = [*layers.parameters(), *w.parameters()]
    optimiser = torch.optim.AdamW(parameters, 0.004, weight_decay=0.5)
    rows, senders = graph.neighbourhoods.nonzero()
    receivers, relations = np.divmod(rows, len(RELATIONS))
    edges, relations = torch.tensor(np.stack([senders, receivers])).long(), torch.tensor(relations).long()
    attributes, kept = torch.tensor(graph.attributes), torch.tensor(batch.kept[: len(graph.attributes)])
    i, j, pair, direction, targets, weight = map(
        torch.tensor, (batch.first, batch.second, batch.pair, batch.direction, batch.targets, batch.weight)
    )

    def read(inputs: torch.Tensor) -> torch.Tensor:
        return (inputs.relu() @ w["hidden"] + w["hidden_bias"]).relu() @ w["output"] + w["output_bias"]

    def run() -> None:
        states = (attributes @ w["attributes"] + w["attributes_bias"]).relu()
        for layer in layers:
            states = layer(states, edges, relations).relu()
        first, second = ((states * kept).index_select(0, rows) for rows in (i, j))
        symmetric = pair @ w["pair"] + (first * second) @ w["product"] + (first + second) @ w["sum"] + w["pair_bias"]
        opposite = direction @ w["direction"] + (first - second) @ w["difference"]
        forwards, backwards = read(symmetric + opposite), read(symmetric - opposite)
        both = (forwards + backwards)[:, :2]
        logits = torch.cat([torch.zeros(len(pair), 1), both, forwards[:, 2:], backwards[:, 2:]], dim=1)
        optimiser.zero_grad()
        (torch.nn.functional.cross_entropy(logits, targets, reduction="none") * weight).mean().backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1)
        optimiser.step()

    return run


def milliseconds(run: Callable[[], None]) -> np.ndarray:
    """Elapsed, and of the processor."""
    start = np.array([time.perf_counter(), time.process_time()])
    for _ in range(STEPS):
        run()
    return ([time.perf_counter(), time.process_time()] - start) / STEPS * 1000


if __name__ == "__main__":
    reading = Reading.of(Profiles.of(read_register(make_register(1000, "en").table)))
    graph = reading.first_graph(reading.relations.clear())
    targets = np.eye(len(OUTCOMES), dtype=np.float32)[np.zeros(len(graph.described.pair), int)]
    taught = lesson(graph, targets, np.zeros(len(targets), bool))
    batch = batch_drawer(taught, len(new_network("first", 0)["own0"]), np.random.default_rng(0))()
    steps = our_step(batch), their_step(graph, batch)
    print(
        f"{len(graph.attributes):,} projects, {graph.neighbourhoods.nnz:,} messages, {len(batch.pair):,} pairs a step"
    )
    for threads in (torch.get_num_threads(), 1):
        torch.set_num_threads(threads)
        medians = np.median([[milliseconds(step) for step in steps] for _ in range(TURNS + 1)][1:], axis=0)
        for clock, (ours, theirs) in zip(("elapsed", "CPU"), medians.T, strict=True):
            print(f"{clock:8}Gridfolio {ours:.2f} ms, RGCNConv on {threads} {theirs:.2f} ms: {theirs / ours:.1f}x")
