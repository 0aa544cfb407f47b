// The review of doubtful pairs: answers by mouse or keyboard, saved as a corrections file.
"use strict";
const pairs = [...document.querySelectorAll(".doubt")];
const save = document.getElementById("save");
const answerOf = (pair) => pair.querySelector("input:checked").value;
const answered = () => pairs.filter(answerOf);
let unsaved = false;

// JSON's quoting is YAML's too, so a name stays text whatever it holds.
const quoted = (text) => JSON.stringify(text);

function entry(pair) {
  const { kind, left, right } = pair.dataset;
  const why = quoted([...pair.querySelectorAll("h4")].map((each) => each.textContent).join(" / "));
  const lines =
    kind === "preprints" && answerOf(pair) === "same"
      ? [`preprint: ${quoted(left)}`, `of: ${quoted(right)}`]
      : [
          `${answerOf(pair)}: [${quoted(left)}, ${quoted(right)}]`,
          `kind: ${kind === "preprints" ? "works" : kind}`,
        ];
  return `  - ${[...lines, `why: ${why}`].join("\n    ")}\n`;
}

function count() {
  const number = answered().length;
  document.getElementById("answered").textContent = `${number} of ${pairs.length} answered`;
  save.disabled = !number;
}

document.addEventListener("change", () => {
  unsaved = true;
  count();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const pair = event.target.closest(".doubt");
  const answer = { s: "same", d: "different", u: "" }[key];
  const step = { s: 1, d: 1, j: 1, k: -1 }[key];
  if (pair && answer !== undefined) pair.querySelector(`input[value="${answer}"]`).click();
  if (step) (pair ? pairs[pairs.indexOf(pair) + step] || save : pairs[0]).focus();
});

save.addEventListener("click", () => {
  const text = `version: 1\ncorrections:\n${answered().map(entry).join("")}`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  link.download = "answers.yml";
  link.click();
  unsaved = false;
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
count();
