// The bar above a document's text: the printed page being read, and the link that cites it.

const bar = document.getElementById("bookmark");
const folio = document.getElementById("folio");
const cite = document.getElementById("cite-here");
const paragraphs = [...document.getElementById("text").children];
const pageMarks = [...document.querySelectorAll(".page-mark")];

/** What is selected, focused or linked to, while that is in view; else the first lines in view. */
function readingPoint() {
  const top = Math.max(bar.getBoundingClientRect().bottom, 0);
  const selection = getSelection();
  const chosen = [":focus", ":target"].map((state) => document.querySelector(`#text ${state}`));
  const ranges = [selection.isCollapsed ? null : selection.getRangeAt(0), ...chosen.map(around)];
  const inView = (range) => {
    const box = range?.getBoundingClientRect();
    return box && box.bottom > top && box.top < innerHeight && paragraphOf(range);
  };
  const lines = paragraphs.flatMap((p) => [p, ...p.children]);
  const begun = lines.findLast((each) => each.getBoundingClientRect().top <= top + 30);
  return ranges.find(inView) ?? around(begun ?? paragraphs[0]);
}

function around(element) {
  if (!element) return null;
  const range = new Range();
  range.selectNodeContents(element);
  // A paragraph that opens a page begins with that page's mark.
  if (element.firstChild?.className === "page-mark") range.setStart(element, 1);
  return range;
}

function paragraphOf(range) {
  return paragraphs.find((paragraph) => paragraph.contains(range.startContainer));
}

function update() {
  const point = readingPoint();
  if (!point) return;
  const mark = pageMarks.findLast((each) => point.comparePoint(each, 0) < 0 || each === point.startContainer);
  folio.textContent = mark?.dataset.label ?? folio.dataset.opening;
  const paragraph = paragraphOf(point);
  const before = new Range();
  before.setStart(paragraph, 0);
  before.setEnd(point.startContainer, point.startOffset);
  // The server counts code points, not UTF-16.
  const address = new URL(cite.href);
  address.searchParams.set("at", Number(paragraph.dataset.start) + [...before.toString()].length);
  cite.href = address;
}

let frame = 0;
function schedule() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(update);
}
for (const type of ["scroll", "resize", "hashchange", "pageshow", "focusin"]) addEventListener(type, schedule);
document.addEventListener("selectionchange", schedule);
// Pressing the link must not take away the selection that it cites.
cite.addEventListener("mousedown", (event) => event.preventDefault());
