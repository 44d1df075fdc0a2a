// Renews a list in place, however slow the line is.
//
// Each link and form on the page leads to the list as it is shown, with one thing changed. While a reply is on its
// way, that list is out of date. So only the change is taken from a link, and applied to the list that was last asked
// for. Each request cancels the one before it, and so the last state wins. `data-sets` names the parameters that a
// control sets whole, even to the value that is shown; with "*" it sets all.
(() => {
  const results = () => document.getElementById("results");
  const searchBox = document.getElementById("q");
  const unreachable = document.getElementById("unreachable");

  const paramsOf = (url) => new URL(url, location).searchParams;
  const shown = () => paramsOf(results().dataset.url);
  const pairsOnlyIn = (one, other) => [...one].filter(([name, value]) => !other.getAll(name).includes(value));
  let wanted = shown();

  function apply(control, asked) {
    const sets = control.closest("[data-sets]")?.dataset.sets.split(" ") ?? [];
    let [added, removed] = [pairsOnlyIn(asked, shown()), pairsOnlyIn(shown(), asked)];
    const isRetick = control.matches(".facet li a") && control.toggleAttribute("data-changed") === false;
    if (isRetick) [added, removed] = [removed, added];

    wanted.delete("page");
    const kept = pairsOnlyIn(wanted, new URLSearchParams([...removed, ...added]));
    wanted = new URLSearchParams(sets.includes("*") ? asked : [...kept, ...added]);
    for (const name of sets) setAll(name, asked.getAll(name));

    const setsText = sets.includes("*") || [...added, ...removed].some(([name]) => name === "q");
    if (setsText && control !== searchBox.form) searchBox.value = asked.getAll("q").join(" ");
    else if (searchBox.value !== wanted.getAll("q").join(" ")) setAll("q", [searchBox.value]);
    if (pairsOnlyIn(wanted, asked).length || pairsOnlyIn(asked, wanted).length) wanted.delete("page");
  }

  function setAll(name, values) {
    const others = [...wanted].filter(([other]) => other !== name);
    wanted = new URLSearchParams([...others, ...values.filter(Boolean).map((value) => [name, value])]);
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    const filled = [...detail.formData].filter(([, value]) => value !== "");
    for (const [name, value] of [...detail.formData]) if (value === "") detail.formData.delete(name);
    if (detail.target.id !== "results") return;
    const control = detail.elt;
    // The search box is read on every request, so its form adds nothing.
    if (control === searchBox.form) apply(control, shown());
    else apply(control, control.matches("form") ? new URLSearchParams(filled) : paramsOf(detail.path));
    if (control.matches(".facet li a")) control.ariaCurrent = control.ariaCurrent ? null : "true";
    for (const [name] of filled) detail.formData.delete(name);
    detail.path = new URL(results().dataset.url, location).pathname + (String(wanted) && `?${wanted}`);
  });

  // hx-boost passes over SVG's links.
  document.addEventListener("click", (event) => {
    const bar = event.target.closest(".histogram a");
    if (!bar || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    htmx.ajax("GET", bar.getAttribute("href"), { source: bar });
  });

  // One search is one step back, however many keys it took.
  document.addEventListener("htmx:beforeHistoryUpdate", ({ detail }) => {
    const here = paramsOf(location);
    const changes = [...pairsOnlyIn(here, wanted), ...pairsOnlyIn(wanted, here)];
    const isRetyping = here.get("q") && changes.every(([name]) => name === "q" || name === "page");
    if (isRetyping && detail.requestConfig.elt === searchBox.form) detail.history.type = "replace";
  });

  // What a visitor has unfolded outlives a renewal, and so does what they are typing among the filters.
  let unfolded = [];
  let edited = [];
  let choicesBefore = 0;
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    // Found names wait for a renewal that is on its way, since they would replace the link that has asked for it.
    if (detail.target.matches(".htmx-request .choice-list")) detail.shouldSwap = false;
    unfolded = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
    const boxes = document.querySelectorAll("#facets .period input, #facets .find input:focus");
    edited = detail.target.id === "results" ? [...boxes].filter((box) => box.value !== box.defaultValue) : [];
    choicesBefore = detail.target.querySelectorAll("li").length;
  });

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const findBox = target.id === "results" && document.querySelector("#facets .find input:focus");
    if (findBox?.value) htmx.trigger(findBox.form, "submit");
  });

  document.addEventListener("htmx:afterSwap", ({ detail, target }) => {
    if (target.id !== detail.target.id) return;
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    for (const { id, value } of edited) Object.assign(document.getElementById(id) ?? {}, { value });
    if (target.id === "results") {
      unreachable.hidden = true;
      wanted = shown();
    }
    // The link that had the focus may be gone. After "More", the first new choice gets it.
    const next = target.id === "results" ? target : target.querySelectorAll("li a")[choicesBefore];
    if (document.activeElement === document.body) next?.focus({ preventScroll: true });
  });

  for (const failure of ["htmx:responseError", "htmx:sendError"]) {
    document.addEventListener(failure, ({ detail }) => {
      if (detail.target.id === "results") unreachable.hidden = false;
    });
  }
  const retry = () => unreachable.hidden || htmx.trigger(searchBox.form, "submit");
  unreachable.querySelector("button").addEventListener("click", retry);
  window.addEventListener("online", retry);

  // On a slow line, a visitor can type before htmx is there to notice.
  document.addEventListener("DOMContentLoaded", () => {
    if (searchBox.value !== searchBox.defaultValue) htmx.trigger(searchBox.form, "submit");
  });
})();
