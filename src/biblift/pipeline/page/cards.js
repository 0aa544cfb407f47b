// A pair as a card: its two sides, why biblift decided as it did, and the buttons.
const KINDS = {
  works: { label: "Works", works: [true, true] },
  preprints: {
    label: "Preprints",
    works: [true, true],
    roles: ["Preprint", "Published work"],
    buttons: ["Its preprint", "Not its preprint"],
    joined: "Linked",
  },
  references: {
    label: "References",
    works: [false, true],
    roles: ["Reference", "Work in the graph"],
    buttons: ["Cites it", "Does not cite it"],
    joined: "Linked",
  },
  people: { label: "People" },
  venues: { label: "Venues" },
  institutions: { label: "Institutions" },
};

const heading = (side) => side.lines[0] ?? side.name;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const signed = (weight) => `${weight < 0 ? "-" : "+"}${Math.abs(weight).toFixed(1)}`;

/** A pair from its row, whose numbers point into the tables of the page's data. */
function unpacked([a, b, verdict, score, features, ...weights], tables) {
  const paper = ([text, link]) => ({ text, link });
  const sides = [tables.sides[a], tables.sides[b]].map(([name, lines, links, shown, paperCount]) => {
    return { name, lines, links, paperCount, papers: shown.map((place) => paper(tables.papers[place])) };
  });
  const [cause, certainty, reason] = tables.verdicts[verdict];
  const evidence = tables.features[features].map((name, place) => [name, weights[place]]);
  return { sides, cause, certainty, reason, score, evidence };
}

function pairText({ sides, cause, certainty, reason }) {
  const texts = ({ name, lines, links, papers }) => [name, lines, links, papers.map(Object.values)];
  return [sides.map(texts), cause, certainty, reason].flat(Infinity).join("\n");
}

/** A link stands for the identifier in it. A work without one shows the name that reasons use. */
function facts(side, isWork) {
  const linked = (line) => side.links.some((url) => url.endsWith(`/${line.replace(/^\S+ /, "")}`));
  const lines = side.lines.slice(1).filter((line) => !linked(line));
  return isWork && !side.links.length ? [...new Set([...lines, side.name])] : lines;
}

function drawSide(side, role, isWork) {
  const further = side.paperCount - side.papers.length;
  const papers = side.papers.map((paper) => element("li", {}, drawPaper(paper)));
  if (papers.length && further > 0) papers.push(element("li", {}, `and ${number(further)} more`));
  const links = side.links.map((url) => link(url, url.replace(/^https?:\/\//, "")));
  return element(
    "div",
    { className: "side" },
    role && element("p", { className: "role" }, role),
    element("h3", {}, heading(side)),
    facts(side, isWork).map((line) => element("div", {}, line)),
    links.length && element("div", { className: "links" }, links.flatMap((each) => [each, " "])),
    papers.length && element("ul", {}, papers),
  );
}

function drawPaper({ text, link: url }) {
  return [text, url && " ", url && link(url, url.replace(/^https?:\/\/(doi\.org\/)?/, ""))];
}

function drawVerdict({ kind, fate, cause, certainty, reason, evidence }) {
  const joined = `${KINDS[kind].joined ?? "Joined"}${cause ? ` by ${cause}` : ""}`;
  const why = fate === "joined" ? joined : reason && `Kept apart: ${reason}`;
  // Without a score, the certainty would only repeat the cause.
  const scored = evidence.length > 0 || !why;
  const sure = scored && element("b", {}, `${capitalised(certainty)}. `);
  return element("p", { className: "verdict" }, sure, why && `${why}.`);
}

function drawEvidence({ score, evidence }) {
  const weights = [...evidence].sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  if (!weights.length) return undefined;
  // Small weights, and "any pair" from which all scores start, would only distract.
  const side = (label, sign) => {
    const telling = weights.filter(([name, weight]) => name !== "any pair" && weight * sign >= 0.5);
    return telling.length ? `${label}: ${telling.map(([name]) => name).join(", ")}. ` : "";
  };
  const sum = weights.map(([name, weight]) => `${name} ${signed(weight)}`).join(", ");
  const summary = element("summary", {}, side("For", 1) + side("Against", -1) || "Score");
  return element("details", {}, summary, `Score ${signed(score)}: ${sum}`);
}

function drawCard(pair) {
  const { roles = [], works = [], buttons = ["Same", "Different"] } = KINDS[pair.kind];
  const [same, different] = pair.fate === "joined" ? [buttons[0], "Wrong"] : buttons;
  const button = (value, label) => element("button", { type: "button", value }, label);
  const ariaLabel = pair.sides.map(heading).join(" and ");
  return element(
    "div",
    { className: "card", role: "group", ariaLabel, tabIndex: -1, pair },
    pair.sides.map((side, place) => drawSide(side, roles[place], pair.fate && works[place])),
    pair.fate && [drawVerdict(pair), drawEvidence(pair)],
    element(
      "div",
      { className: "row" },
      [button("same", same), button("different", different), button("", "Take back")],
      element("span"),
    ),
  );
}

function markCard(card, answers) {
  const answer = answers.to(card.pair.key);
  const [same, different, back] = card.querySelectorAll("button");
  for (const button of [same, different]) button.ariaPressed = button.value === answer;
  if (!answer && document.activeElement === back) card.focus({ preventScroll: true });
  back.hidden = !answer;
  // A join needs no consent, but a pair that was affirmed may since have become one.
  same.hidden = card.pair.fate === "joined" && answer !== "same";
  const delay = answers.keeper.delay?.(card.pair.key);
  back.nextSibling.textContent = delay || answers.state(card.pair.key);
  back.nextSibling.classList.toggle("bad", delay === "Not saved");
}
