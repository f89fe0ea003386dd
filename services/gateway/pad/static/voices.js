// The artists, and which of them is chosen.

import { request } from "./api.js";
import { $, html } from "./dom.js";
import * as saved from "./saved.js";

const DEMO = "Sixteen Demo";
const listeners = [];
let artists = [];

export const chosen = () => artists.find((row) => row.artist === $("artist").value);

export const isOwn = (row) => row && row.artist !== DEMO;

export const whenChosen = (listener) => listeners.push(listener);

/** The chosen artist's name, for a request that needs their model. */
export function trained() {
  if (!chosen()) throw new Error("There is no voice yet. Add some lyrics under Catalogue.");
  if (!chosen().model) throw new Error(`${chosen().artist} has no voice yet. Train one under Catalogue.`);
  return chosen().artist;
}

export function banner(text, link = "") {
  $("banner").hidden = !text;
  $("banner").firstElementChild.textContent = text;
  $("banner").lastElementChild.textContent = link;
}

function announce() {
  const row = chosen();
  if (!row) banner("Sixteen has no lyrics yet. You can type and see your rhymes now.", "Add your songs to write in your voice");
  else if (!row.model) banner(`${row.artist} has lyrics, but no voice yet.`, "Train one");
  else banner(artists.some(isOwn) ? "" : "This is the demo’s voice.", "Add your songs to write in your own");
  for (const listener of listeners) listener(row);
}

export async function refresh(name = chosen()?.artist ?? saved.load("artist")) {
  ({ artists } = await request("GET", "v1/artists"));
  const row = artists.find(({ artist }) => artist === name) ?? artists.find(isOwn) ?? artists[0];
  const options = artists.map(({ artist }) => html("option", { value: artist, selected: artist === row.artist }, artist));
  $("artist").replaceChildren(...(row ? options : [html("option", { value: "" }, "None yet")]));
  announce();
  if (row?.artist === name) saved.save("artist", name);
}

$("artist").addEventListener("change", () => {
  announce();
  saved.save("artist", $("artist").value);
});
