"""chonky and wtpsplit, each run through its own code.

Where a peer's weights cannot be downloaded, an untrained model of the same architecture stands in.
That is as fast, and says nothing of accuracy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

CHONKY = {
    "chonky": ("mirth/chonky_distilbert_uncased_1", "distilbert/distilbert-base-uncased", 512),
    "chonky-modernbert": ("mirth/chonky_modernbert_base_1", "answerdotai/ModernBERT-base", 1024),
}
SAT, SAT_BASE = "segment-any-text/sat-3l", "FacebookAI/xlm-roberta-base"
NAMES = [*CHONKY, "sat-3l", "sat-3l-onnx"]
WIDEST_STRIDE = 510


@dataclass(frozen=True)
class Peer:
    split: Callable[[str], list[str]]
    trained: bool


def load(name: str, scratch: Path, stride: int = WIDEST_STRIDE) -> Peer:
    folder = scratch / name
    return _chonky(*CHONKY[name], folder) if name in CHONKY else _sat(name, folder, stride)


def _reachable(repository: str) -> bool:
    try:
        hf_hub_download(repository, "config.json")
    except Exception:  # Refused, absent or offline: all the same here.
        return False
    return True


def _save_silent(model, folder: Path) -> None:
    """An untrained head would break everywhere, and the peer would pay to collect the pieces."""
    with torch.no_grad():
        model.classifier.weight.zero_()
        model.classifier.bias.fill_(-9)
        model.classifier.bias[0] = -8
    model.save_pretrained(folder)


def _chonky(repository: str, base: str, window: int, folder: Path) -> Peer:
    from chonky import ParagraphSplitter

    if not (trained := _reachable(repository)):
        _save_silent(AutoModelForTokenClassification.from_pretrained(base, num_labels=2), folder)
        AutoTokenizer.from_pretrained(base, model_max_length=window).save_pretrained(folder)
    splitter = ParagraphSplitter(repository if trained else str(folder), device="cpu")
    return Peer(lambda text: list(splitter(text)), trained)


def _sat(name: str, folder: Path, stride: int) -> Peer:
    from wtpsplit import SaT
    from wtpsplit.models import SubwordXLMConfig, SubwordXLMForTokenClassification

    on_onnx = name.endswith("onnx")
    if not (trained := _reachable(SAT)):
        settings = AutoConfig.from_pretrained(SAT_BASE, num_hidden_layers=3).to_diff_dict()
        del settings["model_type"]
        model = SubwordXLMForTokenClassification(SubwordXLMConfig(**settings, num_labels=111))
        _save_silent(model.eval(), folder)
        if on_onnx:
            _export(model, folder / "model_optimized.onnx")
    providers = ["CPUExecutionProvider"] if on_onnx else None
    sat = SaT("sat-3l" if trained else str(folder), SAT_BASE, ort_providers=providers)

    def split(text: str) -> list[str]:
        return ["".join(p) for p in sat.split(text, stride=stride, do_paragraph_segmentation=True)]

    return Peer(split, trained)


def _export(model, graph: Path) -> None:
    class Logits(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = model

        def forward(self, input_ids, attention_mask):
            return self.model(input_ids=input_ids, attention_mask=attention_mask.float())["logits"]

    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        Logits().eval(),
        (torch.full((2, 16), 5), torch.ones(2, 16, dtype=torch.float16)),
        graph,
        input_names=names,
        output_names=["logits"],
        dynamic_axes={name: {0: "rows", 1: "tokens"} for name in [*names, "logits"]},
        dynamo=False,
    )
