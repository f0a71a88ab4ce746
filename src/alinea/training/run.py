"""One recipe's run: its folder, its data, its teacher if it has one, and its trained weights."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from alinea.errors import InputError, ModelError
from alinea.models.folder import digest
from alinea.models.locate import locate
from alinea.training.device import best_device, compile_layers, send
from alinea.training.loop import fit
from alinea.training.narrowing import install, narrowed
from alinea.training.objective import Objective, Teaching
from alinea.training.opinions import Opinions
from alinea.training.recipe import Recipe, Source, read_recipe
from alinea.training.stream import Stream, build_stream, read_source
from alinea.training.teaching import Lessons, prepare_lessons
from alinea.training.trainee import Trainee, from_encoder, from_folder, from_teacher
from alinea.windows import frame

_TOKENS_A_UNIT = 24  # Enough rows for the least squares that narrow a layer.


class Run:
    def __init__(self, path: Path, data: Path, runs: Path) -> None:
        self.path, self.data, self.runs = path, data, runs
        self.recipe = read_recipe(path)
        self.teacher = None
        if self.recipe.student:
            teacher_path = path.parent / self.recipe.student.teacher
            if read_recipe(teacher_path).student:
                raise InputError(
                    f"{teacher_path}: a teacher's recipe must name an encoder or a start"
                )
            self.teacher = Run(teacher_path, data, runs)
            without, paths = set(self.recipe.student.without), {s.path for s in self.root.train}
            if not without < paths:
                raise InputError(f"{path}: without must name some, not all, of the teacher's paths")

    @property
    def root(self) -> Recipe:
        """The recipe that names the encoder, the languages and the data."""
        return self.teacher.recipe if self.teacher else self.recipe

    @cached_property
    def folder(self) -> Path:
        """Named for the recipe and its data, so that a changed run never resumes an old one."""
        recipes = [replace(recipe, credits="") for recipe in (self.recipe, self.root)]
        models = [digest(self._model(name)) for name in (self.root.start, self.root.tutor) if name]
        identity = repr((recipes, _sizes(self.root.train, self.data), models))
        return self.runs / f"{self.recipe.name}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"

    @property
    def weights(self) -> Path:
        return self.folder / "weights.safetensors"

    @cached_property
    def base(self) -> Trainee:
        """The pretrained encoder under a new head, which `trained` changes in place."""
        if self.teacher:
            return self.teacher.base
        if self.recipe.start:
            return from_folder(self.recipe, self._model(self.recipe.start))
        encoder = str(self.recipe.encoder)
        beside = self.path.parent / encoder
        samples = (s for source in self.recipe.train for s in read_source(source, self.data))
        texts = (" ".join(sample.paragraphs) for sample in samples)
        return from_encoder(self.recipe, str(beside) if beside.is_dir() else encoder, texts)

    @cached_property
    def stream(self) -> Stream:
        if self.teacher and self.recipe.student:
            without, stream = self.recipe.student.without, self.teacher.stream
            shares = stream.shares * [source.path not in without for source in self.root.train]
            return replace(stream, shares=shares / shares.sum())
        base, seed = self.base, self.recipe.schedule.seed
        tutor = Opinions(self._model(self.recipe.tutor), self.runs) if self.recipe.tutor else None
        return build_stream(
            self.recipe.train, self.data, base.tokenizer, base.settings, seed, tutor=tutor
        )

    def trained(self) -> Trainee:
        """Trains, resumes, or loads what an earlier call finished."""
        for source in self.root.dev:
            source.files(self.data)  # Missing dev data should not show only after hours.
        self.folder.mkdir(parents=True, exist_ok=True)
        student, trainee = self.recipe.student, self.base
        if student:
            trainee = from_teacher(self.recipe, student.shape, trainee)
        network = trainee.network.to(best_device())
        if self.recipe.feed_forward:
            self._narrow(trainee, self.recipe.feed_forward)
        compile_layers(network)
        if self.weights.exists():
            network.load_state_dict(safetensors.torch.load_file(self.weights), strict=False)
            return trainee

        teaching = Teaching(self.teacher.lessons(), student) if student and self.teacher else None
        checkpoint = self.folder / "checkpoint.pt"
        schedule = self.recipe.schedule
        fit(
            Objective(network, self.stream, trainee.settings, schedule, trainee.mask_id, teaching),
            checkpoint,
        )
        keep_tensors(network.trained_weights(), self.weights)
        checkpoint.unlink(missing_ok=True)
        return trainee

    def lessons(self) -> Lessons:
        kept = self.folder / "lessons.safetensors"
        if kept.exists():
            return Lessons(**safetensors.torch.load_file(kept, device=str(best_device())))
        teacher = self.trained()
        batch = self.recipe.schedule.batch
        lessons = prepare_lessons(teacher.network, self.stream, teacher.settings, batch)
        keep_tensors(lessons._asdict(), kept)
        return lessons

    def _narrow(self, trainee: Trainee, units: int) -> None:
        """The result is kept, as it takes minutes, and checkpoints hold no frozen layers."""
        kept, encoder = self.folder / "narrowed.safetensors", trainee.network.encoder
        if not kept.exists():
            random = np.random.default_rng(self.recipe.schedule.seed)
            count = _TOKENS_A_UNIT * units // trainee.settings.size + 1
            ids = self.stream.rows[self.stream.sample(count, trainee.settings.capacity, random), 0]
            windows = send(frame(ids.astype(np.int64), trainee.settings), best_device())
            keep_tensors(narrowed(encoder, windows, units), kept)
        install(encoder, safetensors.torch.load_file(kept, device=str(best_device())))

    def _model(self, name: str) -> Path:
        beside = self.path.parent / name
        if beside.is_dir():
            return beside
        try:
            return locate(name)
        except ModelError as error:
            raise InputError(f"{self.path}: {error}") from error


def _sizes(sources: Sequence[Source], data: Path) -> list[tuple[str, int]]:
    paths = (path for source in sources for path in source.files(data))
    files = (file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    return [(os.path.relpath(file, data), file.stat().st_size) for file in files]


def keep_tensors(tensors: dict[str, torch.Tensor], path: Path) -> None:
    partial = path.with_suffix(".partial")
    safetensors.torch.save_file({name: t.contiguous() for name, t in tensors.items()}, partial)
    partial.replace(path)
