// The review: doubtful pairs and joins by kind, answered by mouse, touch or keys.
const FATES = {
  doubts: { group: "Doubtful pairs", hint: "Those that matter most come first." },
  joined: { group: "Joins", hint: "The least certain come first." },
};
const KEYS = {
  s: { answer: "same", step: 1 },
  d: { answer: "different", step: 1 },
  u: { answer: "" },
  j: { step: 1 },
  k: { step: -1 },
};

class Review {
  #pairs = new Map();
  #current;

  constructor(section, data, answers, drawBar) {
    Object.assign(this, { section, answers, drawBar });
    const unanswered = section.querySelector("#unanswered");
    const wanted = (pair) => !unanswered.checked || !answers.to(pair.key);
    const cards = { text: pairText, draw: drawCard };
    const lists = Object.entries(FATES).flatMap(([fate, texts]) =>
      Object.entries(KINDS)
        .filter(([kind]) => data[fate][kind]?.length)
        .map(([kind, { label }]) => {
          const pairs = data[fate][kind].map((row) => this.#add(unpacked(row, data), kind, fate));
          return { id: `${fate} ${kind}`, label, items: () => pairs, wanted, ...texts, ...cards };
        }),
    );
    this.given = { id: "answers", group: "Your answers", label: "All", ...cards };
    this.given.items = () => this.#answered();
    this.listing = new Listing(section, [...lists, this.given], () => this.#refresh());

    unanswered.checked = Boolean(history.state?.unanswered);
    unanswered.onchange = () => {
      history.replaceState({ ...history.state, unanswered: unanswered.checked }, "");
      this.listing.open(this.listing.list);
    };
    answers.keeper.onchange = () => this.update();
    section.querySelector("#save").onclick = () => answers.save();
    this.listing.items.addEventListener("click", ({ target }) => {
      if (target.matches("button")) answers.give(target.closest(".card").pair, target.value);
    });
    this.listing.items.addEventListener("focusin", ({ target }) => {
      this.#outline(target.closest(".card"));
    });
    document.addEventListener("keydown", (event) => this.#press(event));
    for (const name of ["scroll", "resize"]) addEventListener(name, () => this.#follow());
    this.listing.start();
    this.#resume();
  }

  /** After a change of the answers. */
  update() {
    this.listing.count(this.section.querySelector("#unanswered").checked ? undefined : [this.given]);
    this.#refresh();
  }

  /** Before a rebuilt page is loaded: answered pairs will be gone, so page numbers say little. */
  leaveBookmark() {
    const open = this.listing.onwards(this.#current?.pair).filter(({ key }) => !this.answers.to(key));
    const bookmark = { keys: open.slice(0, 100).map(({ key }) => key), inView: Boolean(this.#current) };
    history.replaceState({ ...history.state, bookmark }, "", location.pathname);
  }

  #resume() {
    const { bookmark, ...others } = history.state;
    if (!bookmark) return;
    history.replaceState(others, "");
    let card;
    for (const key of bookmark.keys) card ??= this.listing.seek((pair) => pair.key === key);
    const go = () => (card ? this.#go(card, "start") : this.section.scrollIntoView());
    // Until the page has loaded, the browser would go back to the old position.
    if (bookmark.inView) addEventListener("load", () => setTimeout(go));
  }

  #add(pair, kind, fate) {
    const key = pairKey(kind, pair.sides.map((side) => side.name));
    this.#pairs.set(key, Object.assign(pair, { kind, fate, key }));
    return pair;
  }

  /** A pair of an earlier round is no longer in the report, so its entry must describe it. */
  #answered() {
    return this.answers.keys().flatMap((key) => {
      const entry = this.answers.entry(key) ?? this.answers.exported.get(key) ?? {};
      const { kind, names } = meaning(entry) ?? {};
      if (!(kind in KINDS)) return [];
      if (this.#pairs.has(key)) return [this.#pairs.get(key)];
      const headings = String(entry.why).split(" / ");
      const sides = names.map((name, place) => {
        const lines = new Set([headings.length === 2 ? headings[place] : name, name]);
        return { name, lines: [...lines], links: [], papers: [] };
      });
      return [{ kind, key, sides }];
    });
  }

  #refresh() {
    for (const card of this.listing.items.children) markCard(card, this.answers);
    this.drawBar(this.section, this.answers);
    const { offsetHeight } = this.section.querySelector(".bar");
    document.documentElement.style.scrollPaddingTop = `${offsetHeight + 8}px`;
    this.#follow();
  }

  /** Whether most of an element can be seen, or it fills most of the window. */
  #inView(shown) {
    const ceiling = Math.max(0, this.section.querySelector(".bar").getBoundingClientRect().bottom);
    const { top, bottom, height } = shown.getBoundingClientRect();
    const seen = Math.min(bottom, innerHeight) - Math.max(top, ceiling);
    return seen > 0 && seen >= 0.6 * Math.min(height, innerHeight - ceiling);
  }

  /** Keep the outline on a card in view, or on none. */
  #follow() {
    const { items } = this.listing;
    const cards = [this.#current, ...items.children].filter((card) => card?.isConnected);
    this.#outline(cards.find((card) => this.#inView(card)));
  }

  #outline(card) {
    this.#current?.classList.remove("current");
    this.#current = card;
    card?.classList.add("current");
  }

  #press(event) {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input:not([type=checkbox])")) return;
    if (["Enter", " "].includes(event.key) && target.matches(".card button")) {
      // The focus stays on a button that has been scrolled away.
      if (!this.#inView(target)) event.preventDefault();
      return;
    }
    const { answer, step } = KEYS[event.key.toLowerCase()] ?? {};
    // A key that is held down would answer pairs that nobody has read.
    if (answer !== undefined && event.repeat) return;
    this.#follow();
    const card = this.#current;
    const needless = answer === "same" && card?.pair.fate === "joined";
    if (card && answer !== undefined && !needless) this.answers.give(card.pair, answer);
    if (card && step) this.#move(card, step);
    else if (step && answer === undefined) this.#go(this.#nearest());
  }

  #nearest() {
    const cards = [...this.listing.items.children];
    return cards.find((card) => card.getBoundingClientRect().bottom > 0) ?? cards.at(-1);
  }

  #move(card, step) {
    const { listing } = this;
    const neighbour = step > 0 ? card.nextSibling : card.previousSibling;
    const page = listing.page + step;
    if (neighbour || page < 1 || page > listing.pages) return this.#go(neighbour ?? card);
    listing.turn(page);
    return this.#go(step > 0 ? listing.items.firstChild : listing.items.lastChild);
  }

  #go(card, block = "nearest") {
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.8 ? "start" : block });
    this.#outline(card);
  }
}
