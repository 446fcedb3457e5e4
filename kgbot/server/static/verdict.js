// The curator's form. It shows how a passage stands, and sends that along with her decision.

import { complete, findTaxa } from "./completion.js";
import { call, mine, oneAtATime, record, say } from "./curation.js";

const form = document.getElementById("verdict");
const { scope, kind, meaning, accept, reject, unlink } = form.elements;
const counted = (number) => `${number.toLocaleString("en")} mention${number === 1 ? "" : "s"}`;
const element = (tag, className, textContent) =>
  Object.assign(document.createElement(tag), { className, textContent });

/** `words` are the passage's document, start, end and text; `standing` is its preview, once shown. */
let current = null;
let plant = null;
let afterwards = () => {};

/** `then(message)` is called once a decision is stored, and must leave the page. */
export function whenDecided(then) {
  afterwards = then;
}

/** Start afresh on a passage. `seen` is its taxon and decision, if the page shows them already. */
export function turnTo(words, language, seen) {
  current = { words, language, seen, standing: null };
  plant = null;
  meaning.value = "";
  document.getElementById("candidates").replaceChildren();
  for (const radio of scope) noteOf(radio).textContent = "counting…";
  refresh();
}

export function resetScope() {
  scope.value = "passage";
}

function refresh() {
  const passage = current;
  passage.loading = call("/preview", passage.words).then((standing) => {
    if (standing && passage === current) show((passage.standing = standing));
    return standing;
  });
}

const noteOf = (radio) => radio.parentElement.querySelector(".note");

/** The option of "Kind of name" for a label. A vernacular one leaves the language out. */
function kindOf(label) {
  if (!label?.startsWith("lat_")) return label?.endsWith("_fam") ? "fam" : "species";
  return [...kind.options].some(({ value }) => value === label) ? label : "lat_species";
}

function show(standing) {
  const { label, rejected, plant, reasons, decision, replaces } = standing;
  let state = plant ? `Linked to ${plant.name} (${plant.note}).` : "Not linked.";
  if (rejected) state = "Not a plant.";
  if (!label) state = "Not marked as a plant name.";
  const displaced = replaces.length && `It would replace “${replaces.join("”, “")}”.`;
  const grounds = decision?.summary || displaced || reasons.join(" ");
  document.getElementById("standing").replaceChildren(state, element("span", "note", grounds));
  kind.value = kindOf(label);
  reject.hidden = reject.disabled = !label;
  unlink.hidden = unlink.disabled = !plant || rejected;
  document.getElementById("candidates").replaceChildren(...standing.candidates.map(candidateButton));
  for (const radio of scope) showScope(radio, standing);
  showAction();
}

function showScope(radio, standing) {
  const extent = standing.scopes.find((each) => each.scope === radio.value);
  // It stays in sight, so that the buttons below it do not move under the pointer.
  radio.disabled = !extent;
  noteOf(radio).textContent = "not in one";
  if (!extent) return radio.checked && resetScope();
  if (radio.value === "queue") {
    const title = standing.queued ? "This entry of the queue" : "All that were linked like this";
    radio.parentElement.querySelector(".title").textContent = title;
  }
  const { mentions, confirmed, spared, overrules } = extent;
  const notes = [
    radio.value === "entry" && `“${standing.heading}”`,
    counted(mentions),
    standing.label && confirmed !== mentions && `Confirm takes ${confirmed}, and spares other links`,
    spared && `${spared} more keep a narrower decision`,
  ];
  const others = overrules.map((each) => `Overrules in ${counted(each.mentions)}: ${each.summary}`);
  const warning = element("span", "overruling", others.map((each) => ` ${each}`).join(""));
  noteOf(radio).replaceChildren(notes.filter(Boolean).join(" · "), warning);
}

function candidateButton({ taxon, name, note }, index) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  if ("keys" in form.dataset) {
    button.setAttribute("aria-keyshortcuts", index + 1);
    button.append(element("kbd", "", index + 1), " ");
  }
  button.append(element("i", "", name), " ", element("span", "note", note));
  button.addEventListener("click", () => decide(() => ({ action: "relink", taxon })));
  return button;
}

