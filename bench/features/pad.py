"""How soon the pad's highlights follow a keystroke, in Chromium."""

from bench.browser import chromium
from bench.harness.bench import Bench
from bench.harness.record import timing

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


def _delays(url: str, artist: str, lines: list[str]) -> list[float]:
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
        return [milliseconds / 1000 for milliseconds in page.evaluate("delays")]


def run(bench: Bench) -> None:
    for size in (16, 160):
        with bench.measuring(name := f"The pad, from a key to its highlights, {size} lines"):
            delays = _delays(bench.rig.url, bench.artist, bench.lyrics.unseen(size))
            bench.add(timing(name, delays, series="pad", size=size))
