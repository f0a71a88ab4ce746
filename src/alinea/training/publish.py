"""From a trained network to a model folder: export, quantise, calibrate, and write the card."""

from dataclasses import replace
from pathlib import Path

from alinea.decode import Calibration
from alinea.errors import OptionError
from alinea.evaluation.calibration import Outcome, Trial, calibrate
from alinea.evaluation.cases import Setting, present
from alinea.models.card import write_card
from alinea.models.folder import TOKENIZER, ModelInfo, replacing, write_info
from alinea.segmenter import Segmenter
from alinea.training.export import export, keep_only_delta
from alinea.training.run import Run
from alinea.training.stream import read_source


def publish(run: Run, out: Path, delta: bool = False) -> dict[str, Outcome]:
    """Returns the quantised model's scores on each dev source."""
    if delta and not (run.recipe.lora_rank and run.recipe.encoder):
        raise OptionError("--delta needs a recipe with lora_rank and an encoder")
    with replacing(out) as folder:
        trainee, root = run.trained(), run.root
        info = ModelInfo(
            run.recipe.name,
            root.languages,
            trainee.settings,
            Calibration(),
            run.recipe.share_of_fast,
        )
        export(trainee.network, trainee.settings, run.recipe, folder)
        if delta:
            keep_only_delta(trainee.network, str(root.encoder), folder)
        trainee.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        write_info(folder, info)

        segmenter = Segmenter(folder)
        trials: dict[Setting, dict[str, Trial]] = {Setting.FLAT: {}, Setting.UNPUNCTUATED: {}}
        for source in root.dev:
            setting = Setting.UNPUNCTUATED if source.unpunctuated else Setting.FLAT
            cases = [present(sample, setting) for sample in read_source(source, run.data)]
            name = f"`{source.path}`, {setting}"
            trials[setting][name] = Trial(segmenter, [case for case in cases if case.spans])
        flat, unpunctuated = trials.values()
        info = replace(info, calibration=calibrate([*flat.values()], [*unpunctuated.values()]))
        write_info(folder, info)

        scores = {name: t.outcome(info.calibration) for name, t in (flat | unpunctuated).items()}
        origin = "Distilled from a fine-tuned" if run.teacher else "Fine-tuned from"
        origin += f" `{root.encoder or root.start}`"
        origin += f", and taught by `{root.tutor}`." if root.tutor else "."
        notes = "\n".join(dict.fromkeys([run.recipe.credits, root.credits]))
        write_card(folder, info, origin, scores, notes)
    return scores
