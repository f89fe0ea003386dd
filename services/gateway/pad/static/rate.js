// The listening test. Until it ends, nothing on the page says which engine wrote what.

import { run } from "./api.js";
import { $, Status, counted, html } from "./dom.js";
import * as ratings from "./ratings.js";
import { withEngine } from "./training.js";
import * as voices from "./voices.js";

const [setup, trial, status] = [$("test-form"), $("trial"), new Status("test-status")];
let [trials, done] = [[], 0];

const shuffled = (items) => items.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);

function show() {
  const next = trials[done];
  trial.hidden = !next;
  setup.hidden = $("results").hidden = Boolean(next);
  if (!next) return ratings.showResults();
  trial.reset();
  $("trial-count").textContent = `Answer ${done + 1} of ${trials.length}`;
  $("trial-challenge").textContent = next.challenge;
  $("trial-answer").textContent = next.response;
  trial.querySelector("input").focus();
}

function finish(message = `You rated ${counted(done, "answer")}.`, kind = "") {
  trials = [];
  show();
  status.say(message, kind);
  $("results-title").focus();
}

setup.addEventListener("submit", (event) => {
  event.preventDefault();
  status.during("Gathering answers…", async (current) => {
    const [artist, rater, challenge] = [voices.trained(), setup.rater.value, setup.challenges.value.split("\n")];
    const gathered = [];
    for (const { value: engine } of $("battle-form").engine.options) {
      const { responses } = await withEngine({ artist, engine }, status, () => run("v1/responses", { artist, engine, challenge }));
      gathered.push(...responses.map(({ challenge, lines, model }) => ({ rater, artist, model, engine, challenge, response: lines[0] })));
    }
    if (!current()) return;
    [trials, done] = [shuffled(gathered), 0];
    show();
  });
});

trial.addEventListener("submit", (event) => {
  event.preventDefault();
  try {
    ratings.add({ ...trials[done], ...Object.fromEntries(new FormData(trial)) });
  } catch (error) {
    return finish(error.message, "error");
  }
  return ++done < trials.length ? show() : finish();
});
$("stop-test").addEventListener("click", () => finish());

const grade = (name, value) => html("label", {}, html("input", { type: "radio", name, value, required: true }), value);
$("scales").append(...ratings.CRITERIA.map((name) => html("fieldset", {}, html("legend", {}, name), ratings.GRADES.map((value) => grade(name, value)))));
show();
