"""Chooses the model for a text, and says so once where none was trained on its language."""

import warnings
from os import PathLike
from threading import Lock

from alinea.errors import LanguageWarning
from alinea.language import Guess, detect
from alinea.models.locate import locate
from alinea.models.runtime import Model, check_device

ENGLISH, OTHERS = "fast", "multilingual"


class Chooser:
    def __init__(self, model: str | PathLike[str] | None, device: str = "cpu") -> None:
        check_device(device)
        self._device = device
        self._named = None if model is None else Model(locate(model), device)
        self._bundled: dict[str, Model] = {}
        self._said: set[str] = set()
        self._lock = Lock()

    def choose(self, text: str, language: str | None) -> Model | None:
        """None for a text whose script no model can read."""
        guess = Guess(language) if language else detect(text)
        if self._named and guess.language in self._named.info.languages:
            return self._named
        if not guess.known_script:
            self._say(
                f"no model was trained on this text's script ({guess.language or 'unknown'}),"
                " so it gets no breaks but those that a length limit needs"
            )
            return None
        is_english = guess.language == "en" or guess.seems_english
        model = self._named or self.bundled(ENGLISH if is_english else OTHERS)
        if guess.language and guess.language not in model.info.languages:
            self._say(
                f"the model {model.info.name} was trained on {', '.join(model.info.languages)},"
                f" and this text is in {guess.language}; check its breaks"
            )
        return model

    def bundled(self, name: str) -> Model:
        with self._lock:
            if name not in self._bundled:
                self._bundled[name] = Model(locate(name), self._device)
            return self._bundled[name]

    def _say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            warnings.warn(message, LanguageWarning, stacklevel=2)
