// Correcting or rejecting a use, on its passage's page.

import { leave, oneAtATime, record } from "./curation.js";

const form = document.getElementById("correcting");

function correction() {
  const { taxon, purpose, part, denied, hearsay } = form.elements;
  return {
    taxon: taxon.value || null,
    category: purpose.selectedOptions[0].parentElement.label,
    purpose: purpose.value || null,
    part: part.value || null,
    denied: denied.checked,
    hearsay: hearsay.checked,
  };
}

const decide = oneAtATime(async (rejects) => {
  const decision = await record("/uses", { ...form.dataset, correction: rejects ? null : correction() });
  if (!decision) return false;
  const address = new URL(location.href);
  address.searchParams.set("use", "");
  address.hash = "uses";
  leave(address, `The use is ${rejects ? "rejected" : "corrected"} by decision ${decision.id}.`);
  return true;
});

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  decide(event.submitter?.value === "reject");
});
