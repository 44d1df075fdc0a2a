"use strict";

// The review page as a queue: answers are sent in the background, and the cards are then brought up to date.
const review = document.querySelector("[data-review]");
const bar = review.querySelector(".outcome-bar");
const REFRESH_AFTER_MS = 250;

let sending = Promise.resolve();
let unsent = 0;
let refreshing = new AbortController();
let timer;

const openCards = () => [...review.querySelectorAll(".finding:not([hidden])")];

function focusCard(card) {
  if (!card) return review.querySelector("#queue .button.default")?.focus();
  const box = card.querySelector("[name=value]");
  (box ?? card).focus({ preventScroll: true });
  box?.select();
  card.scrollIntoView({ block: "nearest" });
}

function tell(text) {
  bar.hidden = false;
  bar.querySelector("[role=status]").textContent = text;
}

// A refusal or a fault leaves this as it is, so that the last answer can still be undone.
function offerToUndo(change) {
  for (const control of bar.querySelectorAll("a, button")) control.hidden = !change;
  if (!change) return;
  bar.querySelector("a").href = change.url;
  if (bar.elements.undo) bar.elements.undo.value = change.id;
}

// Shows the queue as the server has it now. A card that is still the same stays, with what is being typed on it.
async function refresh(url = location.href, isAlone = false) {
  refreshing.abort();
  refreshing = new AbortController();
  const address = new URL(url);
  if (isAlone) address.searchParams.set("alone", "");
  let page;
  try {
    const reply = await fetch(address, { signal: refreshing.signal });
    if (reply.redirected) return askToLogIn();
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch (error) {
    if (error.name !== "AbortError") tell("The server does not answer, so this list may be out of date.");
    return;
  }
  const queue = page.getElementById("queue");
  if (!queue) return tell("The server could not renew this list. Reload the page.");
  const focused = document.activeElement;
  const place = openCards().indexOf(focused.closest(".finding"));
  const hadFocus = focused === document.body || focused.closest("#queue");
  const scrolled = scrollY;
  for (const card of queue.querySelectorAll(".finding")) {
    const kept = document.getElementById(card.id);
    if (!kept) continue;
    kept.hidden = false;
    kept.querySelector("[name=as_of]").value = card.querySelector("[name=as_of]").value;
    for (const input of kept.querySelectorAll(":scope > input")) input.remove();
    kept.prepend(...card.querySelectorAll(":scope > input"));
    card.replaceWith(kept);
  }
  document.getElementById("queue").replaceWith(queue);
  for (const part of page.querySelectorAll(isAlone ? ".tabs [id]" : "[data-review] .tabs")) {
    (part.id ? document.getElementById(part.id) : review.querySelector(".tabs")).replaceWith(part);
  }
  countTogether();
  scrollTo(0, scrolled);
  if (focused.isConnected && focused !== document.body) focused.focus({ preventScroll: true });
  else if (hadFocus) focusCard(openCards()[Math.max(place, 0)] ?? openCards().at(-1));
}

// A button for several cards acts on those that are shown, and on which nothing has been typed.
function countTogether() {
  for (const form of review.querySelectorAll("#sure, #rest")) {
    const inputs = [...review.querySelectorAll(`[form=${form.id}]`)];
    for (const input of inputs) input.disabled = Boolean(input.closest(".finding:is([hidden], [data-typed])"));
    const count = inputs.filter((input) => !input.disabled).length;
    const button = form.querySelector("button");
    button.textContent = button.textContent.replace(/\d+/, count);
    form.hidden = count < 2;
  }
}

async function send(body, cards) {
  renewTokens();
  body.set("csrfmiddlewaretoken", bar.elements.csrfmiddlewaretoken.value);
  let answer = { refusal: "The server did not answer, so that may not have been done." };
  try {
    const reply = await fetch(location.href, { method: "POST", body, headers: { Accept: "application/json" } });
    const isLoggedOut = reply.redirected || reply.status === 403;
    if (isLoggedOut) askToLogIn();
    answer = isLoggedOut ? { refusal: "That was not done." } : await reply.json();
  } catch {
    // The refusal above says so.
  }
  if (!answer.refusal) {
    offerToUndo(body.has("undo") ? null : answer);
    return tell(`${answer.summary}.`);
  }
  tell(answer.refusal);
  for (const card of cards) card.hidden = false;
  if (cards.length === 1 && !answer.is_stale) {
    Object.assign(cards[0].querySelector(".errornote"), { textContent: answer.refusal, hidden: false });
    focusCard(cards[0]);
  }
}

review.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const answered = [...form.elements].filter((input) => input.name === "answered" && !input.disabled);
  const cards = [form, ...answered].map((each) => each.closest(".finding")).filter(Boolean);
  if (cards.some((card) => card.hidden) || event.submitter?.hidden) return;
  const place = openCards().indexOf(cards[0]);
  // The cards go at once, so that a quick editor need not wait. A refusal brings them back.
  for (const card of cards) card.hidden = card.querySelector(".errornote").hidden = true;
  if (cards.length) focusCard(openCards()[place] ?? openCards().at(-1));
  else if (event.submitter) event.submitter.hidden = true;
  countTogether();
  refreshing.abort();
  clearTimeout(timer);
  unsent += 1;
  review.setAttribute("aria-busy", "true");
  sending = sending.then(async () => {
    await send(body, cards);
    if ((unsent -= 1) > 0) return;
    timer = setTimeout(async () => {
      await refresh(location.href, new URL(location).searchParams.has("kind") && openCards().length > 0);
      if (!unsent) review.removeAttribute("aria-busy");
    }, REFRESH_AFTER_MS);
  });
});

// A double click would answer the card that has moved under the pointer.
review.addEventListener("click", async (event) => {
  if (event.detail > 1 && event.target.closest("button")) return event.preventDefault();
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  review.setAttribute("aria-busy", "true");
  await sending;
  clearTimeout(timer);
  history.pushState(null, "", link.href);
  await refresh();
  scrollTo(0, 0);
  focusCard(openCards()[0]);
  review.removeAttribute("aria-busy");
});
addEventListener("popstate", () => refresh());
addEventListener("beforeunload", (event) => unsent && event.preventDefault());

review.addEventListener("input", (event) => {
  event.target.closest(".finding").dataset.typed = "";
  countTogether();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const card = event.target.closest(".finding");
  // A year has no letters, so the keys also work in its box.
  const isTyping = event.target.matches("input:not([name=value])") && event.key.length === 1;
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  const press = (selector, within = card) => !event.repeat && within?.querySelector(`${selector}:not([hidden])`)?.click();
  if (isTyping) return;
  if (step) focusCard(openCards()[Math.max(openCards().indexOf(card) + step, 0)] ?? card);
  else if (event.key === "Escape" && card) card.focus();
  else if (event.key === "Enter" && card && event.target.matches(".finding, input")) press("[name=fix]");
  else if (event.key === "n" && card) press("[name=dismiss]");
  else if (event.key === "u") sending.then(() => bar.hidden || press("[name=undo]", bar));
  else return;
  event.preventDefault();
});
