// Trading lines.

import { run } from "./api.js";
import { $, Status, html } from "./dom.js";
import { marked } from "./marks.js";
import { withEngine } from "./training.js";
import * as voices from "./voices.js";

const REMEMBERED = 500; // lines
const STRONG = 1.5; // nats. Weaker links mostly join small words that only stand in the same place
const [form, status] = [$("battle-form"), new Status("battle-status")];
let history = [];

function round(artist, { challenge, lines, alignment, scores }) {
  const strong = alignment.filter((link) => link.strength > STRONG || link === alignment.at(-1));
  const marks = (side) => strong.map((link, family) => ({ start: link[side][0], end: link[side][1], family }));
  const said = [marked(lines[0], marks("response")), ...lines.slice(1)].map((line) => html("p", {}, line));
  const links = alignment.map(({ words }) => words.join(" → ")).join(", ");
  return html(
    "li",
    {},
    html("div", { class: "turn yours" }, html("h2", {}, "You"), html("p", {}, marked(challenge, marks("challenge")))),
    html("div", { class: "turn theirs" }, html("h2", {}, artist), said, html("small", {}, `${links}${links && " · "}rhyme density ${scores.rhyme_density.toFixed(2)}`)),
  );
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [challenge, exchange] = [form.challenge.value, history];
  status.during("Answering…", async () => {
    const asked = { artist: voices.trained(), engine: form.engine.value || undefined };
    const ask = () => run("v1/responses", { ...asked, challenge, lines: Number(form.lines.value), history: exchange.slice(-REMEMBERED) });
    const [response] = (await withEngine(asked, status, ask)).responses;
    if (exchange !== history) return;
    history.push(challenge, ...response.lines);
    $("rounds").append(round(asked.artist, response));
    if (form.challenge.value === challenge) form.challenge.value = "";
    form.scrollIntoView({ block: "nearest" });
  });
});

$("new-battle").addEventListener("click", () => {
  history = [];
  $("rounds").replaceChildren();
  form.challenge.focus();
});
$("battle").addEventListener("shown", () => form.challenge.focus());
