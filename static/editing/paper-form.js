"use strict";

// Show only the fields that suit the type, and any that hold something.
function showFieldsOfType(select) {
  const byType = JSON.parse(select.dataset.fieldsByType);
  const optional = new Set(Object.values(byType).flatMap((names) => names.split(" ")));
  const update = () => {
    const suited = (byType[select.value] ?? "").split(" ");
    for (const name of optional) {
      const row = document.querySelector(`.form-row.field-${name}`);
      row.hidden = !suited.includes(name) && !select.form.elements[name].value && !row.querySelector(".errorlist");
    }
  };
  select.addEventListener("change", update);
  addEventListener("pageshow", () => setTimeout(update));
  update();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// "Ann Lee, Bo Wu and Cy Day" stays one row for the server to read, since its first part would pass for one name.
function splitAtAnd(line) {
  const parts = line.split(/\s+and\s+(?![^{]*\})/);
  return parts[0].includes(",") && !parts.at(-1).includes(",") ? [line] : parts;
}

// A list of names over a textarea with a name to a line, which stays the form's value.
class BylineEditor {
  static MOST_ROWS = 150; // A collaboration's thousands of names are easier to handle as text.

  constructor(textarea) {
    this.textarea = textarea;
    this.noun = textarea.name.slice(0, -1);
    this.list = element("ol");
    this.suggestions = element("datalist", { id: `${textarea.id}-suggestions` });
    this.slugs = new Map();
    this.entry = element("input", { placeholder: "Add a name, or paste a list", ariaLabel: `Add an ${this.noun}` });
    this.entry.setAttribute("list", this.suggestions.id);
    this.entry.autocomplete = "off";
    this.status = element("span", { className: "visually-hidden", role: "status" });
    const asText = element("button", { type: "button", className: "link" }, "Edit as text");
    this.root = element("div", { className: "byline" }, this.list, this.entry, asText, this.suggestions, this.status);

    asText.addEventListener("click", () => this.showText());
    this.entry.addEventListener("input", (event) => this.typed(event));
    this.entry.addEventListener("keydown", (event) => {
      if (event.key === "Enter") {
        event.preventDefault();
        this.takeEntry();
      }
    });
    this.entry.addEventListener("paste", (event) => {
      event.preventDefault();
      this.add(event.clipboardData.getData("text").split(/\n|;/).flatMap(splitAtAnd));
    });
    textarea.form.addEventListener("submit", () => this.takeEntry());
    this.list.addEventListener("dragover", (event) => this.dragOver(event));

    // After Back, the browser fills the textarea again only when the page is shown.
    addEventListener("pageshow", () => setTimeout(() => this.showRows()));
    this.showRows();
    textarea.hidden = true;
    textarea.after(this.root);
  }

  showRows() {
    const lines = this.textarea.value.split("\n").map((line) => line.trim()).filter(Boolean);
    if (lines.join("\n") !== this.text()) this.list.replaceChildren(...lines.map((line) => this.row(line)));
  }

  showText() {
    this.takeEntry();
    this.root.remove();
    this.textarea.hidden = false;
    this.textarea.focus();
  }

  async typed(event) {
    const words = this.entry.value;
    const isPicked = !event.inputType || event.inputType === "insertReplacementText";
    if (isPicked && this.slugs.has(words)) return this.takeEntry();
    if (words.length < 2) return;
    const reply = await fetch(`${this.textarea.dataset.byline}?${new URLSearchParams({ q: words })}`);
    if (!reply.ok || this.entry.value !== words) return;
    const { names } = await reply.json();
    this.slugs.clear();
    this.suggestions.replaceChildren(...names.map(({ name, slug, papers }) => {
      const value = this.slugs.has(name) ? `${name} [${slug}]` : name; // Namesakes need telling apart.
      this.slugs.set(value, value === name ? slug : "");
      return element("option", { value, label: `${papers} listed` });
    }));
  }

  takeEntry() {
    const slug = this.slugs.get(this.entry.value);
    if (this.entry.value) this.add([slug ? `${this.entry.value} [${slug}]` : this.entry.value]);
    this.entry.value = "";
  }

  add(lines) {
    this.list.append(...lines.map((line) => line.trim()).filter(Boolean).map((line) => this.row(line)));
    this.store();
  }

  row(line) {
    const [, name, chosen = ""] = line.match(/^(.*?)( \[[a-z0-9-]+\])?$/);
    const input = element("input", { value: name, autocomplete: "off", ariaLabel: `Name of the ${this.noun}` });
    const handle = element("span", { className: "handle", draggable: true, title: "Drag to reorder" }, "⠿");
    const row = element("li", { chosen }, handle, input);
    const actions = [
      ["↑", "Move up", () => row.previousElementSibling?.before(row)],
      ["↓", "Move down", () => row.nextElementSibling?.after(row)],
      ["×", "Remove", () => row.remove()],
    ];
    for (const [sign, label, act] of actions) {
      const button = element("button", { type: "button", ariaLabel: `${label}: ${name}`, title: label }, sign);
      button.addEventListener("click", () => {
        act();
        (row.isConnected ? button : this.entry).focus();
        const place = [...this.list.children].indexOf(row) + 1;
        this.status.textContent = place ? `${input.value} is number ${place}` : `${input.value} is removed`;
        this.store();
      });
      row.append(button);
    }
    input.addEventListener("input", () => {
      row.chosen = "";
      this.store();
    });
    handle.addEventListener("dragstart", (event) => {
      event.dataTransfer.setDragImage(row, 0, 0);
      event.dataTransfer.setData("application/x-name", name);
      this.dragged = row;
    });
    handle.addEventListener("dragend", () => (this.dragged = null));
    return row;
  }

  dragOver(event) {
    const over = event.target.closest("li");
    if (!this.dragged || !over) return;
    event.preventDefault();
    if (over === this.dragged) return;
    const isBelow = this.dragged.compareDocumentPosition(over) & Node.DOCUMENT_POSITION_FOLLOWING;
    over[isBelow ? "after" : "before"](this.dragged);
    this.store();
  }

  store() {
    this.textarea.value = this.text();
  }

  text() {
    return Array.from(this.list.children, (row) => row.querySelector("input").value + row.chosen).join("\n");
  }
}

for (const textarea of document.querySelectorAll("[data-byline]")) {
  if (textarea.value.split("\n").length <= BylineEditor.MOST_ROWS) new BylineEditor(textarea);
}
document.querySelectorAll("[data-fields-by-type]").forEach(showFieldsOfType);

// A new PDF's name, label and embargo are asked for only once it has been chosen.
document.addEventListener("change", ({ target }) => target.type === "file" && target.closest("tr")?.classList.add("has-file"));

// The rows of links and files have no table head, so each cell names its column.
for (const table of document.querySelectorAll(".tabular table")) {
  const heads = Array.from(table.tHead.rows[0].cells, (cell) => cell.textContent.trim());
  for (const row of table.querySelectorAll(".form-row")) {
    for (const cell of row.querySelectorAll("td:has(input, select)")) {
      cell.dataset.label = heads[cell.cellIndex];
      cell.querySelector("input, select").ariaLabel = heads[cell.cellIndex];
    }
  }
}