/** What the first button does, which follows from the passage and the fields. */
function acceptance(standing) {
  if (!standing.label) return { action: "add", taxon: plant?.taxon, title: "Add" };
  if (plant) return { action: "relink", taxon: plant.taxon, title: `Link to ${plant.accepted_name}` };
  if (kind.value !== kindOf(standing.label)) {
    return { action: "relink", taxon: standing.plant?.taxon, title: "Change the kind" };
  }
  return { action: "confirm", title: standing.plant ? "Confirm the link" : "A plant, left unlinked" };
}

function showAction() {
  if (current?.standing) accept.lastChild.textContent = acceptance(current.standing).title;
}

function chosenLabel({ label }, language) {
  if (label && kind.value === kindOf(label)) return label;
  const own = label && !label.startsWith("lat_") ? label.split("_")[0] : language;
  return kind.value.startsWith("lat_") ? kind.value : `${own}_${kind.value}`;
}

function sight({ plant, decision, scopes }) {
  const extent = scopes.find((each) => each.scope === scope.value);
  const overrules = extent?.overrules.map(({ id }) => id);
  return { taxon: plant?.taxon, decision: decision?.id, mentions: extent?.mentions, overrules };
}

const decide = oneAtATime(async (verdictOn) => {
  if (!current) return false;
  const passage = current;
  const shown = passage.standing;
  if (!(await passage.loading)) refresh();
  const fresh = await passage.loading;
  if (!fresh || passage !== current) return false;
  // A key may be quicker than the preview. She then saw only the page, or her own decision.
  const isOwn = mine.all().some(({ id }) => id === fresh.decision?.id);
  const seen = isOwn ? sight(fresh) : shown ? sight(shown) : (passage.seen ?? {});
  const { action, taxon } = verdictOn(isOwn ? fresh : (shown ?? fresh));
  const label = chosenLabel(fresh, passage.language);
  const made = await record("", { ...passage.words, action, taxon, label, scope: scope.value, seen });
  if (!made) return refresh();
  const { overrules } = fresh.scopes.find((each) => each.scope === made.scope);
  const others = overrules.map(({ summary }) => summary).join(" ");
  afterwards(others && `Your decision ${made.id} overrules this: ${others}`);
  return true;
});

/** Take what is typed as the plant, if it is the exact name of one and no other. */
async function takeTyped() {
  const typed = meaning.value.trim().replace(/\s+/g, " ").toLowerCase();
  const exact = (await findTaxa("/api/taxa", typed)).filter(({ name }) => name.toLowerCase() === typed);
  const accepted = exact.filter(({ name, accepted_name }) => name === accepted_name);
  const matches = accepted.length ? accepted : exact;
  if (new Set(matches.map(({ taxon }) => taxon)).size === 1) return take(matches[0]);
  say(`${matches.length ? "Several plants have" : "No plant has"} that name; choose from the list.`);
}

function take(match) {
  plant = match;
  meaning.value = match.accepted_name;
  say("");
  showAction();
  accept.focus();
  return true;
}

/** The review page is worked by keys, so there a plant is linked as soon as it is chosen. */
const linkAtOnce = () => "keys" in form.dataset && decide(acceptance);

complete(
  meaning,
  (text) => findTaxa("/api/taxa", text),
  (match) => take(match) && linkAtOnce(),
);
meaning.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" || event.defaultPrevented) return;
  event.preventDefault();
  if (meaning.value.trim() && (await takeTyped())) linkAtOnce();
});
meaning.addEventListener("input", () => {
  plant = null;
  showAction();
});
kind.addEventListener("change", showAction);
accept.addEventListener("click", async () => {
  if (plant || !meaning.value.trim() || (await takeTyped())) decide(acceptance);
});
reject.addEventListener("click", () => decide(() => ({ action: "reject" })));
unlink.addEventListener("click", () => decide(() => ({ action: "relink" })));
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("token").addEventListener("change", () => current && refresh());
addEventListener("pageshow", (event) => {
  if (event.persisted && current) turnTo(current.words, current.language, current.seen);
});
