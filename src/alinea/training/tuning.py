"""Fine-tunes a model folder on one writer's text."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from alinea.corpus import Sample
from alinea.models.folder import GRAPH, INFO, TOKENIZER, read_info
from alinea.models.weights import Layout, read_layout, write_layout
from alinea.training.device import best_device
from alinea.training.export import refill
from alinea.training.funnel import Funnel
from alinea.training.loop import fit
from alinea.training.objective import Objective
from alinea.training.recipe import Recipe, Schedule, Source
from alinea.training.stream import build_stream
from alinea.training.trainee import from_folder

_EPOCHS, _MINUTES, _BATCH = 2, 8, 2
_FUNNEL_RATE, _LOW_RANK_RATE, _RANK = 1e-4, 3e-4, 8
_LAYERS = 6  # Of a deeper encoder, only the top is tuned, so that more of the text is seen in time.
# A little unpunctuated text keeps the model from forgetting it.
_SOURCES = Source("text.jsonl", 0.9), Source("text.jsonl", 0.1, unpunctuated=True)


def fine_tune(source: Path, samples: Sequence[Sample], out: Path) -> None:
    layout, settings = read_layout(source), read_info(source).windows
    depth = layout.architecture.get("transformers", {}).get("num_hidden_layers", 0)
    recipe = Recipe(
        "",
        frozen_embeddings=True,
        frozen_layers=max(depth - _LAYERS, 0),
        lora_rank=_RANK,
        window=settings.size,
        margin=settings.margin,
    )
    trainee = from_folder(recipe, source)
    network, tokenizer = trainee.network.to(best_device()), trainee.tokenizer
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
