// What there is of the chosen artist: their lyrics, their style, and their models.

import { glance, request } from "./api.js";
import { styleRadar } from "./charts.js";
import { $, Status, counted, html, table } from "./dom.js";
import { drawCurve } from "./training.js";
import "./upload.js";
import * as voices from "./voices.js";

const NO_VERSIONS = "Each training makes a version, and a gate holds back any that is worse.";
const [profileStatus, versionsStatus] = [new Status("profile-status"), new Status("versions-status")];

function serve({ artist, version }) {
  versionsStatus.during("Switching…", async () => {
    await request("PUT", "v1/serving", { body: { artist, model: version } });
    await voices.refresh();
  });
}

function verdictOf({ verdict }) {
  if (!verdict) return "Not judged";
  return [html("strong", { class: verdict.passed ? "good" : "bad" }, verdict.passed ? "Passed" : "Held back"), html("small", {}, verdict.reasons.join(" "))];
}

function showVersions({ artist, model: serving }) {
  versionsStatus.during("Loading…", async (current) => {
    const { models } = await request("GET", "v1/models", { query: { artist } });
    if (!current()) return "";
    const action = (model) =>
      model.promoted ? html("span", { class: "badge" }, "Serving") : html("button", { click: () => serve(model) }, model.version < serving ? "Roll back" : "Use anyway");
    const when = ({ created }) => new Date(created).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    const rows = models.toReversed().map((model) => [[html("strong", {}, `Model ${model.version}`), html("small", {}, when(model))], verdictOf(model), action(model)]);
    $("versions").replaceChildren(rows.length ? table(["Version", "The gate’s verdict", "Use"], rows) : "");
    drawCurve(models.at(-1)?.training.curve);
    const stale = models.length && models.at(-1).catalogue < voices.chosen().version;
    $("train").textContent = models.length && !stale ? "Train again" : "Train";
    $("train").classList.toggle("primary", !models.length || stale);
    return rows.length ? `Model ${serving ?? "none"} is serving.` : NO_VERSIONS;
  });
}

function showProfile({ artist }) {
  profileStatus.during("Measuring…", async (current) => {
    const profile = await glance("v1/profiles", { artist });
    if (current()) $("profile").replaceChildren(...styleRadar(profile));
  });
}

function show() {
  const row = voices.chosen();
  if ($("catalogue").hidden) return;
  if (voices.isOwn(row) && document.activeElement !== $("upload-artist")) $("upload-artist").value = row.artist;
  $("standing").textContent = row ? `${row.artist} has ${counted(row.songs, "song")} and ${counted(row.words, "word")}.` : "There are no lyrics yet.";
  if (row) return showVersions(row), showProfile(row);
  profileStatus.say("A picture of how you rhyme appears here, once you add lyrics.");
  versionsStatus.say(NO_VERSIONS);
}

voices.whenChosen(show);
$("catalogue").addEventListener("shown", show);
