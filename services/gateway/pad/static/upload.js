// Takes dropped or chosen files, and shows the ingest report.

import { run } from "./api.js";
import { $, Status, counted, html } from "./dom.js";
import * as voices from "./voices.js";

const SHOWN = 20;
const CUTS = { guests: "by guests", repeats: "repeated", skits: "of skits", notes: "of headers and notes" };
const status = new Status("upload-status");
let waiting; // files that came before the artist's name

/** [path, file] for everything under an entry but what is hidden. */
async function filesOf(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    found.push(...(await Promise.all(batch.map(filesOf))).flat());
  }
  return found;
}

function describe({ artists, trimmed_lines, dropped, dropped_count, notices }) {
  const kept = artists.map((row) => {
    const changes = ["added", "corrected", "unchanged"].filter((kind) => row[kind]).map((kind) => `${row[kind]} ${kind}`);
    const size = ["song", "verse", "word"].map((unit) => counted(row[`${unit}s`], unit)).join(", ");
    const guests = Object.keys(row.left_out).slice(0, SHOWN).join(", ");
    return [html("strong", {}, row.artist), `: ${changes.join(", ")}. Now ${size}.`, guests && ` Guests left out: ${guests}.`];
  });
  const cuts = Object.entries(trimmed_lines).map(([kind, lines]) => `${counted(lines, "line")} ${CUTS[kind]}`);
  const items = [
    ...kept,
    cuts.length && `Left out of the songs kept: ${cuts.join(", ")}.`,
    ...dropped.slice(0, SHOWN).map(({ source, reason }) => `Dropped ${source}: ${reason}.`),
    dropped_count > SHOWN && `Dropped ${dropped_count - SHOWN} more.`,
    ...notices.slice(0, SHOWN),
  ];
  return html("ul", { class: "report" }, items.filter(Boolean).map((item) => html("li", {}, item)));
}

function upload(gather) {
  if (!$("upload-artist").value.trim()) {
    waiting = gather;
    $("upload-artist").focus();
    return status.say("Say whose lyrics these are, then press Enter.");
  }
  waiting = undefined;
  return status.during("Reading the lyrics…", async () => {
    const body = new FormData();
    body.append("artist", $("upload-artist").value.trim());
    for (const [path, file] of await gather) body.append("files", file, path);
    const report = await run("v1/uploads", body, ({ progress }) => progress && status.say(`Reading the lyrics: ${progress.doing}…`, "busy"));
    $("report").replaceChildren(describe(report));
    await voices.refresh(report.artists[0]?.artist);
    $("train").focus();
    return "They are in. Now train the voice.";
  });
}

$("files").addEventListener("change", ({ target }) => {
  const files = [...target.files].map((file) => [file.name, file]);
  target.value = "";
  if (files.length) upload(files);
});
$("upload-artist").addEventListener("change", () => waiting && upload(waiting));

// Anywhere on the page: a file dropped beside the target would otherwise replace the page.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), $("drop").classList.add("over")));
addEventListener("dragleave", () => $("drop").classList.remove("over"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  $("drop").classList.remove("over");
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  const gather = items.map((item) => (item.webkitGetAsEntry() ? filesOf(item.webkitGetAsEntry()) : [[item.getAsFile().name, item.getAsFile()]]));
  const files = Promise.all(gather).then((found) => found.flat());
  if (location.hash === "#catalogue") return upload(files);
  $("upload-artist").value = ""; // it was out of sight, so it may be the wrong name
  $("catalogue").addEventListener("shown", () => upload(files), { once: true });
  location.hash = "catalogue";
});
