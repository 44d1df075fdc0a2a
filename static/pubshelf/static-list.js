// Search and facets for a site without a server, from Pagefind's index. The address holds the state, as it does with one.
const browser = document.querySelector(".browser");
const root = new URL(browser.dataset.root, location.href); // Of the pages in this language.
const site = new URL(browser.dataset.site, location.href);
const subject = [...new URLSearchParams(browser.dataset.subject)];
const words = document.getElementById("words").dataset;
const inFigures = (count) => count.toLocaleString(document.documentElement.lang);
const [searchBox, total, found, whole, panel] = ["q", "total", "found", "whole", "facets"].map((id) => document.getElementById(id));
const PAGE_SIZE = 20;
const SHORT_LIST = 6;
const LONG_LIST = 200;
const LEADING_TITLES = /^((prof|professor|dr)[. ]+)+/i;

const unfolded = new Map(); // For each facet that has been lengthened or searched: what was typed to find.
let loading;
let latest = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function load() {
  const [pagefind, facets, stopWords] = await Promise.all([
    import(new URL("pagefind/pagefind.js", site)),
    ...[new URL("facets.json", root), new URL("stop-words.json", site)].map(async (url) => (await fetch(url)).json()),
  ]);
  await pagefind.filters(); // Only the filters that are loaded get counted.
  return { pagefind, facets, stopWords };
}

const LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^a-z]/g, (sign) => LETTERS[sign] ?? sign);
const spellings = (name) => plain(`${name} ${name.normalize("NFD").replace(/\u0308/g, "e")}`);
const letters = (text) => plain(text).replace(/[^\p{L}\p{N}]/gu, "");

