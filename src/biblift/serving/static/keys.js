// Conveniences only: every page works without this file.

document.addEventListener("keydown", (event) => {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "/" && !command && !event.target.matches("input, textarea")) {
    event.preventDefault();
    const search = document.querySelector("input[type=search]");
    search.focus();
    search.select();
  } else if (event.key === "Enter" && command && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
});

const form = document.querySelector("#editor");
if (form) {
  const editor = form.elements.query;
  const lines = form.querySelector(".lines");

  // A query goes in the address, where it can be bookmarked, unless it is too long for one.
  form.addEventListener("submit", (event) => {
    const address = new URLSearchParams(new FormData(form, event.submitter)).toString();
    form.method = address.length < form.dataset.longestAddress ? "get" : "post";
  });

  form.addEventListener("input", () => {
    lines.textContent = editor.value.split("\n").map((_, index) => index + 1).join("\n");
    lines.scrollTop = editor.scrollTop;
    // The answer to a changed query starts at its first page.
    for (const button of form.querySelectorAll("[name=page]")) button.value = 1;
  });
  editor.addEventListener("scroll", () => (lines.scrollTop = editor.scrollTop));

  const fault = form.querySelector(".error")?.textContent.match(/^query:(\d+):/);
  if (fault) {
    const height = parseFloat(getComputedStyle(editor).lineHeight);
    editor.scrollTop = fault[1] * height - editor.clientHeight / 2;
  }
}
