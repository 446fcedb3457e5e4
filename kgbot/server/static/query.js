// The query page: the editor, rows that lead to their evidence, and the link to share.

const area = document.querySelector("textarea.editor");
const editor = replaceWithEditor(area);
const mistake = document.getElementById("mistake");
if (mistake) mark(mistake);

/** The text area stays in the form, unseen, and always has the editor's text. */
function replaceWithEditor(area) {
  ace.config.set("useStrictCSP", true);
  const frame = Object.assign(document.createElement("div"), { className: "editor" });
  area.before(frame);
  area.hidden = true;
  const editor = ace.edit(frame, {
    value: area.value,
    mode: "ace/mode/sparql",
    theme: { cssClass: "herbarium" },
    minLines: 6,
    maxLines: area.rows + 6,
    wrap: true,
    tabSize: 2,
    useWorker: false,
    showPrintMargin: false,
    showFoldWidgets: false,
    // It would take the Tab key for the whole page, unless the editor is entered first.
    enableKeyboardAccessibility: true,
    textInputAriaLabel: area.ariaLabel,
    enableBasicAutocompletion: [{ identifierRegexps: [/[\w:?]/], getCompletions }],
    enableLiveAutocompletion: true,
    liveAutocompletionThreshold: 2,
  });
  editor.on("change", () => {
    area.value = editor.getValue();
    // Ace narrows an open list on a timer, so a quick Enter would complete an earlier word.
    // Once the list is closed, Ace makes it anew within the same keystroke.
    editor.completer.detach();
  });
  editor.commands.addCommand({
    name: "run",
    bindKey: "Ctrl-Enter|Command-Enter",
    exec: () => area.form.requestSubmit(),
  });
  return editor;
}

/** The ontology's terms, the prefixes, and the query's own variables. */
function getCompletions(editor, _session, _position, typed, offer) {
  const terms = [...document.getElementById("terms").options];
  const variables = new Set(editor.getValue().match(/\?\w+/g));
  const all = [
    ...terms.map((term) => ({ value: term.value, docText: term.text })),
    ...[...JSON.parse(area.dataset.prefixes).map((prefix) => `${prefix}:`), ...variables].map((value) => ({ value })),
  ];
  // A word that is complete gets no list, so that Enter after it starts a new line.
  const isComplete = !typed.endsWith(":") && terms.some((term) => term.value === typed);
  const isVariable = typed.startsWith("?");
  const fits = ({ value }) => value !== typed && (isVariable ? value.startsWith(typed) : value.includes(typed));
  const isRepeated = isVariable && editor.getValue().match(/\?\w*/g).filter((it) => it === typed).length > 1;
  offer(null, isComplete || isRepeated ? [] : all.filter(fits));
}

/** The server counts characters from 1, and the editor UTF-16 units from 0. */
function mark(mistake) {
  const { session } = editor;
  const row = mistake.dataset.line - 1;
  const characters = [...session.getLine(row)];
  const first = mistake.dataset.column - 1;
  const [start, end] = [first, first + Number(mistake.dataset.length)].map((at) => characters.slice(0, at).join("").length);
  const marker = session.addMarker(new ace.Range(row, start, row, end), "mistake", "text");
  session.addGutterDecoration(row, "mistaken");
  editor.gotoLine(row + 1, start);
  editor.focus();
  editor.once("change", () => {
    session.removeMarker(marker);
    session.removeGutterDecoration(row, "mistaken");
  });
}

document.querySelector(".results")?.addEventListener("click", (event) => {
  if (event.target.closest("a") || !getSelection().isCollapsed) return;
  event.target.closest("tbody")?.querySelector(".evidence")?.click();
});

// The link is also copied, where the browser allows that.
document.getElementById("share")?.addEventListener("click", async (event) => {
  if (!navigator.clipboard) return;
  event.preventDefault();
  await navigator.clipboard.writeText(event.target.href);
  event.target.textContent = "Link copied";
});
