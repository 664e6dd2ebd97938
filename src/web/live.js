"use strict";
// Keeps a page up to date: it asks again each second, and puts in only what has changed.

const main = document.querySelector("main");
const CONTAINERS = "section, [data-parts]";
// Forms of which it is not known whether they were saved.
const UNSURE = ".unanswered, [aria-busy]";
// Each part as the server drew it, before any script or hand touched it.
const drawn = new WeakMap();
let [etag, latest] = ['"none"', null];

function keyed(parent) {
  const seen = {};
  return [...parent.children].map((part) => {
    const sort = `${part.tagName}.${part.classList[0]}`;
    return [part.id || `${sort} ${(seen[sort] = (seen[sort] ?? 0) + 1)}`, part];
  });
}

function remember(parent) {
  for (const part of parent.children) part.matches(CONTAINERS) ? remember(part) : drawn.set(part, part.outerHTML);
}

function isInUse(part) {
  const active = document.activeElement;
  const isBeingFilled = active?.matches("input:not([type=search]), select, textarea") && part.contains(active);
  const unfinished = `.typed, ${UNSURE}`;
  return isBeingFilled || part.matches(unfinished) || part.querySelector(unfinished) !== null;
}

// Adds to `changed` the containers that got a new part.
function merge(old, fresh, changed) {
  const before = new Map(keyed(old));
  let previous = null;
  for (const [key, part] of keyed(fresh)) {
    let known = before.get(key);
    before.delete(key);
    if (known?.matches(CONTAINERS) && part.matches(CONTAINERS)) {
      known.className = part.className;
      merge(known, part, changed);
    } else if (known && isInUse(known)) {
      // A form that may have been saved keeps its step, so that sending it again cannot enter it twice.
      // A correction keeps the result that it replaces, until it has been told of another.
      for (const field of known.querySelectorAll("[data-follows]")) {
        const follows = !field.form.matches(UNSURE) && (field.dataset.follows !== "refusal" || field.form.matches(".was-refused"));
        if (follows) field.value = part.querySelector(`[name=${field.name}]`)?.value ?? field.value;
      }
      known.classList.remove("was-refused", "overtaken");
    } else if (!known || drawn.get(known) !== part.outerHTML) {
      part.matches(CONTAINERS) ? remember(part) : drawn.set(part, part.outerHTML);
      if (known) replace(known, part);
      else previous ? previous.after(part) : old.prepend(part);
      changed.add(part.closest("section") ?? part);
      known = part;
    }
    previous = known;
  }
  for (const gone of before.values()) {
    if (!isInUse(gone)) gone.remove();
    else for (const card of [gone, ...gone.querySelectorAll(".match")].filter((one) => one.matches(".match"))) {
      isInUse(card) ? card.classList.toggle("overtaken", !card.ariaBusy) : card.remove();
    }
  }
}

// Carries over what the reader has done to a part: its order, its scrolling and its focus.
function replace(old, part) {
  const { scrollTop, scrollLeft } = old;
  const sorted = old.querySelector("th[aria-sort]");
  const focusable = (root) => [...root.querySelectorAll("a, button, summary")];
  const focus = focusable(old).indexOf(document.activeElement);
  if (old.open) part.open = true;
  old.replaceWith(part);
  const heading = sorted && part.querySelectorAll("th")[sorted.cellIndex];
  if (heading) sortBy(heading, sorted.ariaSort === "ascending" ? 1 : -1);
  focusable(part)[focus]?.focus({ preventScroll: true });
  part.scrollTo(scrollLeft, scrollTop);
}

function show(text) {
  const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("main");
  // The form in hand stays under the thumb, whatever comes and goes above it.
  const anchor = document.activeElement?.closest("main form") ?? main.querySelector(".typed");
  const [top, changed] = [anchor?.getBoundingClientRect().top, new Set()];
  merge(main, fresh, changed);
  for (const part of changed) {
    enliven(part);
    part.querySelectorAll("[type=search]").forEach(search);
  }
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  latest = text;
  document.dispatchEvent(new Event("merged"));
}

let asked = 0;
async function refresh() {
  if (!main.dataset.live) return;
  const turn = ++asked;
  let isLost = false;
  try {
    const reply = await fetch(main.dataset.live, { headers: { "If-None-Match": etag }, signal: AbortSignal.timeout(8000) });
    const text = await reply.text();
    // An answer that a later one has overtaken would put the page back.
    if (turn !== asked) return;
    isLost = reply.status >= 500;
    if (reply.status !== 304 && !isLost) {
      etag = reply.headers.get("ETag") ?? '"none"';
      if (text !== latest) show(text);
    }
  } catch {
    isLost = true;
  }
  document.getElementById("lost").hidden = !isLost;
}

async function keepAsking() {
  const started = Date.now();
  if (!document.hidden) await refresh();
  setTimeout(keepAsking, Math.max(200, 1000 - (Date.now() - started)));
}

remember(main);
document.documentElement.classList.add("has-script");
if (main.dataset.live) setTimeout(keepAsking, 1000);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
