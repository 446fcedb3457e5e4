// Completion of the plant within which the text is searched.

import { complete, findTaxa } from "./completion.js";

const field = document.getElementById("plant");
complete(
  field,
  (text) => findTaxa("/api/search", text),
  (match) => (field.value = match.accepted_name),
);
