// The review page. Its keys are the aria-keyshortcuts of its controls.

import { ask, leave, mine, oneAtATime, say } from "./curation.js";

const LATEST = 5;
const review = document.getElementById("review");

/** Others may have undone her last decisions, and then the one before is meant. */
const undoLast = oneAtATime(async () => {
  for (const { id, page } of mine.all().reverse()) {
    const { ok, status, detail } = await ask(`/${id}/undo`, {});
    if (!ok && status !== 400) return say(detail);
    mine.keep(mine.all().filter((decision) => decision.id !== id));
    if (ok) {
      leave(new URL(page).pathname === "/review" ? page : null, `Decision ${id} is undone.`);
      return true;
    }
  }
  say("No decision of this tab is left to undo. The list of decisions can undo any other.");
});

async function showLatest() {
  const response = await fetch("/decisions", { headers: { Accept: "text/html" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const rows = [...page.querySelectorAll("#history > li")].slice(0, LATEST);
  document.getElementById("history").replaceChildren(...rows);
  document.getElementById("latest").hidden = !rows.length;
}

function start({ turnTo, whenDecided }) {
  const address = new URL(review.dataset.address, location);
  const mentions = review.querySelector(".occurrences");

  function choose(radio) {
    const { document, start, end, text, language, taxon, decision } = radio.dataset;
    // Going back, and undoing, then lead to this very mention.
    address.searchParams.set("at", radio.value);
    history.replaceState(null, "", address);
    turnTo({ document, start, end, text }, language, { taxon: taxon || null, decision: decision || null });
  }

  whenDecided((message) => {
    const next = new URL(address);
    next.searchParams.set("step", "on");
    next.searchParams.set("scope", document.getElementById("verdict").elements.scope.value);
    leave(next, message);
  });
  mentions.addEventListener("change", ({ target }) => choose(target));
  // The arrow keys stay with the mentions when a scope is chosen by its key.
  const chosen = mentions.querySelector(":checked");
  chosen.focus({ preventScroll: true });
  mentions.scrollTop = chosen.parentElement.offsetTop - mentions.clientHeight / 3;
  choose(chosen);
}

// On a phone the queue lies above the form, so it starts folded unless it was searched.
if (review && matchMedia("(max-width: 52rem)").matches) document.querySelector(".queue").open = location.search.includes("q=");
document.getElementById("undo").addEventListener("click", undoLast);
addEventListener("pageshow", (event) => event.persisted && showLatest());
if (review) start(await import("./verdict.js"));
showLatest().catch(() => {}); // The page may be left before the answer comes.
