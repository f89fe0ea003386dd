// The ratings given in this browser, as Table 1 of Wu et al. and as CSV.

import { $, counted, download, hint, table } from "./dom.js";
import * as saved from "./saved.js";

export const CRITERIA = ["fluency", "rhyming"];
export const GRADES = ["good", "acceptable", "bad"];
const KIND = "rating:";
const COLUMNS = ["when", "rater", "artist", "model", "engine", "challenge", "response", ...CRITERIA];

const all = () => saved.keys(KIND).sort().map((key) => saved.load(key));

export const add = (rating) => saved.save(saved.newKey(KIND), { ...rating, when: new Date().toISOString() });

export function showResults() {
  const systems = Object.values(Object.groupBy(all(), ({ artist, engine }) => `${artist}\n${engine}`));
  const rows = systems.map((ratings) => {
    const share = (criterion, grades) => `${((100 * ratings.filter((one) => grades.includes(one[criterion])).length) / ratings.length).toFixed(1)}%`;
    const shares = CRITERIA.flatMap((criterion) => [1, 2].map((best) => share(criterion, GRADES.slice(0, best))));
    return [ratings[0].engine, ratings[0].artist, ...shares, ratings.length];
  });
  const header = ["Model", "Voice", ...CRITERIA.flatMap((name) => [`${name} (good)`, `${name} (≥ acceptable)`]), "Rated"];
  $("table").replaceChildren(rows.length ? table(header, rows.sort()) : hint("Nothing is rated yet. Start a test, and the engines are named here when you finish."));
  $("export").hidden = $("clear-ratings").hidden = !rows.length;
}

/** A spreadsheet would run a cell that begins like a formula. */
const cell = (text) => `"${text.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r])/, "'").replaceAll('"', '""')}"`;

$("export").addEventListener("click", () => {
  const rows = [COLUMNS, ...all().map((rating) => COLUMNS.map((column) => rating[column]))];
  download("ratings.csv", "text/csv", `\ufeff${rows.map((row) => `${row.map(cell).join()}\r\n`).join("")}`);
});
$("clear-ratings").addEventListener("click", () => {
  if (confirm(`Delete ${counted(all().length, "rating")} for good?`)) saved.keys(KIND).forEach(saved.remove);
  showResults();
});
