// Talking to the decisions API, for the review and document pages.

const curator = document.getElementById("curator");
const token = document.getElementById("token");
const outcome = document.getElementById("outcome");

curator.value = localStorage.curator ?? "";
curator.addEventListener("input", () => (localStorage.curator = curator.value));
token.value = sessionStorage.token ?? "";
token.addEventListener("input", () => (sessionStorage.token = token.value.trim()));

export function say(message) {
  outcome.textContent = message;
}

/** A GET, or with a body a POST. Resolves to the response, or to null once the reason is shown. */
export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  const signed = body && JSON.stringify({ ...body, curator: curator.value.trim() || "anonymous" });
  try {
    const options = { method: body ? "POST" : "GET", headers, body: signed };
    const response = await fetch(`/api/decisions${path}`, options);
    if (response.ok) {
      say("");
      return response;
    }
    if (response.status === 401) token.parentElement.hidden = false;
    say((await response.json()).detail);
  } catch {
    say("The server did not answer.");
  }
  return null;
}

/** The decisions made in this tab, with the page that each was made on, for undoing. */
export const mine = {
  all: () => JSON.parse(sessionStorage.decisions ?? "[]"),
  keep: (decisions) => (sessionStorage.decisions = JSON.stringify(decisions)),
};

export async function decide(body, path = "") {
  const response = await call(path, body);
  if (!response) return false;
  const { id, name } = await response.json();
  mine.keep([...mine.all(), { id, name, page: location.href }]);
  return true;
}

export async function withhold(subject, description) {
  const preview = await call("/withhold/preview", subject);
  if (!preview) return false;
  const { summary } = await preview.json();
  const question = `Keep ${description} out of the graph and these pages? It can be undone.`;
  return confirm(`${question}\n\n${summary}`) && decide(subject, "/withhold");
}
