// What every page does: search with completion, folding panels, copying, and keyboard shortcuts.

import { complete } from "./completion.js";

complete(
  document.getElementById("search"),
  async (text) => {
    const response = await fetch(`/search/suggestions?${new URLSearchParams({ q: text })}`);
    return response.ok ? response.json() : [];
  },
  (match) => location.assign(match.page),
);

// On a phone the panels stand before the text, so they start folded.
if (matchMedia("(max-width: 52rem)").matches) {
  for (const panel of document.querySelectorAll(".panel[open]")) panel.open = false;
}
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches("details")) target.open = true;
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

// The clipboard's API is there only on localhost and over HTTPS. Copying a selection always is.
for (const button of document.querySelectorAll("[data-copy]")) {
  const title = button.textContent;
  button.ariaLive = "polite";
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
    setTimeout(() => (button.textContent = title), 2000);
  });
}

// An element names its own key in aria-keyshortcuts, so that screen readers announce it too.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const target = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (element) => element.getAttribute("aria-keyshortcuts") === event.key,
  );
  if (!target) return;
  event.preventDefault();
  if (target.matches("input[type=search]")) target.focus();
  else target.click();
});

for (const area of document.querySelectorAll("textarea")) {
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
  });
}
