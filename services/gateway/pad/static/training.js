// Trains a voice, with its loss curve as it goes.

import { follow, request, run } from "./api.js";
import { lossCurve } from "./charts.js";
import { $, Status } from "./dom.js";
import * as voices from "./voices.js";

const status = new Status("training-status");
let running;

const standing = ({ status, progress, service }) => progress?.doing ?? (status === "queued" ? `waiting for the ${service}` : "starting");

/** Does `ask`, after training the engine that it needs if that has not been done. */
export async function withEngine({ artist, engine }, line, ask) {
  try {
    return await ask();
  } catch (error) {
    if (error.code !== "conflict") throw error;
    await run("v1/trainings", { artist, engine }, (job) => line.say(`Training the ${engine} engine, once: ${standing(job)}…`, "busy"));
    return ask();
  }
}

export function drawCurve(curve) {
  if (!running) $("curve").replaceChildren(...(curve?.length > 1 ? lossCurve(curve) : []));
}

function watch(job) {
  running = sessionStorage.training = job.id;
  $("training-progress").value = job.progress?.share ?? 0;
  status.say(`Training: ${standing(job)}…`, "busy");
  if (job.progress?.curve?.length) $("curve").replaceChildren(...lossCurve(job.progress.curve));
}

function show(training) {
  $("train").ariaDisabled = training;
  $("cancel-training").hidden = $("training-progress").hidden = !training;
}

function train(start) {
  status.during("Training: starting…", async () => {
    show((running = true));
    $("go-write").hidden = true;
    $("curve").replaceChildren();
    let result;
    try {
      result = await follow(await start(), watch);
    } finally {
      sessionStorage.removeItem("training");
      show((running = false));
    }
    await voices.refresh();
    $("go-write").hidden = false;
    if (document.activeElement === $("train")) $("go-write").focus();
    return ["Trained.", ...result.notices].join(" ");
  });
}

$("train").addEventListener("click", () => {
  if (!voices.chosen()) status.say("Add some lyrics first.", "error");
  else if (!running) train(() => request("POST", "v1/trainings", { body: { artist: voices.chosen().artist } }));
});
$("cancel-training").addEventListener("click", () => request("DELETE", `v1/jobs/${running}`).catch((error) => status.say(error.message, "error")));
if (sessionStorage.training) train(() => request("GET", `v1/jobs/${sessionStorage.training}`));
