// Completion for a search field, after the ARIA combobox pattern.

/** `suggest(text)` resolves to items with a `name` and a `note`; `choose(item)` takes one. */
export function complete(field, suggest, choose) {
  const list = Object.assign(document.createElement("ul"), { id: `${field.id}-options` });
  let items = [];
  let active = -1;
  list.role = "listbox";
  list.ariaLabel = "Suggestions";
  field.role = "combobox";
  field.ariaAutoComplete = "list";
  field.setAttribute("aria-controls", list.id);
  field.after(list);

  function option(item, index) {
    const row = Object.assign(document.createElement("li"), { id: `${list.id}-${index}` });
    const note = Object.assign(document.createElement("span"), { className: "note" });
    note.textContent = item.note;
    row.role = "option";
    row.append(item.name, note);
    // Not "click": the field would lose the focus first, which closes the list.
    row.addEventListener("mousedown", (event) => take(event, item));
    return row;
  }

  function show(found) {
    items = found;
    list.replaceChildren(...items.map(option));
    list.hidden = !items.length;
    field.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((row, at) => (row.ariaSelected = String(at === index)));
    field.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function take(event, item) {
    event.preventDefault();
    show([]);
    choose(item);
  }

  field.addEventListener("input", async () => {
    const typed = field.value;
    activate(-1);
    const found = typed.trim() ? await suggest(typed) : [];
    if (field.value === typed && field === document.activeElement) show(found);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && items[active]) take(event, items[active]);
    if (event.key === "Escape") field.blur();
    if (items.length && ["ArrowDown", "ArrowUp"].includes(event.key)) {
      event.preventDefault();
      const next = event.key === "ArrowDown" ? active + 1 : Math.max(active, 0) - 1;
      activate((next + items.length) % items.length);
    }
  });
  field.addEventListener("blur", () => show([]));
  show([]);
}

/** The taxa that an address of the API finds for a text, as items for `complete`. */
export async function findTaxa(address, text) {
  const response = await fetch(`${address}?${new URLSearchParams({ q: text })}`);
  const matches = response.ok ? await response.json() : [];
  return matches.map((match) => {
    const meaning = match.name === match.accepted_name ? match.rank : match.accepted_name;
    const count = match.mentions && `${match.mentions} mention${match.mentions > 1 ? "s" : ""}`;
    return { ...match, note: [meaning, match.family, count].filter(Boolean).join(" · ") };
  });
}
