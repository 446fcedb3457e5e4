// What every page does: search with completion, and keyboard shortcuts.

import { complete, findTaxa } from "./completion.js";

complete(
  document.getElementById("search"),
  (text) => findTaxa("/api/search", text),
  (match) => location.assign(match.page),
);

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
