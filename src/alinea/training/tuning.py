"""Fine-tunes a model folder on one writer's text."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from alinea.corpus import Sample
from alinea.models.folder import GRAPH, INFO, TOKENIZER, WEIGHTS, read_info
from alinea.models.locate import runnable
from alinea.models.weights import Layout, read_layout, read_weights, write_layout
from alinea.training.device import best_device
from alinea.training.export import refill
from alinea.training.funnel import Funnel
from alinea.training.loop import fit
from alinea.training.network import Network, Pretrained
from alinea.training.objective import Objective
from alinea.training.recipe import Schedule, Shape, Source
from alinea.training.stream import build_stream

_EPOCHS, _MINUTES, _BATCH = 4, 9, 2
_FUNNEL_RATE, _LOW_RANK_RATE, _RANK = 1e-4, 3e-4, 8
# A little unpunctuated text keeps the model from forgetting it.
_SOURCES = Source("text.jsonl", 0.9), Source("text.jsonl", 0.1, unpunctuated=True)


def fine_tune(source: Path, samples: Sequence[Sample], out: Path) -> None:
    settings = read_info(source).windows
    layout, network = read_layout(source), load_network(source).to(best_device())
    tokenizer = Tokenizer.from_file(str(source / TOKENIZER))
    with TemporaryDirectory() as scratch:
        records = ({"id": s.id, "lang": s.language, "paragraphs": s.paragraphs} for s in samples)
        Path(scratch, _SOURCES[0].path).write_text("\n".join(map(json.dumps, records)), "utf-8")
        stream = build_stream(_SOURCES, Path(scratch), tokenizer, settings, 0)
        steps = -(-_EPOCHS * int(stream.bounds[1]) // (_BATCH * settings.capacity))
        rate = _FUNNEL_RATE if isinstance(network.encoder, Funnel) else _LOW_RANK_RATE
        schedule = Schedule(steps=steps, minutes=_MINUTES, batch=_BATCH, rate=rate)
        objective = Objective(network, stream, settings, schedule, settings.separator_id)
        fit(objective, Path(scratch, "checkpoint.pt"))
    out.mkdir()
    for name in (GRAPH, INFO, TOKENIZER):
        shutil.copyfile(source / name, out / name)
    write_layout(out, Layout(layout.slots, layout.architecture))
    refill(network, out)


def load_network(folder: Path) -> Network:
    """A model folder's network in torch, with its embeddings frozen."""
    layout = read_layout(folder)
    weights = read_weights(runnable(folder) / WEIGHTS, layout.slots)
    torch.manual_seed(0)
    if "funnel" in layout.architecture:
        shape = Shape(**layout.architecture["funnel"])
        funnel = Funnel(shape, len(weights["encoder.embedding.weight"]))
        funnel.embedding.requires_grad_(False)
        network = Network(funnel, shape.width)
    else:
        config = AutoConfig.for_model(**layout.architecture["transformers"])
        encoder = Pretrained(AutoModel.from_config(config, dtype=torch.float32), _RANK)
        network = Network(encoder, config.hidden_size)
    network.load_state_dict(
        {name: torch.from_numpy(w) for name, w in weights.items()}, strict=False
    )
    return network
