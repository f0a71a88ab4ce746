"""The model card, generated whenever a model folder is written."""

from collections.abc import Mapping
from pathlib import Path

from alinea.models.folder import CARD, ModelInfo

_TEMPLATE = """\
---
library_name: alinea
language: [{languages}]
pipeline_tag: token-classification
---

# {info.name}

An Alinea model: it gives the probability of a paragraph break at each gap of a text.
{origin}

```python
import alinea

paragraphs = alinea.Segmenter("path/to/{info.name}").split(text)
```

## Scores

On the text that its thresholds were chosen on, so a little higher than new text will give.

| set | F1 | narrative F1 |
|---|--:|--:|
{rows}
{notes}"""


def write_card(
    folder: Path, info: ModelInfo, origin: str, scores: Mapping[str, tuple[float, ...]], notes: str
) -> None:
    """`scores` gives each set's F1 and narrative F1, in that order."""
    rows = "".join(f"| {name} | {row[0]:.3f} | {row[1]:.3f} |\n" for name, row in scores.items())
    card = _TEMPLATE.format(
        info=info, languages=", ".join(info.languages), origin=origin, rows=rows, notes=notes
    )
    (folder / CARD).write_text(card.rstrip() + "\n", "utf-8")
