// Adding or correcting a name by selecting it in the text.

import { complete, findTaxa } from "./completion.js";
import { decide, say, withhold } from "./curation.js";

const LONGEST_NAME = 120;
const article = document.getElementById("text");
const form = document.getElementById("adding");
const meaning = document.getElementById("meaning");
const key = article.dataset.document;
let passage = null;
let taxon = null;

/** `before` is the paragraph's text up to the name. The server counts code points, not UTF-16. */
function offer(paragraph, before, text) {
  const indent = text.length - text.trimStart().length;
  const start = Number(paragraph.dataset.start) + [...before].length + indent;
  passage = { document: key, start, end: start + [...text.trim()].length, text: text.trim() };
  document.getElementById("selected").textContent = passage.text;
  form.hidden = false;
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const paragraph = [...article.children].find((p) => p.contains(range.commonAncestorContainer));
  const text = range.toString();
  if (!paragraph || !text.trim() || text.length > LONGEST_NAME) return;
  const before = new Range();
  before.setStart(paragraph, 0);
  before.setEnd(range.startContainer, range.startOffset);
  offer(paragraph, before.toString(), text);
});

const quote = document.getElementById("quote");
quote.addEventListener("input", () => quote.setCustomValidity(""));
quote.form.addEventListener("submit", (event) => {
  event.preventDefault();
  const paragraph = [...article.children].find((p) => p.textContent.includes(quote.value));
  if (!paragraph) {
    quote.setCustomValidity("This part of the text does not have these words.");
    return quote.reportValidity();
  }
  paragraph.scrollIntoView({ block: "center" });
  offer(paragraph, paragraph.textContent.split(quote.value)[0], quote.value);
  meaning.focus();
});

complete(
  meaning,
  (text) => findTaxa("/api/taxa", text),
  (match) => {
    taxon = match.taxon;
    meaning.value = match.accepted_name;
  },
);
meaning.addEventListener("input", () => (taxon = null));

form.addEventListener("reset", () => {
  taxon = null;
  form.hidden = true;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (meaning.value.trim() && !taxon) return say("Choose the plant from the list, or empty the field.");
  const { label, alike } = form.elements;
  const verdict = { action: event.submitter.value, taxon, label: label.value, alike: alike.checked };
  if (await decide({ ...passage, ...verdict })) location.reload();
});

document.getElementById("withhold").addEventListener("click", async () => {
  if (await withhold({ document: key }, "this document")) location.assign("/review");
  else if (document.getElementById("outcome").textContent) form.hidden = false;
});
