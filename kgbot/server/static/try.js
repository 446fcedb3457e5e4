// A file may be dropped anywhere on the page. It is sent again when a download is asked for.

const form = document.getElementById("try");
const { text, file } = form.elements;
const result = document.getElementById("result");

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dropping");
});
document.addEventListener("dragleave", () => form.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  form.classList.remove("dropping");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  file.files = event.dataTransfer.files;
  form.requestSubmit();
});
file.addEventListener("change", () => file.files.length && form.requestSubmit());
text.addEventListener("input", () => (file.value = ""));

// Only the result is replaced: a new page would forget the chosen file.
form.addEventListener("submit", async (event) => {
  if (event.submitter?.name === "format") return;
  event.preventDefault();
  result.textContent = "Reading…";
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    const answer = await response.text();
    const fresh = new DOMParser().parseFromString(answer, "text/html").getElementById("result");
    result.replaceChildren(...(fresh ? fresh.childNodes : [answer]));
  } catch {
    result.textContent = "The server did not answer; the file may be too large.";
  }
});
