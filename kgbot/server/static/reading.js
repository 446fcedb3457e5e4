// A marked name opens a card with its row from the table of meanings: by mouse, key or touch.

const card = Object.assign(document.createElement("div"), { className: "card sheet", hidden: true, tabIndex: -1 });
card.role = "dialog";
document.querySelector("main").append(card);
let opener = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function open(name) {
  close();
  const row = document.getElementById(name.dataset.meaning);
  const headings = row.closest("table").tHead.rows[0].cells;
  const facts = [...row.cells].flatMap((cell, at) => {
    const copy = cell.cloneNode(true);
    copy.querySelector(".count")?.remove();
    if (!copy.textContent) return [];
    return [element("dt", {}, headings[at].textContent), element("dd", { className: cell.className }, ...copy.childNodes)];
  });
  const actions = element("div", { className: "row" }, element("button", { onclick: () => close(true) }, "Close"));
  if (document.getElementById("cite-here")) {
    const address = new URL(document.getElementById("cite-here").href);
    address.searchParams.set("at", name.id.slice(1));
    actions.prepend(element("a", { className: "button", href: address }, "Cite this passage"));
  }
  card.replaceChildren(element("dl", {}, ...facts), actions);
  card.ariaLabel = name.textContent;
  card.hidden = false;
  const box = [...name.getClientRects()].at(-1);
  const room = document.documentElement.clientWidth - card.offsetWidth - 8;
  card.style.left = `${scrollX + Math.max(Math.min(box.left, room), 8)}px`;
  card.style.top = `${scrollY + box.bottom + 6}px`;
  opener = name;
  name.ariaExpanded = "true";
}

function close(refocus = false) {
  if (!opener) return;
  card.hidden = true;
  opener.ariaExpanded = "false";
  if (refocus) opener.focus();
  opener = null;
}

document.addEventListener("click", (event) => {
  const name = event.target.closest("[data-meaning]");
  if (name && name !== opener && getSelection().isCollapsed) {
    open(name);
    // A mouse may be halfway through a double click, so the page must not move under it.
    if (event.pointerType !== "mouse") card.scrollIntoView({ block: "nearest" });
  } else if (!card.contains(event.target)) close();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") close(true);
  if (event.target.matches("[data-meaning]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    open(event.target);
    card.focus();
  }
  // The card lies at the end of the page, so Tab must find its way back into the text.
  const stops = event.shiftKey ? [card, card.querySelector("a, button")] : [card.querySelector("button")];
  if (event.key === "Tab" && opener && stops.includes(event.target)) {
    event.preventDefault();
    close(true);
  }
});

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!selection.isCollapsed && !card.contains(selection.anchorNode)) close();
});

document.addEventListener("mouseover", (event) => {
  const name = event.target.closest("[data-meaning]");
  if (name) name.title = document.getElementById(name.dataset.meaning).cells[1].textContent;
});
