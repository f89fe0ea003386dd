"""An analyzed verse, drawn for a terminal. Colour only repeats what the marks say."""

import click

from shared.store import Json
from sixteen.output import counted, inert

_COLOURS = (203, 75, 214, 77, 170, 44, 209, 141, 178, 36, 205, 111)  # of 256, legible on light and on dark
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

LEGEND = "Each line has its scheme letter and syllables. Words with the same raised number rhyme."
COPY_LEGEND = " «Quotes» mark a copied run."


def _line(text: str, rhymed: list[tuple[Json, int]], copied: list[Json]) -> str:
    family = {place: number for span, number in rhymed for place in range(span["start"], span["end"])}
    closes = {span["end"] for span, _ in rhymed}
    inside = {place for span in copied for place in range(span["start"], span["end"])}
    cuts = {
        0,
        len(text),
        *(span[edge] for span in [*copied, *(span for span, _ in rhymed)] for edge in ("start", "end")),
    }
    pieces = []
    for start, end in zip(edges := sorted(cuts), edges[1:], strict=False):
        piece, number = inert(text[start:end].replace("\t", " ")), family.get(start)
        if number is not None and end in closes:
            piece += str(number + 1).translate(_RAISED)
        if number is not None or start in inside:
            colour = None if number is None else _COLOURS[number % len(_COLOURS)]
            piece = click.style(piece, fg=colour, bold=number is not None or None, underline=start in inside or None)
        opens, shuts = start in inside and start - 1 not in inside, start in inside and end not in inside
        pieces.append("«" * opens + piece + "»" * shuts)
    return "".join(pieces)


def _footer(verse: Json, profile: Json | None) -> list[str]:
    scores = verse["scores"]
    shown = []
    for name in ("rhyme_density", "rhyme_factor"):
        usual = f" (usually {profile['features'][name]['mean']:.2f})" if profile else ""
        shown.append(f"{name.replace('_', ' ')} {scores[name]:.2f}{usual}")
    if not profile:
        return [" | ".join(shown)]
    nearest = f" (nearest song: {verse['nearest_song']})" if verse["nearest_song"] else ""
    return [
        " | ".join([*shown, f"style distance {scores['style_distance']:.2f}"]),
        f"novelty {scores['novelty']:.2f}{nearest} | longest copy {counted(scores['longest_copy'], 'word')}",
        *(f"{counted(copy['words'], 'word')} from {copy['song']}: «{copy['text']}»" for copy in verse["copies"]),
    ]


def annotate(verse: Json, profile: Json | None) -> str:
    rhymed: list[list[tuple[Json, int]]] = [[] for _ in verse["lines"]]
    copied: list[list[Json]] = [[] for _ in verse["lines"]]
    for number, family in enumerate(verse["families"]):
        for span in family:
            rhymed[span["line"]].append((span, number))
    for span in (span for copy in verse.get("copies", []) for span in copy["spans"]):
        copied[span["line"]].append(span)
    rows = zip(verse["scheme"], verse["syllables"], map(_line, verse["lines"], rhymed, copied), strict=True)
    lines = [f"{letter} {syllables or '':>2}  {line}" for letter, syllables, line in rows]
    return "\n".join([*lines, "", *map(inert, _footer(verse, profile))])
