"""The errors that Alinea raises on purpose."""


class AlineaError(Exception):
    """Something the caller can mend. The message is one line that names the cause."""


class OptionError(AlineaError, ValueError):
    """A setting that makes no sense."""


class InputError(AlineaError, ValueError):
    """Text or a file that cannot be read."""


class ModelError(AlineaError):
    """A model that cannot be found, opened or used for this text."""


class LanguageWarning(UserWarning):
    """The text is in a language that the model was not trained on."""
