"""Writes tiny PyTorch Geometric classifiers with random weights, each with its own answers for a few graphs.

The tests read what this wrote, so they need no PyTorch.
"""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn
from torch_geometric import nn as gnn

# The same as in geometric.cpp: a ring with a tail, a star, and two nodes without an edge.
GRAPHS = [
    ([0, 1, 2, 0, 1], [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]),
    ([2, 0, 0, 1], [(0, 1), (0, 2), (0, 3)]),
    ([1, 2], []),
]
POOLS = {"max": gnn.global_max_pool, "mean": gnn.global_mean_pool, "sum": gnn.global_add_pool}


def save(name, convolutions, norms, head, pooling, dtype=torch.float32, last_relu=True, version=2):
    layers = nn.Module()
    for prefix, modules in (convolutions, norms, head):
        if prefix.endswith("s"):
            layers.add_module(prefix, nn.ModuleList(modules))
        for k, module in enumerate([] if prefix.endswith("s") else modules):
            layers.add_module(f"{prefix}{k + 1}" if len(modules) > 1 else prefix, module)
    for key, value in layers.state_dict().items():
        if value.is_floating_point():
            value.copy_((torch.rand_like(value) + (0.5 if "running_var" in key else -0.4)).to(dtype))
    layers.eval()

    answers = []
    for labels, edges in GRAPHS:
        x = nn.functional.one_hot(torch.tensor(labels), 3).float()
        index = torch.tensor(edges + [(v, u) for u, v in edges], dtype=torch.long).reshape(-1, 2).T
        for k, convolution in enumerate(convolutions[1]):
            x = convolution(x, index)
            x = norms[1][k](x) if norms[1] else x
            x = x.relu() if last_relu or k + 1 < len(convolutions[1]) else x
        x = POOLS[pooling](x, None)
        for k, layer in enumerate(head[1]):
            x = layer(x.relu() if k > 0 else x)
        answers += x.log_softmax(-1)[0].tolist()

    weights = {
        key: value.to(dtype) if value.is_floating_point() else value for key, value in layers.state_dict().items()
    }
    if version == 1:
        weights = {key.replace(".lin.", "."): value.T if ".lin." in key else value for key, value in weights.items()}
    metadata = {"node_labels": "0,1,2", "expected": ",".join(map(str, answers))}
    if not last_relu:
        metadata["last_relu"] = "false"
    path = Path(__file__).parent / f"{name}-{pooling}.safetensors"
    save_file({key: value.contiguous() for key, value in weights.items()}, path, metadata)


def gcn(**options):
    return [gnn.GCNConv(3, 4, **options), gnn.GCNConv(4, 4, **options)]


def gin(inner):
    return [gnn.GINConv(inner(3), train_eps=True), gnn.GINConv(inner(4))]


def plain(width):
    return nn.Sequential(nn.Linear(width, 4), nn.ReLU(), nn.Linear(4, 4))


def normed(width):
    return nn.Sequential(
        nn.Linear(width, 4), nn.BatchNorm1d(4), nn.ReLU(), nn.Linear(4, 4), nn.ReLU(), gnn.BatchNorm(4)
    )


def norms(kind=nn.BatchNorm1d):
    return [kind(4), kind(4)]


def one():
    return [nn.Linear(4, 3)]


def two():
    return [nn.Linear(4, 4), nn.Linear(4, 3)]


torch.manual_seed(0)
with torch.no_grad():
    save("published", ("convs", gcn()), ("bns", norms()), ("fc", one()), "max")
    save("gcn", ("conv", gcn()), ("bn", []), ("lin", one()), "mean", last_relu=False)
    save("gcn-version-1", ("conv", gcn()), ("bn", norms()), ("lin", two()), "sum", version=1)
    save(
        "gcn-half", ("convs", gcn(bias=False)), ("norms", norms(gnn.BatchNorm)), ("lins", two()), "mean", torch.float16
    )
    save("gin", ("convs", gin(plain)), ("bns", norms()), ("fc", two()), "sum")
    save("gin-normed", ("conv", gin(normed)), ("bn", []), ("lin", one()), "max", torch.bfloat16)
    save("gin-mlp", ("convs", gin(lambda width: gnn.MLP([width, 4, 4]))), ("bn", []), ("lin", one()), "mean")
