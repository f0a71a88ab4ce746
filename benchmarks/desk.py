"""Times the page on a novel, in Chromium: its first page, the slider, a choice and scrolling.

python benchmarks/desk.py [FILE] [--model M]      (default: 150,000 words in one paragraph)
"""

import argparse
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

# The tests already know how to make prose, and how to start a server and a browser.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from serving import chromium, serving
from standin import sentences

SENTENCES = 10_350
FRAMES = """async ([count, action]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const act = {
    scroll: () => scrollBy(0, 120),
    slide: (turn) => document.body.dispatchEvent(
      new KeyboardEvent("keydown", { key: turn % 8 < 4 ? "[" : "]", bubbles: true })),
    accept: () => document.getElementById("yes").click(),
  }[action];
  const times = [];
  await frame();
  for (let turn = 0; turn < count; turn++) {
    const start = performance.now();
    act(turn);
    await frame();
    times.push(performance.now() - start);
  }
  return times;
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--model", default="auto")
    arguments = parser.parse_args()

    with (
        TemporaryDirectory() as folder,
        serving("--model", arguments.model) as server,
        chromium() as browser,
    ):
        wall = Path(folder, "novel.txt")
        wall.write_text(" ".join(sentences(0, SENTENCES)))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(3_600_000)
        page.goto(server.url)
        page.wait_for_selector("#start")
        start = time.perf_counter()
        page.set_input_files("#file", arguments.file or wall)
        for event, selector, state in [
            ("text on the screen", "#text p", "visible"),
            ("first page scored", "#desk:is([data-read=opening], [data-read=all])", "attached"),
            ("all scored", "#desk[data-read=all]", "attached"),
            ("every stop of the slider", "#progress", "hidden"),
        ]:
            page.wait_for_selector(selector, state=state)
            print(f"{event:26} {time.perf_counter() - start:6.2f} s")

        page.click("#strip")
        for action, count in [("scroll", 300), ("slide", 24), ("accept", 24)]:
            if action == "accept":
                page.keyboard.press("j")
            times = sorted(page.evaluate(FRAMES, [count, action]))
            median, slow = statistics.median(times), times[len(times) * 95 // 100]
            print(f"{action:26} {median:6.0f} ms a frame, {slow:.0f} ms at the 95th percentile")

        start = time.perf_counter()
        page.reload()
        page.wait_for_selector("#desk[data-read=all]")
        print(f"{'reload':26} {time.perf_counter() - start:6.2f} s")


if __name__ == "__main__":
    main()
