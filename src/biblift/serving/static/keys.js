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

// A query goes in the address, where it can be bookmarked, unless it is too long for one.
for (const form of document.querySelectorAll("form[data-query]")) {
  form.addEventListener("submit", () => {
    const fits = encodeURIComponent(form.elements.query.value).length < 6000;
    form.method = fits ? "get" : "post";
  });
}
