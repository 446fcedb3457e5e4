// Files may be dropped anywhere on the page. Downloads and further pages are of what is shown.

const form = document.getElementById("try");
const { text, file } = form.elements;
const result = document.getElementById("result");
const progress = document.getElementById("progress");
let shown = null;
let latest = null;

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

// Only the result is replaced: a new page would forget the chosen files.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, value } = event.submitter ?? {};
  const fields = name && shown ? shown : [...new FormData(form)];
  const body = (latest = new FormData());
  for (const field of name ? [...fields, [name, value]] : fields) body.append(...field);
  progress.textContent = "Reading…";
  try {
    const response = await fetch(form.action, { method: "POST", body });
    const answer = await response.blob();
    if (name === "format" && response.ok) {
      save(answer, `names.${value}`);
      progress.textContent = "";
    } else if (body === latest) {
      show(await answer.text());
      shown = fields;
    }
  } catch {
    progress.textContent = "The server did not answer; the files may be too large.";
  }
});

function show(answer) {
  const fresh = new DOMParser().parseFromString(answer, "text/html").getElementById("result");
  result.replaceChildren(...(fresh ? fresh.childNodes : []));
  progress.textContent = fresh ? "" : answer;
  result.focus();
}

function save(content, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
