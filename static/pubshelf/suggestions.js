// Makes the search box a combobox. The focus stays in the box, and the arrow keys move through the options.
(() => {
  const list = document.getElementById("suggestions");
  const box = document.getElementById("q");
  const PAUSE_MS = 150;
  let timer, request;

  Object.assign(box, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  box.setAttribute("aria-controls", list.id);

  const options = () => [...list.querySelectorAll("[role=option]")];
  const active = () => list.querySelector("[aria-selected=true]");

  function activate(option) {
    for (const other of options()) other.ariaSelected = other === option;
    if (option) box.setAttribute("aria-activedescendant", option.id);
    else box.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  function show(isOpen) {
    list.hidden = !isOpen;
    box.ariaExpanded = isOpen;
    activate(null);
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show(false);
  }

  async function load() {
    cancel();
    request = new AbortController();
    try {
      const response = await fetch(`${list.dataset.url}?${new URLSearchParams({ q: box.value })}`, { signal: request.signal });
      list.innerHTML = response.ok ? await response.text() : "";
      show(options().length > 0);
    } catch (error) {
      if (error.name !== "AbortError") show(false); // The list itself tells that the site does not answer.
    }
  }

  box.addEventListener("input", () => {
    cancel();
    activate(null);
    timer = setTimeout(load, PAUSE_MS);
  });

  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) load();
    else if (step) {
      const stops = [null, ...options()]; // Past either end lies the box itself.
      activate(stops.at((stops.indexOf(active()) + step) % stops.length));
    } else if (event.key === "Enter" && active()) active().click();
    else if (event.key === "Escape" && !list.hidden) close(); // The browser would empty the box too.
    else return;
    event.preventDefault();
  });

  box.addEventListener("blur", close);
  box.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // A blur would hide the option before its click.
})();
