// What every page with a curator's controls does: signing, telling, undoing and withholding.

const curator = document.getElementById("curator");
const token = document.getElementById("token");
const outcome = document.getElementById("outcome");
const news = document.getElementById("news");

const signature = () => curator.value.trim() || "anonymous";

/** The decisions made in this tab, each with its `id` and the `page` that it was made on. */
export const mine = {
  all: () => JSON.parse(sessionStorage.decisions ?? "[]"),
  keep: (decisions) => (sessionStorage.decisions = JSON.stringify(decisions)),
};

export function say(message) {
  outcome.textContent = message;
  if (message) outcome.scrollIntoView({ block: "nearest" });
}

/** Go to a page, or with no address load this one again, and say something there. */
export function leave(address, message = "") {
  sessionStorage.message = message;
  if (address) location.assign(address);
  else location.reload();
}

/** A GET, or with a body a signed POST. Resolves to `{ok, status}` with a `response` or `detail`. */
export async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  const signed = body && JSON.stringify({ ...body, curator: signature() });
  try {
    const options = { method: body ? "POST" : "GET", headers, body: signed };
    const response = await fetch(`/api/decisions${path}`, options);
    const { ok, status } = response;
    if (status === 401) token.parentElement.hidden = false;
    return ok ? { ok, status, response } : { ok, status, detail: (await response.json()).detail };
  } catch {
    return { ok: false, detail: "The server did not answer." };
  }
}

/** The same, but resolves to the answer's JSON, or to null once the reason is shown. */
export async function call(path, body) {
  const { ok, response, detail } = await ask(path, body);
  if (!ok) say(detail);
  return ok ? response.json() : null;
}

export async function record(path, body) {
  const decision = await call(path, body);
  if (decision) mine.keep([...mine.all(), { id: decision.id, page: location.href }]);
  return decision;
}

/** Lets one call of a task run at a time, and none after one that left the page by returning true. */
export function oneAtATime(task) {
  let busy = false;
  // The back-forward cache brings a page back as it was left.
  addEventListener("pageshow", (event) => event.persisted && (busy = false));
  return async (...values) => {
    if (busy) return;
    busy = true;
    busy = (await task(...values)) === true;
  };
}

async function showNews() {
  const told = `told ${signature()}`;
  const query = new URLSearchParams({ curator: signature(), after: localStorage[told] ?? 0 });
  const { ok, response } = await ask(`/news?${query}`);
  const items = ok ? await response.json() : [];
  const rows = items.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text }));
  news.querySelector("ul").replaceChildren(...rows);
  news.hidden = !items.length;
  news.querySelector("button").onclick = () => {
    localStorage[told] = items.at(-1).id;
    news.hidden = true;
  };
}

const withhold = oneAtATime(async ({ withhold, what }) => {
  const subject = JSON.parse(withhold);
  const preview = await call("/withhold/preview", subject);
  const question = `Keep ${what} out of the graph and these pages? It can be undone.`;
  if (!preview || !confirm(`${question}\n\n${preview.summary}`)) return false;
  const decision = await record("/withhold", subject);
  if (decision) leave("/decisions", `Withheld by decision ${decision.id}.`);
  return Boolean(decision);
});

const undo = oneAtATime(async (id) => {
  const undoing = await call(`/${id}/undo`, {});
  if (undoing) leave(null, `Decision ${id} is undone.`);
  return Boolean(undoing);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-withhold]")) withhold(target.dataset);
  if (target.matches("[data-undo]")) undo(target.dataset.undo);
});

// A tab keeps its curator. The last name typed anywhere is only what a new tab starts with.
curator.value = sessionStorage.curator ??= localStorage.curator ?? "";
curator.addEventListener("input", () => (localStorage.curator = sessionStorage.curator = curator.value));
token.value = sessionStorage.token ?? "";
token.addEventListener("input", () => (sessionStorage.token = token.value.trim()));

function arrive() {
  curator.value = sessionStorage.curator;
  outcome.textContent = sessionStorage.message ?? "";
  sessionStorage.removeItem("message");
  // Only somebody who has curated from this browser can have news.
  if (sessionStorage.curator || mine.all().length) showNews();
}

arrive();
addEventListener("pageshow", (event) => event.persisted && arrive());
addEventListener("focus", () => mine.all().length && showNews());
