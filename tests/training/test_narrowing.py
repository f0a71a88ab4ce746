import pytest
import tiny
import torch
from transformers import RobertaConfig, RobertaModel

from alinea import Segmenter
from alinea.training.bert import states_where
from alinea.training.narrowing import install, narrowed
from alinea.training.network import Pretrained
from alinea.training.recipe import Recipe
from alinea.training.run import Run
from alinea.training.trainee import from_folder


def encoder_and_ids(seed):
    torch.manual_seed(seed)
    config = RobertaConfig(
        vocab_size=500,
        hidden_size=16,
        num_attention_heads=2,
        num_hidden_layers=3,
        intermediate_size=24,
        initializer_range=0.3,
    )
    return Pretrained(RobertaModel(config), None).eval(), torch.randint(3, 500, (40, 30))


@pytest.mark.parametrize("seed", range(3))
def test_narrowing_drops_the_units_that_only_repeat_others(seed):
    encoder, ids = encoder_and_ids(seed)
    for layer in encoder.layers():
        for tensor in layer.intermediate.dense.parameters():
            tensor.data[12:] = tensor.data[:12]
    expected = encoder(ids[30:])
    install(encoder, narrowed(encoder, ids[:30], 12))
    assert encoder.layers()[2].output.dense.weight.shape == (16, 12)
    assert (encoder(ids[30:]) - expected).abs().mean() < 0.02


@pytest.mark.parametrize("share", [0, 0.1, 1])
def test_the_last_layer_gives_the_same_states_at_the_wanted_tokens(share):
    encoder, ids = encoder_and_ids(0)
    wanted = torch.rand(ids.shape) < share
    expected = encoder(ids) * wanted[..., None]
    assert torch.allclose(states_where(encoder, ids, wanted), expected, atol=1e-4)


def test_a_narrow_model_trains_opens_and_is_narrowed_once(train, workshop, monkeypatch):
    recipe = workshop / "narrow.toml"
    recipe.write_text("feed_forward = 16\n" + (workshop / "teacher.toml").read_text())
    (paragraphs,) = tiny.documents(1, seed=7, paragraphs=20)
    found = Segmenter(train("narrow")).split(" ".join(paragraphs), language="en")
    assert [paragraph.text for paragraph in found] == paragraphs

    monkeypatch.setattr("alinea.training.run.narrowed", None)
    again = (
        Run(recipe, workshop, workshop / "runs").trained(),
        from_folder(Recipe(""), train("narrow")),
    )
    ours, stored = (t.network.encoder.layers()[0].output.dense.weight.cpu() for t in again)
    assert ours.shape == (64, 16)
    assert torch.allclose(ours, stored, atol=0.02)
