"""The API's requests and answers, as its OpenAPI description shows them."""

from typing import Annotated, Any, cast

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from alinea.options import OptionValues
from alinea.review import Suggestion
from alinea.segmenter import Gap, Paragraph

Count = Annotated[int | None, Field(ge=1, le=10**9)]


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    model: str | None = None
    """One of the names that `/v1/models` lists. Otherwise the first of them."""
    language: str | None = None
    """A code such as `en`. Otherwise it is found from the text."""


class Shaping(Choice):
    length: float = Field(1.0, ge=0.01, le=100)
    """Paragraph length relative to the model's own choice: 0.5 for the web, 2 for a dense book."""
    min_words: Count = None
    max_words: Count = None
    min_chars: Count = None
    max_chars: Count = None
    max_size: Count = None
    """In code points, since no other measure can be sent."""

    def options(self) -> OptionValues:
        return cast(OptionValues, self.model_dump(include={*Shaping.model_fields} - {"model"}))


class TextRequest(Choice):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "The ferry left at six. “Late again,” she said."}]}
    )

    text: str


class SplitRequest(TextRequest, Shaping):
    pass


class ReviewRequest(TextRequest):
    confidence: float | None = Field(None, gt=0, le=1)
    """The least confidence of a suggestion."""


class FileRequest(Shaping):
    file: UploadFile
    format: str | None = None
    """The file's format, where its extension does not say."""
    to: str | None = None
    """`text`, `markdown`, `html` or `json`. Otherwise the file's own format."""
    encoding: str | None = None
    unwrap: bool = False
    reflow: bool = False
    timestamps: bool = False
    track_changes: bool = False
    field: str = "text"
    """The field that holds the text, in JSON Lines."""


class Paragraphs(BaseModel):
    paragraphs: list[Paragraph]


class Gaps(BaseModel):
    gaps: list[Gap]


class Suggestions(BaseModel):
    suggestions: list[Suggestion]


class Models(BaseModel):
    models: list[str]


class Health(BaseModel):
    status: str = "ok"


class Refusal(BaseModel):
    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        403: "A foreign Host or Origin.",
        413: "The body or the text is over the limit.",
        422: "An option makes no sense, or the file cannot be read.",
        429: "Too many requests are waiting.",
    }.items()
}
