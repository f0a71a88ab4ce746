"""Takes desk.png again, with the bundled model: python docs/screenshot.py"""

import sys
from pathlib import Path

# The tests already know how to start a server and a browser.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from serving import chromium, serving

with serving("--model", "auto") as server, chromium() as browser:
    page = browser.new_page(viewport={"width": 1100, "height": 800})
    page.goto(server.url)
    page.click("text=English")
    page.wait_for_selector("#desk[data-read=all]")
    page.wait_for_selector("#progress", state="hidden")
    page.mouse.move(0, 0)
    for key in ("j", "Enter"):
        page.keyboard.press(key)
    page.screenshot(path=Path(__file__).with_name("desk.png"))
