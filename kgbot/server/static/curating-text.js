// Curating in a document's text: choose words by selecting or finding them, then ask for the form.

import { leave, say } from "./curation.js";
import { resetScope, turnTo, whenDecided } from "./verdict.js";

const LONGEST_NAME = 120;
const article = document.getElementById("text");
const [dock, offer, hitControls, curate, deciding, selected, sought] = [
  ...["curator-dock", "offer", "hits", "curate", "deciding", "selected", "sought"],
].map((id) => document.getElementById(id));
let chosen = null;
let hits = [];

const paragraphs = () => [...article.querySelectorAll("[data-start]")];
const highlight = (name, ranges) => CSS.highlights.set(name, new Highlight(...ranges));

/** The passage that a range is, if that could be a name. The server counts code points, not UTF-16. */
function wordsOf(range) {
  const paragraph = paragraphs().find((each) => range.intersectsNode(each));
  const text = range.toString();
  if (!paragraph?.contains(range.startContainer) || !text.trim() || text.length > LONGEST_NAME) return null;
  if (!paragraph.contains(range.endContainer)) return null;
  const before = new Range();
  before.setStart(paragraph, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const indent = text.length - text.trimStart().length;
  const start = Number(paragraph.dataset.start) + [...before.toString()].length + indent;
  return { document: article.dataset.document, start, end: start + [...text.trim()].length, text: text.trim() };
}

function choose(range) {
  const words = range && wordsOf(range);
  if (!deciding.hidden && (!words || JSON.stringify(words) === JSON.stringify(chosen?.words))) return;
  chosen = words && { range, words };
  curate.querySelector("b").textContent = words?.text ?? "";
  offer.hidden = !words || !deciding.hidden;
  if (!deciding.hidden) open();
}

function open() {
  if (!chosen) return;
  highlight("chosen", [chosen.range]);
  selected.textContent = chosen.words.text;
  document.getElementById("standing").textContent = "";
  offer.hidden = true;
  deciding.hidden = false;
  say("");
  resetScope();
  turnTo(chosen.words, dock.dataset.language);
}

function close() {
  deciding.hidden = offer.hidden = true;
  showHits([]);
  say("");
}

/** Where words stand whole in a paragraph, in any case and across line breaks. */
function* occurrences(paragraph, words) {
  const escaped = words.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}\\p{M}])${escaped.join("\\s+")}(?![\\p{L}\\p{N}\\p{M}])`, "giu");
  for (const { 0: found, index } of paragraph.textContent.matchAll(pattern)) {
    const range = new Range();
    range.setStart(...boundary(paragraph, index));
    range.setEnd(...boundary(paragraph, index + found.length));
    yield range;
  }
}

function boundary(paragraph, offset) {
  const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (texts.nextNode().length < offset) offset -= texts.currentNode.length;
  return [texts.currentNode, offset];
}

function showHits(ranges) {
  hits = ranges;
  highlight("hit", hits);
  highlight("chosen", []);
  hitControls.hidden = !hits.length;
}

function moveBy(step) {
  const index = (hits.indexOf(chosen?.range) + step + 2 * hits.length) % hits.length;
  hitControls.querySelector("[role=status]").textContent = `${index + 1} of ${hits.length}`;
  highlight("chosen", [hits[index]]);
  scrollBy({ top: hits[index].getBoundingClientRect().top - innerHeight / 3 });
  choose(hits[index]);
}

// While the mouse is down the selection is not yet what is meant.
let isDragging = false;
function followSelection() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0).cloneRange();
  if (!isDragging && (range || !(hits.length || dock.matches(":focus-within")))) choose(range);
}
document.addEventListener("selectionchange", followSelection);
document.addEventListener("mousedown", () => (isDragging = true));
document.addEventListener("mouseup", ({ target }) => {
  isDragging = false;
  if (!dock.contains(target)) followSelection();
});

sought.addEventListener("input", () => sought.setCustomValidity(""));
sought.form.addEventListener("submit", (event) => {
  event.preventDefault();
  close();
  showHits(sought.value.trim() ? paragraphs().flatMap((each) => [...occurrences(each, sought.value)]) : []);
  if (!hits.length) {
    sought.setCustomValidity("This part of the text does not have these words.");
    return sought.reportValidity();
  }
  moveBy(1);
  document.getElementById("next-hit").focus();
});
document.getElementById("next-hit").addEventListener("click", () => moveBy(1));
document.getElementById("previous-hit").addEventListener("click", () => moveBy(-1));
curate.addEventListener("click", () => {
  open();
  selected.focus();
});
document.getElementById("close").addEventListener("click", close);
document.addEventListener("keydown", (event) => event.key === "Escape" && close());
whenDecided((message) => leave(null, message));
