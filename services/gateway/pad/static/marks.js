// Draws a line with its rhymes and its copied words.

import { html } from "./dom.js";

const COLOURS = 8;

/** Each mark has a `start` and an `end` in code points, and either a `family` from 0 or the `song` that it copies. */
export function marked(text, marks) {
  const letters = [...text];
  const cuts = [...new Set([0, letters.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const piece = letters.slice(cuts[index], end).join("");
    const over = marks.filter((mark) => mark.start < end && end <= mark.end);
    const rhyme = over.find((mark) => "family" in mark);
    const copied = over.some((mark) => "song" in mark) ? html("u", {}, piece) : piece;
    if (!rhyme) return copied;
    return html("mark", { class: `f${rhyme.family % COLOURS}`, "data-family": rhyme.end === end && rhyme.family + 1 }, copied);
  });
}
