// Answers. Each is an entry of a corrections file, such as {same: [A, B], kind: "people"}.

const pairKey = (kind, names) => JSON.stringify([kind, ...[...names].sort()]);

function entryFor(kind, names, answer, why) {
  if (kind === "preprints" && answer === "same") return { preprint: names[0], of: names[1], why };
  return { [answer]: names, kind, why };
}

/** The kind, names and answer of an entry; nothing if it is another sort of correction. */
function meaning(entry) {
  if (entry.preprint) return { kind: "preprints", names: [entry.preprint, entry.of], answer: "same" };
  const answer = ["same", "different"].find((key) => entry[key]?.length === 2);
  return answer && entry.kind ? { kind: entry.kind, names: entry[answer], answer } : undefined;
}

function entryKey(entry) {
  const meant = meaning(entry);
  return meant ? pairKey(meant.kind, meant.names) : JSON.stringify(entry);
}

/** Where the entries disagree, "different" wins, as it does in the export. */
function byPair(entries) {
  const ordered = [...entries, ...entries.filter((entry) => entry.different)];
  return new Map(ordered.map((entry) => [entryKey(entry), entry]));
}

/** JSON is YAML, once the characters that YAML forbids or takes for line ends are escaped. */
function yamlValue(value) {
  if (Array.isArray(value)) return `[${value.map(yamlValue).join(", ")}]`;
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

function entryText(entry, indent = "") {
  const line = ([key, value]) => `${key}: ${key === "kind" && value ? value : yamlValue(value)}`;
  return `${indent}- ${Object.entries(entry).map(line).join(`\n${indent}  `)}\n`;
}

function correctionsFile(entries) {
  const lines = entries.map((entry) => entryText(entry, "  "));
  return `version: 1\ncorrections:${entries.length ? "" : " []"}\n${lines.join("")}`;
}

/**
 * The entries of the answers file that the export read, with the changes that a keeper holds.
 *
 * A keeper has `changes`, a Map from a pair's key to its entry, or to null if it was taken back;
 * `keep(key, entry)`; `save(text)`; and `words`, for `state`. It calls `onchange` after each change.
 */
class Answers {
  constructor(entries, keeper) {
    this.exported = byPair(entries);
    this.keeper = keeper;
  }

  entry(key) {
    return this.keeper.changes.has(key) ? this.keeper.changes.get(key) : this.exported.get(key);
  }

  /** "same", "different" or nothing. */
  to(key) {
    return meaning(this.entry(key) ?? {})?.answer;
  }

  /** Whether the export that made this page had the answer as it is now. */
  inEffect(key) {
    return this.to(key) === meaning(this.exported.get(key) ?? {})?.answer;
  }

  /** What has become of the answer to a pair, in words. */
  state(key) {
    const { inEffect, given, takenBack } = this.keeper.words;
    if (this.inEffect(key)) return this.to(key) ? inEffect : "";
    return this.to(key) ? given : takenBack;
  }

  count() {
    return this.keys().filter((key) => this.to(key)).length;
  }

  give({ key, kind, sides }, answer) {
    // A joined institution or venue is called as the first one is, so that is the larger.
    const isNamed = ["institutions", "venues"].includes(kind);
    const ordered = [...sides].sort((a, b) => (isNamed && b.paperCount - a.paperCount) || 0);
    const names = ordered.map((side) => side.name);
    const why = this.entry(key)?.why ?? ordered.map(heading).join(" / ");
    this.keeper.keep(key, answer ? entryFor(kind, names, answer, why) : null);
  }

  /** Also of the answers that were taken back. Their order does not depend on the browser's. */
  keys() {
    return [...new Set([...this.exported.keys(), ...[...this.keeper.changes.keys()].sort()])];
  }

  save() {
    this.keeper.save(correctionsFile(this.keys().map((key) => this.entry(key)).filter(Boolean)));
  }
}

/** Keeps changes in the browser, one item each so that two tabs cannot undo each other's work. */
class BrowserKeeper {
  changes = new Map();
  unsaved = false;
  failed = false;
  onchange = () => {};

  /** `next` names the run that will read the saved file. */
  constructor(base, next) {
    this.words = { inEffect: "In effect", given: `For ${next}`, takenBack: `Taken back for ${next}` };
    // All file: pages may share one storage, and many projects have the default base.
    const folder = location.pathname.replace(/[^/]*$/, "");
    this.prefix = `biblift ${JSON.stringify([base, folder])} `;
    this.#read();
    const refresh = () => {
      this.#read();
      this.onchange();
    };
    addEventListener("storage", ({ key }) => key?.startsWith(this.prefix) && refresh());
    addEventListener("pageshow", ({ persisted }) => persisted && refresh());
    addEventListener("beforeunload", (event) => this.failed && this.unsaved && event.preventDefault());
  }

  keep(key, entry) {
    this.changes.set(key, entry);
    this.#write(key, entry);
    this.#mark(true);
  }

  save(text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
    element("a", { href, download: "answers.yml" }).click();
    this.#mark(false);
  }

  #mark(unsaved) {
    this.unsaved = unsaved;
    this.#write("unsaved", unsaved);
    this.onchange();
  }

  #read() {
    // What could not be stored is newer than what was.
    if (this.failed) return;
    this.#guarded(() => {
      for (const name of Object.keys(localStorage).filter((each) => each.startsWith(this.prefix))) {
        const [key, value] = [name.slice(this.prefix.length), JSON.parse(localStorage.getItem(name))];
        if (key === "unsaved") this.unsaved = value;
        else this.changes.set(key, value);
      }
    });
  }

  #write(key, value) {
    this.#guarded(() => localStorage.setItem(this.prefix + key, JSON.stringify(value)));
  }

  /** The storage may be switched off, or full. */
  #guarded(use) {
    try {
      use();
    } catch {
      this.failed = true;
    }
  }
}

/** The bar of a saved report: how many answers there are, and the button that downloads them. */
function drawBrowserBar(section, answers) {
  const { unsaved, failed } = answers.keeper;
  const status = section.querySelector("#answered");
  status.textContent = counted(answers.count(), "answer");
  if (unsaved) status.textContent += ", with changes to save";
  if (failed) status.textContent += ". This browser cannot keep them: save before you leave.";
  status.classList.toggle("bad", failed);
  section.querySelector("#save").disabled = !answers.keys().length;
}
