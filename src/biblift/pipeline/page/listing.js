// Long lists, of which only one page is ever drawn.
const PAGE_LENGTH = 25;
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** An element. A string among its children is text, never markup; empty children are left out. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** A link to the web, or else just the text. It opens a tab, so that the list stays in place. */
function link(url, text) {
  if (!/^https?:\/\//i.test(url)) return text;
  return element("a", { href: url, target: "_blank", rel: "noreferrer" }, text);
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * The buttons, filter and pages of a section. Each list has an `id`, a `group`, a `label`,
 * `items()`, `text(item)` for the filter and `draw(item)`, and may have a `hint` and `wanted(item)`.
 */
class Listing {
  #texts = new WeakMap();
  #buttons = new Map();
  #found = [];

  constructor(section, lists, drawn = () => {}) {
    Object.assign(this, { section, lists, drawn });
    this.length = Number(section.dataset.length ?? PAGE_LENGTH);
    this.items = section.querySelector(".items");
    this.filter = section.querySelector("[type=search]");
    this.pager = section.querySelector(".pager");
    for (const group of new Set(lists.map((list) => list.group))) {
      const buttons = lists.filter((list) => list.group === group).map((list) => this.#button(list));
      const row = element("div", { className: "row", role: "group", ariaLabel: group });
      row.append(element("b", {}, group), ...buttons);
      section.querySelector(".lists").append(row);
    }
    this.filter.oninput = () => this.open(this.list);
    const leaf = (page) => {
      this.turn(page);
      section.querySelector(".shown").scrollIntoView();
      this.items.firstChild?.focus({ preventScroll: true });
    };
    this.pager.querySelector(".previous").onclick = () => leaf(this.page - 1);
    this.pager.querySelector(".next").onclick = () => leaf(this.page + 1);
    this.pager.querySelector("input").onchange = ({ target }) => leaf(parseInt(target.value) || 1);
  }

  /** Open the first list, or the place that was open before a reload or Back. */
  start() {
    const place = history.state?.[this.section.id];
    const list = this.lists.find((each) => each.id === place?.list);
    this.filter.value = list ? place.filter : "";
    this.open(list ?? this.lists[0], list ? place.page : 1);
  }

  /** The items are chosen here and not again, so that none moves while the pages are read. */
  open(list, page = 1) {
    this.list = list;
    this.#found = this.#matching(list);
    this.pages = Math.max(1, Math.ceil(this.#found.length / this.length));
    this.count();
    this.turn(page);
  }

  count(lists = this.lists) {
    for (const list of lists) {
      const button = this.#buttons.get(list);
      button.textContent = `${list.label} (${number(this.#matching(list).length)})`;
      button.ariaPressed = list === this.list;
    }
  }

  turn(page) {
    this.page = Math.min(Math.max(page, 1), this.pages);
    const first = (this.page - 1) * this.length;
    const shown = this.#found.slice(first, first + this.length);
    this.items.replaceChildren(...shown.map(this.list.draw));
    const range = `${number(first + 1)} to ${number(first + shown.length)}`;
    this.section.querySelector(".shown").textContent = shown.length
      ? `${range} of ${number(this.#found.length)}. ${this.list.hint ?? ""}`
      : "Nothing to show in this list.";
    this.pager.hidden = this.pages === 1;
    this.pager.querySelector(".previous").disabled = this.page === 1;
    this.pager.querySelector(".next").disabled = this.page === this.pages;
    this.pager.querySelector("span").textContent = `of ${number(this.pages)}`;
    Object.assign(this.pager.querySelector("input"), { value: this.page, max: this.pages });
    const place = { list: this.list.id, filter: this.filter.value, page: this.page };
    history.replaceState({ ...history.state, [this.section.id]: place }, "");
    this.drawn();
  }

  /** The items of the open list, from this one or the page's first on. */
  onwards(item) {
    return this.#found.slice(item ? this.#found.indexOf(item) : (this.page - 1) * this.length);
  }

  /** Turn to the page of the first item that fits, and give its element. */
  seek(fits) {
    const place = this.#found.findIndex(fits);
    if (place < 0) return undefined;
    this.turn(Math.floor(place / this.length) + 1);
    return this.items.children[place % this.length];
  }

  #button(list) {
    const button = element("button", { type: "button", onclick: () => this.open(list) });
    this.#buttons.set(list, button);
    return button;
  }

  #matching(list) {
    const words = folded(this.filter.value).split(/\s+/).filter(Boolean);
    const text = (item) => {
      if (!this.#texts.has(item)) this.#texts.set(item, folded(list.text(item)));
      return this.#texts.get(item);
    };
    const fits = (item) => words.every((word) => text(item).includes(word));
    return list.items().filter((item) => fits(item) && (list.wanted?.(item) ?? true));
  }
}
