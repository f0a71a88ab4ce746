"""Builds the network to be trained, with its tokenizer and windows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import torch
from tokenizers import Tokenizer
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)
from transformers.utils import logging

from alinea.errors import InputError, ModelError
from alinea.models.folder import TOKENIZER, WEIGHTS, read_info
from alinea.models.locate import runnable
from alinea.models.weights import read_layout, read_weights
from alinea.training import vocabulary
from alinea.training.funnel import Funnel
from alinea.training.network import Network, Pretrained, layers_of
from alinea.training.recipe import Recipe, Shape
from alinea.training.teaching import main_axes
from alinea.windows import WindowSettings


@dataclass(frozen=True)
class Trainee:
    network: Network
    tokenizer: Tokenizer
    settings: WindowSettings
    mask_id: int


def load_encoder(
    encoder: str, window: int
) -> tuple[PreTrainedModel, PreTrainedTokenizerBase, list[int]]:
    """The model, its own tokenizer, and the ids of its opening, separating and masking tokens."""
    # Its report on the unused pretraining head reads like an error, and is none.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model = AutoModel.from_pretrained(encoder, dtype=torch.float32)
        original = AutoTokenizer.from_pretrained(encoder)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise ModelError(f"cannot load the encoder {encoder}: {cause}") from error
    longest = min(original.model_max_length, getattr(model.config, "max_position_embeddings", 1e9))
    if window > longest:
        raise InputError(f"{encoder} reads at most {longest} tokens; ask for no more than that")
    separator = original.sep_token or original.eos_token
    opener = original.cls_token or original.bos_token or separator
    ids = original.get_vocab()
    return model, original, [ids[t] for t in (opener, separator, original.mask_token or opener)]


def from_encoder(recipe: Recipe, encoder: str, texts: Iterable[str]) -> Trainee:
    """`texts` are read only if the recipe prunes the vocabulary."""
    model, original, special_ids = load_encoder(encoder, recipe.window)
    if not hasattr(original, "backend_tokenizer"):
        raise ModelError(f"{encoder} has no fast tokenizer, which a model folder needs")
    tokenizer = vocabulary.prepare(original.backend_tokenizer)
    if recipe.vocabulary:
        tokenizer, kept = vocabulary.prune(
            tokenizer, texts, recipe.vocabulary, original.all_special_ids
        )
        special_ids = kept.searchsorted(special_ids).tolist()
        table = cast(torch.nn.Embedding, model.get_input_embeddings())
        table.weight = torch.nn.Parameter(table.weight.detach()[kept])
        table.num_embeddings = model.config.vocab_size = len(kept)
    return around(model, tokenizer, recipe, special_ids)


def from_folder(recipe: Recipe, folder: Path) -> Trainee:
    """A model folder's network, as it was but for what quantising lost."""
    layout, stored = read_layout(folder), read_info(folder).windows
    weights = read_weights(runnable(folder) / WEIGHTS, layout.slots)
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    if "funnel" in layout.architecture:
        shape = Shape(**layout.architecture["funnel"])
        funnel = Funnel(shape, len(weights["encoder.embedding.weight"]))
        funnel.embedding.requires_grad_(not recipe.frozen_embeddings)
        network = Network(funnel, shape.width)
    else:
        config = AutoConfig.for_model(**layout.architecture["transformers"])
        # RoBERTa numbers its positions from 2.
        longest = config.max_position_embeddings - 2 * ("roberta" in config.model_type)
        if recipe.window > longest:
            raise InputError(f"{folder} reads at most {longest} tokens; lower the recipe's window")
        network = _network(AutoModel.from_config(config, dtype=torch.float32), recipe)
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    network.load_state_dict(tensors, strict=False)
    settings = replace(stored, size=recipe.window, margin=recipe.margin)
    return Trainee(network, tokenizer, settings, settings.opener_id)


def around(
    model: PreTrainedModel, tokenizer: Tokenizer, recipe: Recipe, special_ids: list[int]
) -> Trainee:
    """`special_ids` are those of the opening, separating and masking tokens."""
    network, (opener_id, separator_id, mask_id) = _network(model, recipe), special_ids
    marker_id = mask_id if recipe.markers else None
    settings = WindowSettings(recipe.window, recipe.margin, 1, opener_id, separator_id, marker_id)
    # A hidden token must not look like a gap.
    return Trainee(network, tokenizer, settings, opener_id if recipe.markers else mask_id)


def _network(model: PreTrainedModel, recipe: Recipe) -> Network:
    if recipe.layers:
        if recipe.layers > (depth := len(layers_of(model))):
            raise InputError(f"the encoder has only {depth} layers; keep fewer")
        del layers_of(model)[recipe.layers :]
        model.config.num_hidden_layers = len(layers_of(model))
        if kinds := getattr(model.config, "layer_types", None):
            model.config.layer_types = kinds[: recipe.layers]
    if recipe.frozen_layers >= (depth := len(layers_of(model))):
        raise InputError(f"the encoder has only {depth} layers; freeze fewer")
    model.get_input_embeddings().requires_grad_(not recipe.frozen_embeddings)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout) and not recipe.dropout:
            module.p = 0
    torch.manual_seed(recipe.schedule.seed)
    encoder = Pretrained(model, recipe.lora_rank, recipe.frozen_layers)
    return Network(encoder, model.config.hidden_size)


def from_teacher(recipe: Recipe, shape: Shape, teacher: Trainee) -> Trainee:
    """A funnel that knows nothing yet but the main directions of the teacher's embeddings."""
    torch.manual_seed(recipe.schedule.seed)
    table = next(m for m in teacher.network.modules() if isinstance(m, torch.nn.Embedding)).weight
    embeddings = torch.nn.functional.layer_norm(table.detach().cpu(), table.shape[1:])
    mean, axes = main_axes(embeddings, shape.embedding)
    funnel = Funnel(shape, len(embeddings))
    funnel.embedding.weight.data[:, : axes.shape[1]] = (embeddings - mean) @ axes
    settings = replace(
        teacher.settings, size=recipe.window, margin=recipe.margin, multiple=shape.block
    )
    return replace(teacher, network=Network(funnel, shape.width), settings=settings)
