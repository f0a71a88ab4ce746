"""Timed paragraphs from speech. Needs `pip install '.[whisper]'`.

    python examples/whisper_paragraphs.py [RECORDING [WHISPER_MODEL]]

With no recording, it makes up segments from `wall.txt`, and downloads nothing.
"""

import sys
import textwrap
from pathlib import Path

from alinea.integrations.whisper import timed_paragraphs

if len(sys.argv) > 1:
    from faster_whisper import WhisperModel

    whisper = WhisperModel(sys.argv[2] if len(sys.argv) > 2 else "base")
    segments, _ = whisper.transcribe(sys.argv[1], word_timestamps=True)
else:
    lines = textwrap.wrap(Path(__file__).with_name("wall.txt").read_text("utf-8"), 60)
    segments = [{"text": line, "start": 4 * n, "end": 4 * n + 4} for n, line in enumerate(lines)]

for paragraph in timed_paragraphs(segments, max_words=120):
    print(f"{paragraph.start:.1f}-{paragraph.end:.1f} s: {paragraph.text[:40]}…")
