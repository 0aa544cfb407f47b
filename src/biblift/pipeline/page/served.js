// Under `biblift review`: the server keeps the answers, and builds the page again on request.
const POLL_MILLISECONDS = 1000;
const GONE = "biblift review does not answer. If you have started it again, open its new address.";

/** Sends each change at once. Its `changes` are what the file holds, and what could not be sent. */
class ServerKeeper {
  words = {
    inEffect: "Saved, and in this preview",
    given: "Saved; rebuild to see its effect",
    takenBack: "Taken back; rebuild to see the effect",
  };
  changes = new Map();
  onchange = () => {};
  /** The server's last word: `build`, `step`, `failure`, and `entries` or else the file's `fault`. */
  state;
  #saved;
  #unsent = new Map();
  #trouble = "";
  #last = Promise.resolve();

  constructor(entries, state) {
    this.#saved = this.built = byPair(entries);
    this.#take(state);
    this.#changed();
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
    document.addEventListener("visibilitychange", () => document.hidden || this.#ask("state"));
    this.#poll();
  }

  get unsaved() {
    return this.#unsent.size > 0;
  }

  /** What the reader must know at once. */
  get problem() {
    const refused = [...this.#unsent.values()].filter((change) => change.refusal);
    if (!refused.length) return this.#trouble || this.state.fault;
    return `${counted(refused.length, "answer")} not saved: ${refused.at(-1).refusal}`;
  }

  /** How far a change has come, unless it is saved. */
  delay(key) {
    return this.#unsent.has(key) && (this.#unsent.get(key).refusal ? "Not saved" : "Saving…");
  }

  keep(key, entry) {
    this.#unsent.set(key, { entry });
    this.#changed();
    this.#send(key);
  }

  /** Send the refused changes again. */
  save() {
    for (const key of this.#unsent.keys()) this.#send(key);
  }

  rebuild() {
    this.#ask("rebuild", { method: "POST" });
  }

  async #send(key) {
    const change = this.#unsent.get(key);
    const [kind, ...names] = JSON.parse(key);
    const body = JSON.stringify({ kind, names, entry: change.entry ? entryText(change.entry) : "" });
    await this.#ask("answer", { method: "POST", body }, (refusal) => {
      change.refusal = refusal;
      if (!refusal && this.#unsent.get(key) === change) this.#unsent.delete(key);
    });
  }

  /** The file may also change by another tab, an editor or git. */
  async #poll() {
    if (!document.hidden) await this.#ask("state");
    setTimeout(() => this.#poll(), this.state.step ? POLL_MILLISECONDS / 4 : POLL_MILLISECONDS);
  }

  /** One request at a time, so that no older state replaces a newer one. */
  #ask(path, options, settle = (refusal) => (this.#trouble = refusal)) {
    const told = () => JSON.stringify([this.state, this.problem, this.#unsent.size]);
    this.#last = this.#last.then(async () => {
      const before = told();
      settle(await this.#fetch(path, options).catch(() => GONE));
      if (options || told() !== before) this.#changed();
    });
    return this.#last;
  }

  /** The cause of a refusal; empty if there is none. */
  async #fetch(path, options) {
    const response = await fetch(path, options);
    if (!response.ok) return (await response.text()) || response.statusText;
    this.#take(await response.json());
    return "";
  }

  #take(state) {
    this.state = state;
    if (state.entries) this.#saved = byPair(state.entries);
  }

  #changed() {
    const withdrawn = [...this.built.keys()].map((key) => [key, null]);
    const unsent = [...this.#unsent].map(([key, { entry }]) => [key, entry]);
    this.changes = new Map([...withdrawn, ...this.#saved, ...unsent]);
    this.onchange();
  }
}

/** The bar of a served review: its state, its troubles and the button that rebuilds. */
function drawServerBar(section, answers) {
  const { state, problem, unsaved } = answers.keeper;
  const part = (id) => section.querySelector(`#${id}`);
  const waiting = answers.keys().filter((key) => !answers.inEffect(key)).length;
  const pending = waiting ? `; ${number(waiting)} to preview` : "";
  const count = counted(answers.count(), "answer") + pending;
  part("answered").textContent = state.step ? `Rebuilding: ${state.step}…` : count;
  part("rebuild").disabled = Boolean(state.step);
  part("result").hidden = Boolean(state.step);
  const failure = state.failure ? `The rebuild failed: ${state.failure}` : "";
  part("trouble").textContent = problem || failure;
  part("trouble").parentNode.hidden = !part("trouble").textContent;
  part("save").hidden = !unsaved;
}

function serveReview(section, data) {
  const keeper = new ServerKeeper(data.entries, JSON.parse(document.getElementById("state").text));
  const review = new Review(section, data, new Answers(data.entries, keeper), drawServerBar);
  keeper.onchange = () => {
    review.update();
    // A reload would lose what is not saved yet.
    if (keeper.state.build === data.build || keeper.unsaved) return;
    keeper.onchange = () => review.update();
    review.leaveBookmark();
    location.reload();
  };
  section.querySelector("#rebuild").onclick = () => keeper.rebuild();
}
