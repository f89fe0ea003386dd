import { request } from "./api.js";
import "./battle.js";
import "./catalogue.js";
import { html } from "./dom.js";
import "./rate.js";
import * as voices from "./voices.js";
import "./write.js";

function route() {
  const views = [...document.querySelectorAll("main > section")];
  const shown = views.find((view) => `#${view.id}` === location.hash) ?? views[0];
  for (const view of views) view.hidden = view !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown.id}` ? "page" : null;
  document.body.dataset.view = shown.id;
  scrollTo(0, 0);
  shown.dispatchEvent(new Event("shown"));
}

async function listEngines() {
  const { schemas } = (await request("GET", "openapi.json")).components;
  for (const select of document.querySelectorAll("[data-engines]")) {
    select.replaceChildren(...schemas[select.dataset.engines].properties.engine.enum.map((name) => html("option", {}, name)));
  }
}

addEventListener("hashchange", route);
route();
Promise.all([voices.refresh(), listEngines()]).catch((error) => voices.banner(`${error.message} Then reload this page.`));
