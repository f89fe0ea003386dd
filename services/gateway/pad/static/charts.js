// The loss curve, and the picture of a style.

import { html, svg } from "./dom.js";

const points = (pairs) => pairs.map((pair) => pair.map((value) => value.toFixed(1)).join()).join(" ");
const picture = (width, height, label, ...parts) => svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, parts);

/** `curve` holds pairs of a step and a loss. */
export function lossCurve(curve) {
  const [steps, losses] = [0, 1].map((column) => curve.map((point) => point[column]));
  const [low, high, last] = [Math.min(...losses) - 0.02, Math.max(...losses) + 0.02, Math.max(1, steps.at(-1))];
  const y = (loss) => 150 - (135 * (loss - low)) / (high - low);
  const placed = curve.map(([step, loss]) => [48 + (420 * step) / last, y(loss)]);
  const rule = (loss) => [
    svg("line", { class: "grid", x1: 48, x2: 468, y1: y(loss), y2: y(loss) }),
    svg("text", { x: 40, y: y(loss) + 4, "text-anchor": "end" }, loss.toFixed(2)),
  ];
  return [
    picture(
      480, 176, `Loss went from ${losses[0].toFixed(2)} to ${losses.at(-1).toFixed(2)} in ${last} steps`,
      ...[low, (low + high) / 2, high].map(rule),
      svg("polyline", { class: "trace", points: points(placed) }),
      placed.map(([cx, cy]) => svg("circle", { class: "dot", cx, cy, r: 3 })),
      svg("text", { x: 48, y: 170 }, "0"),
      svg("text", { x: 468, y: 170, "text-anchor": "end" }, `step ${last}`),
    ),
    html("figcaption", {}, "Loss on songs held out of training. Lower is better."),
  ];
}

// Each with the value at the rim, which few artists pass.
const AXES = [
  ["rhyme_density", "Rhyme density", 0.45],
  ["rhyme_factor", "Long rhymes", 0.8],
  ["line_internals_per_line", "Internal rhymes", 0.9],
  ["end_pairs_per_line", "End rhymes", 0.8],
  ["perfect_rhymes", "Perfect rhymes", 0.9],
  ["novel_word_proportion", "Fresh words", 1],
  ["syllables_per_word", "Word length", 1.6],
  ["syllables_per_line", "Line length", 17],
];

export function styleRadar({ artist, verses, features }) {
  const at = (axis, reach) => {
    const angle = (2 * Math.PI * axis) / AXES.length;
    return [240 + 110 * reach * Math.sin(angle), 158 - 110 * reach * Math.cos(angle)];
  };
  const ring = (kind, reach) =>
    svg("polygon", { class: kind, points: points(AXES.map(([name, , rim], axis) => at(axis, Math.max(0, Math.min(1, reach(features[name], rim)))))) });
  const said = AXES.map(([name, label]) => [label, features[name].mean.toFixed(features[name].mean > 5 ? 1 : 2)]);
  const label = ([name, value], axis) => {
    const [x, y] = at(axis, 1.16);
    const anchor = axis % 4 ? (axis < 4 ? "start" : "end") : "middle";
    return svg("text", { x, y: y - (axis ? (axis === 4 ? -6 : 2) : 12), "text-anchor": anchor }, name, svg("tspan", { x, dy: 15 }, value));
  };
  return [
    picture(
      480, 320, `The style of ${artist}. ${said.map((pair) => pair.join(" ")).join(", ")}`,
      [1 / 3, 2 / 3, 1].map((reach) => ring("grid", () => reach)),
      ring("spread", ({ mean, spread }, rim) => (mean + spread) / rim),
      ring("shape", ({ mean }, rim) => mean / rim),
      said.map(label),
    ),
    html("figcaption", {}, `The mean of ${verses.toLocaleString("en")} verses. The dashed line is one standard deviation more.`),
  ];
}