// Returns the words that a paper needs. Pagefind knows neither stop words nor the server's `author:` and its like.
function soughtIn(text, stopWords) {
  const typed = text.replace(/\b(author|title|venue|year):|['’]s\b/gi, "").split(/\s+/).filter(letters);
  const telling = typed.filter((word) => !stopWords.includes(letters(word)));
  return telling.length && !text.includes('"') ? telling : typed;
}

// Pagefind answers an unknown word with the papers that have any start of it, even if that is only someone's initial.
async function isKnown(pagefind, word) {
  const start = letters(word).slice(0, word.length > 5 ? 4 : 3);
  for (const result of (await pagefind.search(word)).results.slice(0, 5)) {
    const marked = (await result.data()).excerpt.match(/<mark>.*?(?=<\/mark>)/g) ?? [];
    if (marked.some((found) => letters(found.replace("<mark>", "")).includes(start))) return true;
  }
  return false;
}

const valuesOf = (state, name) => state.getAll(name).filter(Boolean);
const isJoint = (state) => state.get("author_match") === "all" || subject.some(([name]) => name === "author");

// Returns the state as Pagefind's filters. A facet is counted without its own filter, since a second value widens it.
function filtersOf(state, facets, ignoring) {
  const all = subject.map(([name, value]) => ({ [name]: value }));
  for (const { name, values } of facets) {
    const chosen = valuesOf(state, name);
    if (name === "author" && isJoint(state)) all.push(...chosen.map((author) => ({ author })));
    else if (chosen.length && name !== ignoring) all.push({ [name]: { any: chosen } });
    if (name === "year" && (state.get("from") || state.get("to"))) {
      const [from, to] = [parseInt(state.get("from")) || 0, parseInt(state.get("to")) || Infinity];
      all.push({ year: { any: ["none", ...Object.keys(values).filter((year) => from <= year && year <= to)] } });
    }
  }
  return all.length ? { all } : {};
}

function changed(state, name, value) {
  const next = new URLSearchParams(state);
  if (next.has(name, value)) next.delete(name, value);
  else next.append(name, value);
  return `?${next}`;
}

function choice(state, name, value, label, count, isMember) {
  const link = element("a", { id: `${name}-${value}`, href: changed(state, name, value) }, element("span", { className: isMember ? "member" : "" }, label));
  Object.assign(link.dataset, { name, value });
  if (count !== undefined) link.append(" ", element("span", { className: "count" }, inFigures(count)));
  if (state.has(name, value)) link.ariaCurrent = "true";
  return element("li", {}, link);
}

function facetSection(state, { name, label, values, members }, counts) {
  const own = subject.find(([other]) => other === name)?.[1];
  const order = name === "year" ? (a, b) => (+b || 0) - (+a || 0) : (a, b) => counts[b] - counts[a];
  const offered = Object.keys(values).filter((value) => value !== own && (counts[value] || state.has(name, value))).sort(order);
  const isIdle = offered.length < 2 && !state.has(name) && (name === "status" || name === "year" || name === "type");
  if (!offered.length || isIdle || (own && name !== "author")) return "";
  const list = element("ul");
  const draw = () => {
    const typed = plain(unfolded.get(name) ?? "").replace(LEADING_TITLES, "").split(/[\s,.]+/);
    const fitting = offered.filter((value) => typed.every((word) => spellings(values[value]).includes(word)));
    const shown = fitting.filter((value, index) => index < (unfolded.has(name) ? LONG_LIST : SHORT_LIST) || state.has(name, value));
    list.replaceChildren(...shown.map((value) => choice(state, name, value, values[value], counts[value] ?? 0, members.includes(value))));
  };
  draw();
  const section = element("section", { id: `facet-${name}`, className: "facet" }, element("h2", { className: "label" }, label));
  section.append(element("div", { className: "choice-list" }, list));
  if (name === "author" && valuesOf(state, name).length > 1 && !own) section.append(element("ul", {}, choice(state, "author_match", "all", words.joint)));
  if (offered.length > SHORT_LIST) {
    const box = element("input", { id: `find-${name}`, type: "search", placeholder: words.find, ariaLabel: `${words.find} ${label}`, value: unfolded.get(name) ?? "" });
    const more = element("button", { type: "button", className: "more", hidden: unfolded.has(name) }, words.more);
    box.oninput = more.onclick = () => {
      unfolded.set(name, box.value);
      more.hidden = true;
      draw();
    };
    list.parentElement.before(element("div", { className: "find" }, box)); // Tab leads from the box to its matches.
    section.append(more);
  }
  return section;
}

function chips(state, facets) {
  const labels = [{ name: "q", label: words.search }, { name: "from", label: words.from }, { name: "to", label: words.to }, ...facets];
  const items = labels.flatMap(({ name, label, values, isSwitch }) => valuesOf(state, name).map((value) => {
    const text = isSwitch ? "" : ` ${values?.[value] ?? value}`;
    const link = element("a", { className: "chip", href: changed(state, name, value) }, element("span", { className: "quiet" }, label), `${text} ×`);
    Object.assign(link.dataset, { name, value });
    link.ariaLabel = `${words.remove} ${label}${text}`;
    return element("li", {}, link);
  }));
  return items.length ? element("ul", { className: "chips" }, ...items) : null;
}

async function entryOf(result) {
  const slug = (await result.data()).url.split("/").pop().replace(/\.html$/, "");
  const reply = await fetch(new URL(`papers/${slug}/item.html`, root));
  const entry = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector(".entry");
  for (const name of ["href", "src"]) {
    for (const each of entry.querySelectorAll(`[${name}]`)) each.setAttribute(name, new URL(each.getAttribute(name), reply.url));
  }
  return entry;
}

async function resultList(results) {
  if (!results.length) return [element("div", { className: "empty" }, element("h2", {}, words.none))];
  const list = element("ul", { className: "entries" });
  const more = element("button", { type: "button", className: "button" }, words.more);
  const extend = async () => {
    more.disabled = true;
    const entries = await Promise.all(results.slice(list.children.length, list.children.length + PAGE_SIZE).map(entryOf));
    list.append(...entries);
    Object.assign(more, { disabled: false, hidden: list.children.length === results.length });
    return entries[0];
  };
  more.onclick = async () => (await extend()).querySelector("a").focus();
  await extend();
  return [element("section", { className: "group" }, list), element("p", { className: "pager" }, more)];
}

async function show() {
  const turn = (latest += 1);
  const state = new URLSearchParams(location.search);
  if (document.activeElement !== searchBox) searchBox.value = state.get("q") ?? "";
  try {
    const { pagefind, facets, stopWords } = await (loading ??= load());
    const sought = soughtIn(state.get("q") ?? "", stopWords);
    const text = sought.join(" ") || null;
    const known = await Promise.all(sought.map((word) => letters(word).length < 3 || isKnown(pagefind, word)));
    const options = (ignoring) => ({ filters: filtersOf(state, facets, ignoring), ...(text ? {} : { sort: { rank: "asc" } }) });
    const search = (ignoring) => (known.includes(false) ? { results: [], filters: {} } : pagefind.search(text, options(ignoring)));
    const answer = await search();
    const lists = facets.filter((facet) => !facet.isSwitch);
    const counts = await Promise.all(lists.map(async ({ name }) => (state.has(name) ? await search(name) : answer).filters[name] ?? {}));
    const active = chips(state, facets);
    const entries = active ? await resultList(answer.results) : [];
    if (turn !== latest) return;

    const focused = document.activeElement;
    const switches = facets.filter(({ name, isSwitch }) => isSwitch && (state.has(name) || answer.filters[name]?.true));
    panel.replaceChildren(...lists.map((facet, index) => facetSection(state, facet, counts[index])));
    if (switches.length) {
      const list = element("ul", {}, ...switches.map(({ name, label }) => choice(state, name, "true", label)));
      panel.append(element("section", { className: "facet" }, element("h2", { className: "label" }, words.only), list));
    }
    found.replaceChildren(active ?? "", ...entries);
    [found.hidden, whole.hidden, document.getElementById("open-filters").hidden] = [!active, Boolean(active), !panel.textContent];
    total.textContent = answer.results.length === 1 ? words.one : words.many.replace("#", inFigures(answer.results.length));
    if (!focused.isConnected) (document.getElementById(focused.id) ?? document.getElementById("results")).focus({ preventScroll: true });
  } catch {
    loading = undefined;
    if (location.search) total.textContent = words.failed;
  }
}

function go(query, isRetyping) {
  history[isRetyping ? "replaceState" : "pushState"](null, "", query === "?" ? location.pathname : query);
  show();
}

// A link is worked out again from the address, so that two quick ticks both count.
browser.addEventListener("click", (event) => {
  const link = event.target.closest("#facets a, #found .chip");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(changed(new URLSearchParams(location.search), link.dataset.name, link.dataset.value));
  if (link.dataset.name === "q") searchBox.value = "";
});

for (const type of ["input", "submit"]) {
  searchBox.form.addEventListener(type, (event) => {
    event.preventDefault();
    const state = new URLSearchParams(location.search);
    const wasSearching = state.has("q");
    if (searchBox.value.trim()) state.set("q", searchBox.value);
    else state.delete("q");
    go(`?${state}`, wasSearching);
  });
}
function showAddress() {
  searchBox.value = new URLSearchParams(location.search).get("q") ?? "";
  show();
}
addEventListener("popstate", showAddress);
// On a slow line, a visitor can type before this script is there.
if (searchBox.value) searchBox.form.requestSubmit();
else showAddress();
