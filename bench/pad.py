"""How soon the pad's highlights follow a keystroke, in Chromium. Needs `pip install .[dev]`."""

import numpy as np

from bench.browser import chromium

# From a key going down to the frame after the one in which the whole draft's marks are current.
_TIMER = """() => {
  const area = document.getElementById("text");
  window.delays = [];
  area.addEventListener("keydown", ({ timeStamp }) => {
    new MutationObserver((_, observer) => {
      if (area.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)));
    }).observe(area, { attributeFilter: ["aria-busy"] });
  });
}"""


def time_highlights(url: str, artist: str, lines: list[str]) -> None:
    """Types the last of `lines` after the others. They are one verse, so every key has them all analyzed."""
    with chromium() as browser:
        page = browser.new_page()
        page.goto(url)
        page.select_option("#artist", artist)
        page.fill("#text", "\n".join([*lines[:-1], ""]))
        page.wait_for_selector("#text[aria-busy=false]")
        page.evaluate(_TIMER)
        for count, letter in enumerate(lines[-1], 1):
            page.keyboard.type(letter)
            while page.evaluate("delays.length") < count:
                page.wait_for_timeout(120)
        median, worst = np.percentile(page.evaluate("delays"), [50, 99]) / 1000
    print(f"{f'the pad, highlights on {len(lines)} lines':46} {median:8.3f} s  (p99 {worst:.3f} s)", flush=True)
