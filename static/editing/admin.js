// The file input covers the drop zone, so the browser does the dropping. This only shows what is going on.
for (const zone of document.querySelectorAll(".dropzone")) {
  const input = zone.querySelector("input");
  const caption = zone.querySelector("[data-chosen-files]");
  const invitation = caption.textContent;
  input.addEventListener("change", () => {
    const names = Array.from(input.files, (file) => file.name);
    const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
    caption.textContent = names.slice(0, 5).join(", ") + more || invitation;
    zone.classList.toggle("filled", input.files.length > 0);
  });
  for (const type of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(type, () => zone.classList.toggle("over", type === "dragenter"));
  }
}

const { loginCheck } = document.currentScript.dataset;
const DOUBLE_CLICK_MS = 3000;

function csrfCookie() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
}

// Logging in on another tab renews the token, and would leave this page's forms with one that is refused.
let knownCookie = csrfCookie();
function renewTokens() {
  if (!csrfCookie() || csrfCookie() === knownCookie) return;
  knownCookie = csrfCookie();
  for (const input of document.querySelectorAll("[name=csrfmiddlewaretoken]")) input.value = knownCookie;
}

// The request blocks, since a form must be held back or let go before its submit event ends.
function isLoggedIn() {
  const request = new XMLHttpRequest();
  request.open("GET", loginCheck, false);
  try {
    request.send();
  } catch {
    return true; // The browser has its own words for a server that is down.
  }
  return new URL(request.responseURL).pathname === loginCheck;
}

function askToLogIn() {
  const notice = document.querySelector("[data-logged-out]");
  notice.hidden = false;
  notice.querySelector("a").focus();
}

let sentAt = -Infinity;
addEventListener("pageshow", () => (sentAt = -Infinity));
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (event.timeStamp - sentAt < DOUBLE_CLICK_MS) {
    event.preventDefault();
  } else if (loginCheck && event.target.id !== "logout-form" && !isLoggedIn()) {
    event.preventDefault();
    askToLogIn();
  } else {
    sentAt = event.timeStamp;
    renewTokens();
  }
});

// A preview's choices are saved as they are made, one after the other.
for (const form of document.querySelectorAll("[data-saves-choices]")) {
  const status = form.querySelector("[data-saved]");
  const save = async () => {
    renewTokens();
    const body = new URLSearchParams([...new FormData(form), ["save", ""]]);
    const reply = await fetch(location.href, { method: "POST", body });
    if (reply.redirected) askToLogIn();
    if (reply.redirected || !reply.ok) throw new Error(reply.statusText);
    const answer = await reply.json();
    form.elements.shown.value = answer.shown;
    status.textContent = answer.mistake || "Your choices are saved. Update the preview to see what they do.";
  };
  let saving = Promise.resolve();
  form.addEventListener("change", (event) => {
    if (event.target.type === "file") return saving.then(() => form.requestSubmit(form.elements.add));
    if (event.target.type === "search") return;
    event.target.closest(".guess")?.classList.remove("guess");
    saving = saving.then(save).catch(() => (status.textContent = "Your latest choice is not saved yet."));
  });
}

// The result of a merge follows the choices.
for (const table of document.querySelectorAll("[data-shows-result]")) {
  const show = async () => {
    renewTokens();
    const body = new URLSearchParams([...new FormData(table.closest("form")), ["show", ""]]);
    const reply = await fetch(location.href, { method: "POST", body });
    const result = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("result");
    document.getElementById("result").replaceChildren(...(result?.childNodes ?? []));
  };
  let showing = Promise.resolve();
  table.addEventListener("change", () => (showing = showing.then(show, show)));
}
