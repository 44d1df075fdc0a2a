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
    window.htmx?.process(content);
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

  // A browser would add the page's colours and fonts, so that a dark page pastes as grey on black.
  document.addEventListener("copy", (event) => {
    const selection = getSelection();
    if (selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const around = range.commonAncestorContainer;
    const source = (around instanceof Element ? around : around.parentElement).closest(".copyable > *");
    if (!source) return;
    const copied = document.createElement(source.matches("pre") ? "pre" : "span");
    copied.append(range.cloneContents());
    for (const math of copied.querySelectorAll("math")) math.replaceWith(onOneLine(math));
    for (const span of copied.querySelectorAll(".small-caps")) span.style.fontVariant = "small-caps";
    const paragraphs = [...copied.querySelectorAll("p")].map((paragraph) => paragraph.textContent);
    event.clipboardData.setData("text/html", copied.outerHTML);
    event.clipboardData.setData("text/plain", paragraphs.join("\n\n") || copied.textContent);
    event.preventDefault();
  });

  function copy(button) {
    getSelection().selectAllChildren(button.previousElementSibling);
    const isCopied = document.execCommand("copy"); // Unlike navigator.clipboard, this works on plain http too.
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
    const control = target.closest("[data-panel], [data-dialog], [data-copy]");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if ("copy" in control.dataset) copy(control);
    else if ("panel" in control.dataset) togglePanel(control);
    else openDialog(control);
  });

  // A list changes its address without loading the header again, and the other language is to show the same list.
  for (const link of document.querySelectorAll(".languages a")) {
    for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, () => (link.search = location.search));
  }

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
})();
