// What an update changed, or what the next one would: a list for each sort of change.
const MOST_SHOWN_WHOLE = 6;

const quoted = (values) => values.map((value) => `“${value}”`).join(", ");

/** The values that have no counterpart among the others. A name may be in a list twice. */
function without(values, others) {
  const left = new Map();
  for (const value of others) left.set(value, (left.get(value) ?? 0) + 1);
  return values.filter((value) => left.set(value, (left.get(value) ?? 0) - 1).get(value) < 0);
}

function fieldChange({ field, old, new: fresh }) {
  const [before, after] = [old, fresh].map((value) => [value ?? []].flat());
  const told = (...parts) => `${capitalised(field)}: ${parts.filter(Boolean).join("; ")}`;
  if (Math.max(before.length, after.length) <= MOST_SHOWN_WHOLE) {
    return told(`was ${quoted(before) || "empty"}`, `now ${quoted(after) || "empty"}`);
  }
  const [went, came] = [without(before, after), without(after, before)];
  if (!went.length && !came.length) return told(`the same ${after.length} in another order`);
  return told(went.length && `lost ${quoted(went)}`, came.length && `gained ${quoted(came)}`);
}

/** The changes of fields, with one item for each work. */
function byWork(changed) {
  const works = new Map();
  for (const { publication, title, ...change } of changed) {
    if (!works.has(publication)) works.set(publication, { publication, title, fields: [] });
    works.get(publication).fields.push(change);
  }
  return [...works.values()];
}

function changeLists(changes, base) {
  const local = (iri) => (iri.startsWith(base) ? iri.slice(base.length) : iri);
  const name = ({ publication }) => local(publication).replace(/^rec\/(doi\/)?/, "");
  const named = (work) => (work.title ? `${quoted([work.title])} (${name(work)})` : name(work));
  const hasDoi = ({ publication }) => local(publication).startsWith("rec/doi/");

  const list = (group, label, items, lines, title, note = () => "") => ({
    id: label,
    group,
    label,
    items: () => items,
    text: (item) => [title(item), item.publication, ...lines(item)].join("\n"),
    draw: (item) =>
      element(
        "div",
        { className: "change", tabIndex: -1 },
        element("div", {}, element("b", {}, title(item)), " ", note(item)),
        lines(item).map((line) => element("div", { className: "how" }, line)),
      ),
  });
  const identifier = (work) => link(hasDoi(work) ? `https://doi.org/${name(work)}` : "", name(work));
  const works = (...parts) => list("Works", ...parts, (work) => work.title, identifier);
  return [
    works("Added", changes.added, () => []),
    works("Removed", changes.removed, ({ why }) => [`Why: ${why}`]),
    works("Changed", byWork(changes.changed), ({ fields }) => fields.map(fieldChange)),
    works("Joined", changes.joined, ({ from }) => from.map((work) => `Joined from ${named(work)}`)),
    works("Split", changes.split, ({ into }) => into.map((work) => `Split into ${named(work)}`)),
    list(
      "To review",
      "New doubtful pairs",
      changes.doubts,
      ({ kind, reason }) => [`${capitalised(kind)}, kept apart${reason ? `: ${reason}` : ""}`],
      ({ sides }) => sides.join(" / "),
    ),
  ].filter((each) => each.items().length);
}
