// The review page. Its keys are the aria-keyshortcuts of its buttons.

import { complete, findTaxa } from "./completion.js";
import { call, decide, mine, say, withhold } from "./curation.js";

const PAGE = 10;
const form = document.getElementById("review");
const history = document.getElementById("history");
const older = document.getElementById("older");
let busy = false;

async function judge(action, taxon) {
  const chosen = form.querySelector("[name=mention]:checked");
  if (busy || !chosen) return;
  busy = true;
  const alike = form.elements.scope.value === "alike";
  const made = await decide({ ...chosen.dataset, action, taxon, alike });
  const next = made && !alike && setAside(chosen);
  // The page stays busy while it is left: a second key would decide this name again.
  if (made && !next) return location.assign(form.dataset.next);
  busy = false;
  if (made) showHistory();
}

/** Grey a mention out, and choose the next that is open. */
function setAside(mention) {
  const open = [...form.querySelectorAll("[name=mention]:enabled")];
  const next = open[open.indexOf(mention) + 1] ?? open.find((other) => other !== mention);
  mention.disabled = true;
  mention.parentElement.classList.add("decided");
  next?.click();
  next?.focus();
  return next;
}

async function undo(id) {
  const made = mine.all().find((decision) => decision.id === id);
  if (!(await call(`/${id}/undo`, {}))) return;
  mine.keep(mine.all().filter((decision) => decision.id !== id));
  const page = new URL(made?.page ?? location.href);
  if (!made?.name || page.pathname !== "/review") return location.reload();
  page.searchParams.set("name", made.name);
  page.searchParams.set("undone", "true");
  location.assign(page);
}

async function showHistory(before) {
  const response = await call(`?${new URLSearchParams({ limit: PAGE, ...(before && { before }) })}`);
  const entries = response ? await response.json() : [];
  if (!before) history.replaceChildren();
  for (const entry of entries) {
    const row = history.insertRow();
    const meaning = entry.accepted_name ? ` → ${entry.accepted_name}` : "";
    const cells = [entry.action, (entry.name ?? entry.document ?? `no. ${entry.id}, not shown`) + meaning];
    cells.push(`${entry.alike ? "all alike" : "this one"} · ${entry.curator}`);
    cells.forEach((text) => (row.insertCell().textContent = text));
    row.cells[0].className = row.cells[2].className = "note";
    const button = Object.assign(document.createElement("button"), { textContent: "Undo" });
    button.addEventListener("click", () => undo(entry.id));
    Object.assign(row.insertCell(), { className: "number" }).append(button);
  }
  older.hidden = entries.length < PAGE;
  older.onclick = () => showHistory(entries.at(-1).id);
}

if (form) {
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of form.querySelectorAll("[data-action]")) {
    button.addEventListener("click", () => judge(button.dataset.action, button.dataset.taxon));
  }
  const relink = document.getElementById("relink");
  complete(
    relink,
    (text) => findTaxa("/api/taxa", text),
    (match) => {
      relink.value = "";
      judge("relink", match.taxon);
    },
  );
  document.getElementById("withhold").addEventListener("click", async () => {
    const { name, next } = form.dataset;
    if (await withhold({ name }, `“${name}”`)) location.assign(next);
  });
}

document.getElementById("undo").addEventListener("click", () => {
  const last = mine.all().at(-1);
  if (last) undo(last.id);
  else say("You have made no decision in this tab; the list below can undo earlier ones.");
});

document.getElementById("export").addEventListener("click", async () => {
  const response = await call("/training.iob");
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "decisions.iob" }).click();
});

document.getElementById("token").addEventListener("change", () => showHistory());
showHistory();
