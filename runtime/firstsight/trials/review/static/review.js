// Keeps a page up to date, and sends its forms. The server renders and escapes everything.

import * as drafts from "./drafts.js";

const POLL_MS = 500;
const AWAY = location.protocol === "https:"
  ? "This page is out of date, because the companion cannot be reached. Check the network, and that firstsight trial " +
    "review is running. If both are well, reload this page. What you have typed is kept."
  : "This page is out of date, because firstsight trial review has stopped or was started again. " +
    "Run it, and open the new address that it prints. What you have typed is kept.";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = byId("main");
const follow = /** @type {HTMLInputElement | null} */ (document.getElementById("follow"));
const freshIn = (/** @type {HTMLElement} */ page) => /** @type {HTMLElement[]} */ ([...page.querySelectorAll("[data-fresh]")]);
const versionOf = (/** @type {HTMLElement} */ part) => part.dataset.fresh || part.innerHTML;
const address = () => (follow?.checked === false ? main.dataset.pinned : main.dataset.address) ?? "";

/** @type {Map<string, string>} */
let shown = new Map();
let listed = "";
let reachable = true;
let sending = false; // or leaving
let sent = 0; // so that a page which was fetched before a form was sent is not taken for a later one

/** A screen reader speaks each change, so the same words are not set twice. @param {Node | null} line @param {string | null} text */
function say(line, text) {
  if (line && line.textContent !== text) line.textContent = text;
}

/** @param {string} text Nothing, to take it away */
function complain(text) {
  byId("away").hidden = !text;
  say(byId("away"), text);
}

/** @param {string} url @param {RequestInit} [options] Null if no page of ours came */
async function load(url, options) {
  const response = await fetch(url, options).catch(() => null);
  const html = (await response?.text().catch(() => null)) ?? "";
  const latest = new DOMParser().parseFromString(html, "text/html").getElementById("main");
  return response && latest && { response, latest, problem: latest.querySelector("#problem")?.textContent };
}

/** In place of this page, so that Back brings no form that is over. @param {string} url */
function go(url) {
  sending = true;
  location.replace(url);
}

function begin() {
  shown = new Map(freshIn(main).map((part) => [part.id, versionOf(part)]));
  listed = "";
  drafts.restore(main);
  listUnsaved(main);
  // Scrolling to a field would push the picture out of view at high zoom. A message must be seen, though.
  const first = main.querySelector("[data-focus]");
  if (first instanceof HTMLElement) first.focus({ preventScroll: first.getAttribute("role") !== "alert" });
}

/** @param {HTMLElement} latest */
function listUnsaved({ dataset: { owners, drafts: prefix } }) {
  if (owners !== undefined) drafts.prune(owners.split(" "));
  const list = byId("unsaved"), found = prefix ? drafts.elsewhere(prefix) : [];
  if (listed === (listed = JSON.stringify(found))) return;
  list.hidden = !found.length;
  list.replaceChildren(...found.map(({ key, page, title, fields }) => {
    const item = Object.assign(document.createElement("li"), { className: "row" });
    const typed = fields.map(({ name, value }) => `${name.replaceAll("_", " ")}: ${value || "none"}`).join("; ");
    item.append(
      Object.assign(document.createElement("a"), { href: `${main.dataset.root}${page}`, textContent: `Not saved: ${title}` }),
      Object.assign(document.createElement("small"), { textContent: typed }),
      Object.assign(document.createElement("button"), {
        className: "quiet", textContent: "Discard", ariaLabel: `Discard: ${title}`,
        onclick: () => (drafts.drop(key), listUnsaved(main), main.focus()),
      }),
    );
    return item;
  }));
}

/** @param {HTMLElement} part */
function isInUse(part) {
  const player = part.querySelector("audio");
  return drafts.hasUnsaved(part) || Boolean(player && !player.ended && (!player.paused || player.currentTime > 0));
}

/** @param {HTMLElement} latest */
function update(latest) {
  for (const line of ["#status", "h1"]) say(main.querySelector(line), latest.querySelector(line)?.textContent ?? "");
  if (latest.dataset.pinned) main.dataset.pinned = latest.dataset.pinned;
  for (const part of freshIn(latest)) {
    const old = document.getElementById(part.id);
    if (!old || shown.get(part.id) === versionOf(part) || isInUse(old)) continue;
    shown.set(part.id, versionOf(part));
    const focusedId = old.contains(document.activeElement) ? document.activeElement?.id : undefined;
    old.replaceChildren(...part.cloneNode(true).childNodes);
    drafts.restore(old);
    if (focusedId !== undefined) (document.getElementById(focusedId) ?? follow ?? main).focus({ preventScroll: true });
  }
}

async function refresh() {
  const [url, before] = [address(), sent], loaded = await load(url);
  if (sending || before !== sent || url !== address()) return;
  const failed = loaded && loaded.response.status >= 500 && main.dataset.view !== "problem";
  if (!loaded || failed) {
    reachable = false;
    return complain(loaded?.problem ?? AWAY);
  }
  if (!reachable) complain("");
  reachable = true;
  const { response, latest } = loaded, moved = response.redirected || latest.dataset.view !== main.dataset.view;
  const ends = ["problem", "over"].includes(latest.dataset.view ?? "") || "yields" in main.dataset;
  drafts.follow(latest);
  listUnsaved(latest);
  if (moved && (ends || !drafts.hasUnsaved(main))) return go(response.url);
  byId("moved").hidden = !moved;
  if (!moved) update(latest);
}

async function poll() {
  if (!sending && address()) await refresh();
  setTimeout(poll, POLL_MS);
}

/** The form stays on the screen until it is saved, whatever goes wrong. @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function send(form, button) {
  [sending, sent] = [true, sent + 1];
  const fields = /** @type {string[][]} */ ([...new FormData(form)]);
  if (button instanceof HTMLButtonElement && button.name) fields.push([button.name, button.value]);
  const loaded = await load(form.getAttribute("action") ?? "", { method: "POST", body: new URLSearchParams(fields) });
  if (loaded?.response.redirected) {
    drafts.drop(form.dataset.draft);
    return go(loaded.response.url);
  }
  sending = false;
  if (!loaded || loaded.problem) {
    reachable = Boolean(loaded);
    complain(loaded?.problem ?? AWAY);
    return byId("away").focus();
  }
  document.title = loaded.latest.ownerDocument.title;
  Object.assign(main.dataset, loaded.latest.dataset);
  main.replaceChildren(...loaded.latest.childNodes);
  begin();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  if (!sending) send(form, event.submitter);
});
document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form) drafts.keep(form);
});
document.addEventListener("reset", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) drafts.discard(event.target);
  main.focus({ preventScroll: true }); // the button has gone
});
// Leaving for a server that is gone would show only the browser's own error page.
document.addEventListener("click", (event) => {
  if (reachable || !(event.target instanceof Element && event.target.closest("a"))) return;
  event.preventDefault();
  byId("away").focus();
});
// Saving shows the answer, so Enter moves on to the next object and does not save the first alone.
document.addEventListener("keydown", (event) => {
  const next = event.target instanceof HTMLElement && event.target.dataset.next;
  if (!next || event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId(next).focus();
});
// The browser may bring back a page as it was left.
addEventListener("pageshow", () => (sending = false));

begin();
setTimeout(poll, POLL_MS);
