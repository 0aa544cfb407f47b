// Fills the sections that the page has from its data.
const data = JSON.parse(document.getElementById("data").textContent);

const changes = document.getElementById("changes");
if (changes?.querySelector(".items")) new Listing(changes, changeLists(data.changes, data.base)).start();

const conflicts = document.getElementById("conflicts");
if (conflicts) {
  const lists = Object.entries(data.conflicts).map(([cause, cases]) => ({
    id: cause,
    group: "Field",
    label: capitalised(cause),
    items: () => cases,
    text: ({ about, outcome }) => `${about}\n${outcome}`,
    draw: (each) =>
      element(
        "div",
        { className: "conflict" },
        element("div", {}, link(each.link, each.about)),
        element("div", { className: "outcome" }, each.outcome),
      ),
  }));
  new Listing(conflicts, lists).start();
}

const review = document.getElementById("review");
if (review && data.build) serveReview(review, data);
else if (review) {
  const keeper = new BrowserKeeper(data.base, `the next ${data.changes ? "update" : "export"}`);
  new Review(review, data, new Answers(data.entries, keeper), drawBrowserBar);
}
