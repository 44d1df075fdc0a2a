// Makes the pages quicker. Without it every link and form still works, by loading a page.
(() => {
  const dialog = document.getElementById("dialog");
  const announcer = document.getElementById("announcer");
  const searchBox = document.getElementById("q");

  // The part of the page behind a link. Where that cannot be had, the browser goes there and shows why.
  async function partBehind(link, selector) {
    link.ariaBusy = true;
    try {
      const response = await fetch(link.href, { headers: { "HX-Request": "true" } });
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      // A built site's links are relative to their own page.
      for (const each of page.querySelectorAll("a[href]")) each.href = new URL(each.getAttribute("href"), response.url);
      return page.querySelector(selector) ?? page.body;
    } catch {
      location.assign(link.href);
      return null;
    } finally {
      link.ariaBusy = null;
    }
  }

  async function togglePanel(link) {
    const entry = link.closest(".entry");
    const wasOpen = link.ariaExpanded === "true";
    entry.querySelector(".panel")?.remove();
    for (const other of entry.querySelectorAll("[data-panel]")) other.ariaExpanded = other === link && !wasOpen;
    const part = wasOpen ? null : await partBehind(link, `[data-part="${link.dataset.panel}"]`);
    if (!part || link.ariaExpanded !== "true" || entry.querySelector(".panel")) return;
    const panel = Object.assign(document.createElement("div"), { className: "panel" });
    part.removeAttribute("id");
    panel.append(part);
    entry.append(panel);
  }

  async function openDialog(link) {
    const part = await partBehind(link, ".sheet");
    if (!part) return;
    closeMenus();
    const content = document.getElementById("dialog-content");
    content.replaceChildren(...(part.matches("body") ? part.childNodes : [part]));
    if (!content.querySelector("h1")) content.prepend(Object.assign(document.createElement("h1"), { textContent: link.textContent }));
    htmx.process(content);
    dialog.ariaLabel = content.querySelector("h1").textContent;
    dialog.showModal();
  }

  // A browser would copy each symbol of a formula on a line of its own, and drop the roots.
  function onOneLine(math) {
    if (!math.children.length) return math.textContent;
    const parts = [...math.children].map(onOneLine);
    const [first, second, third] = parts.map((part) => ([...part].length > 1 ? `(${part})` : part));
    const forms = {
      msub: `${parts[0]}_${second}`,
      msup: `${parts[0]}^${second}`,
      msubsup: `${parts[0]}_${second}^${third}`,
      mfrac: `${first}/${second}`,
      msqrt: `√${first}`,
      mroot: `${first}^(1/${second})`,
    };
    return forms[math.localName] ?? parts.join("");
  }

  function copy(button) {
    const source = button.previousElementSibling;
    const formulas = [...source.querySelectorAll("math")].map((math) => [math, new Text(onOneLine(math))]);
    for (const [math, text] of formulas) math.replaceWith(text);
    getSelection().selectAllChildren(source);
    // Unlike navigator.clipboard, this works on plain http too, and keeps a citation's italics.
    const isCopied = document.execCommand("copy");
    for (const [math, text] of formulas) text.replaceWith(math);
    if (!isCopied) return; // The text stays selected, for the visitor to copy.
    getSelection().removeAllRanges();
    button.dataset.label ??= button.textContent;
    button.textContent = announcer.textContent = announcer.dataset.copied;
    setTimeout(() => {
      button.textContent = button.dataset.label;
      announcer.textContent = "";
    }, 1600);
  }

  function closeMenus(except) {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (menu === except) continue;
      if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
      menu.open = false;
    }
  }

  document.addEventListener("click", (event) => {
    const { target } = event;
    closeMenus(target.closest(".menu"));
    if (target === dialog && !isOver(dialog, event)) dialog.close();
    const control = target.closest("[data-panel], [data-dialog], [data-copy], .histogram a");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if ("copy" in control.dataset) copy(control);
    else if ("panel" in control.dataset) togglePanel(control);
    else if ("dialog" in control.dataset) openDialog(control);
    else htmx.ajax("GET", control.getAttribute("href"), { source: control }); // hx-boost passes over SVG's links.
  });

  function isOver(element, { clientX, clientY }) {
    const box = element.getBoundingClientRect();
    return box.left <= clientX && clientX <= box.right && box.top <= clientY && clientY <= box.bottom;
  }

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") closeMenus();
    if (event.key === "/" && searchBox && !dialog.open && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      searchBox.select();
      searchBox.focus();
    }
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    for (const [name, value] of [...detail.formData]) if (value === "") detail.formData.delete(name);
  });

  // One search is one step back, however many keys it took.
  document.addEventListener("htmx:beforeHistoryUpdate", ({ detail }) => {
    const isRetyping = detail.requestConfig.elt.contains(searchBox) && new URLSearchParams(location.search).get("q");
    if (isRetyping) detail.history.type = "replace";
  });

  let unfolded = [];
  document.addEventListener("htmx:beforeSwap", () => {
    unfolded = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
  });

  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    if (detail.target.id !== "results") return;
    if (searchBox && !detail.requestConfig.elt.contains(searchBox)) {
      searchBox.value = new URLSearchParams(location.search).getAll("q").join(" ");
    }
    // The link that had the focus may be gone.
    if (document.activeElement === document.body) document.getElementById("results").focus({ preventScroll: true });
  });

  for (const failure of ["htmx:responseError", "htmx:sendError"]) {
    document.addEventListener(failure, ({ detail }) => {
      if (detail.target.id === "results") location.assign(detail.pathInfo.finalRequestPath);
    });
  }
})();
