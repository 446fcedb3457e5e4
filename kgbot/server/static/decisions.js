// The history of decisions. The export may need the token, which a plain link could not send.

import { ask, say } from "./curation.js";

document.getElementById("export").addEventListener("click", async () => {
  const { ok, response, detail } = await ask("/training.iob");
  if (!ok) return say(detail);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "decisions.iob" }).click();
});
