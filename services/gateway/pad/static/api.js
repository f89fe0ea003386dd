// The pad's only way to the gateway: the public API.

import { $ } from "./dom.js";

const POLL = 0.5; // seconds between reports of progress
const OUTAGE = 20_000; // milliseconds that a job is followed through a restart
let signingIn;

class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

function signIn() {
  const dialog = $("sign-in");
  signingIn ??= new Promise((resolve) => {
    dialog.addEventListener("close", resolve, { once: true });
    dialog.showModal();
  }).then(() => {
    const field = dialog.querySelector("input");
    const token = field.value.trim();
    sessionStorage.token = encodeURI(token) === token ? token : "-";
    field.value = "";
    signingIn = undefined;
    return token;
  });
  return signingIn;
}

export async function request(method, path, { query = {}, body } = {}) {
  const json = body && !(body instanceof FormData);
  const headers = {
    ...(json && { "Content-Type": "application/json" }),
    ...(sessionStorage.token && { Authorization: `Bearer ${sessionStorage.token}` }),
  };
  let response, answer;
  try {
    response = await fetch(`${path}?${new URLSearchParams(query)}`, { method, headers, body: json ? JSON.stringify(body) : body });
    answer = await response.json();
  } catch {
    throw new Refusal({ code: "unavailable", message: "Sixteen does not answer. Your draft is safe here. `sixteen up` starts it." });
  }
  if (response.status === 401 && (await signIn())) return request(method, path, { query, body });
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** A job's result. `watch` is shown the job while it is under way. */
export async function follow(job, watch = () => {}) {
  for (let heard = Date.now(); !job.ended; ) {
    watch(job);
    try {
      job = await request("GET", `v1/jobs/${job.id}`, { query: { wait: POLL } });
      heard = Date.now();
    } catch (error) {
      if (error.code !== "unavailable" || Date.now() - heard > OUTAGE) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000 * POLL));
    }
  }
  if (job.status !== "done") throw new Refusal(job.error ?? { code: "cancelled", message: "It was cancelled." });
  return job.result;
}

export async function run(path, body, watch) {
  return follow(await request("POST", path, { query: { wait: POLL }, body }), watch);
}

/** For what is asked at every keystroke, and is not worth a record. */
export async function glance(path, body) {
  return follow(await request("POST", path, { query: { wait: 30, keep: false }, body }));
}
