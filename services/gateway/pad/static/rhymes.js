// Rhymes for the selected word.

import { glance } from "./api.js";
import { $, Status, html } from "./dom.js";
import * as voices from "./voices.js";

const SETTLE = 200; // milliseconds that a selection must stand still
const LIMIT = 10;
const status = new Status("rhyme-status");

export function offerRhymes(editor) {
  const { area } = editor;
  const selected = () => area.value.slice(area.selectionStart, area.selectionEnd);

  function put(text) {
    const spaced = selected() ? selected().replace(/\S(.*\S)?/, () => text) : (/\S$/.test(area.value.slice(0, area.selectionStart)) ? " " : "") + text;
    area.focus();
    area.setRangeText(spaced, area.selectionStart, area.selectionEnd, "end");
    area.dispatchEvent(new Event("input"));
  }

  function find(phrase) {
    $("rhyme-word").value = phrase;
    status.during("Looking for rhymes…", async (current) => {
      const language = $("controls").language.value || undefined;
      const { rhymes } = await glance("v1/rhymes", { phrase, artist: voices.chosen()?.artist, limit: LIMIT, language });
      if (!current()) return "";
      const chip = ({ text, own }) => html("button", { class: own ? "chip own" : "chip", click: () => put(text) }, text);
      const kinds = Object.entries(Object.groupBy(rhymes, ({ kind }) => kind));
      $("rhymes").replaceChildren(...kinds.flatMap(([kind, found]) => [html("h3", {}, kind), html("div", { class: "chips" }, found.map(chip))]));
      return rhymes.length ? "Pick one to use it. Bold: the artist has." : `Nothing rhymes with “${phrase}”.`;
    });
  }

  let timer;
  editor.addEventListener("move", () => {
    const phrase = selected().trim();
    clearTimeout(timer);
    if (/^\S+( \S+){0,2}$/.test(phrase) && phrase !== $("rhyme-word").value && document.activeElement === area) {
      timer = setTimeout(find, SETTLE, phrase);
    }
  });
  $("rhyme-form").addEventListener("submit", (event) => {
    event.preventDefault();
    if ($("rhyme-word").value.trim()) find($("rhyme-word").value.trim());
  });
}
