"use strict";
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading, direction = heading.ariaSort === "ascending" ? -1 : 1) {
  const body = heading.closest("table").tBodies[0];
  const isNumeric = heading.classList.contains("n");
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";

  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.sort ?? cell.textContent };
  });
  const compare = isNumeric ? (a, b) => Math.sign(a - b) : collator.compare;
  // Empty cells come last in both directions.
  keyed.sort((a, b) => (a.key === "") - (b.key === "") || direction * compare(a.key, b.key));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

function search(input) {
  // Without case, accents or apostrophes, which a phone makes hard to type.
  const plain = (text) => text.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  const words = plain(input.value).split(/\s+/);
  for (const row of input.nextElementSibling.querySelectorAll("tbody tr, [data-words]")) {
    const text = plain(row.dataset.words ?? [...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
}

// Hides spare columns until the table fits, and offers them back.
function fit(table) {
  const frame = table.parentElement;
  const show = (heading, isShown) => {
    if (heading.hidden === isShown) for (const row of table.rows) row.cells[heading.cellIndex].hidden = !isShown;
  };
  const spare = [...table.querySelectorAll("th[data-spare]")].sort((a, b) => a.dataset.spare - b.dataset.spare);
  const offer = frame.nextElementSibling;
  if (!spare.length) return;
  offer.onclick = () => {
    spare.forEach((heading) => show(heading, true));
    offer.hidden = true;
  };
  offer.onclick();
  for (const heading of spare) {
    if (frame.scrollWidth <= frame.clientWidth) break;
    show(heading, false);
    offer.hidden = false;
  }
}

// Each layer holds what has changed since the one before.
function animate(player) {
  const layers = [...player.querySelectorAll("img")];
  const [canvas, controls, button, slider, label] = ["canvas", ".controls", "button", "input", "output"].map((part) => player.querySelector(part));
  let [drawn, timer] = [-1, null];
  const show = (wanted) => {
    if (wanted < drawn) drawn = -1;
    while (drawn < wanted) canvas.getContext("2d").drawImage(layers[++drawn], 0, 0);
    slider.value = wanted;
    label.value = slider.ariaValueText = `tick ${layers[wanted].dataset.tick}`;
  };
  const play = (isPlaying) => {
    clearInterval(timer);
    timer = isPlaying ? setInterval(() => (player.isConnected ? show((drawn + 1) % layers.length) : play(false)), 100) : null;
    button.textContent = isPlaying ? "Pause" : "Play";
  };
  button.onclick = () => play(timer === null);
  slider.oninput = () => {
    play(false);
    show(slider.valueAsNumber);
  };
  [canvas.width, canvas.height] = [layers[0].naturalWidth, layers[0].naturalHeight];
  [layers[0].hidden, canvas.hidden, controls.hidden] = [true, false, layers.length < 2];
  show(0);
  play(layers.length > 1 && !matchMedia("(prefers-reduced-motion)").matches);
}

// Where the ring's steps stand, which outlasts their figure on a page that is kept up to date.
let stepping = null;

// Each part of the drawing lists the runs of steps that show it.
function stepThrough(figure) {
  const captions = [...figure.querySelectorAll("figcaption p")];
  const parts = [...figure.querySelectorAll("[data-steps]")].map((part) => [part, part.dataset.steps.split(" ").map((run) => run.split("-").map(Number))]);
  const [slider, last] = [figure.querySelector("input"), captions.length - 1];
  const button = (name) => figure.querySelector(`[name=${name}]`);
  const isEndOfRound = (at) => captions[at].dataset.round !== captions[at + 1]?.dataset.round;
  const ends = [...captions.keys()].filter(isEndOfRound);
  const show = (wanted, isPlaying) => {
    const at = Math.max(0, Math.min(wanted, last));
    clearTimeout(stepping?.timer);
    isPlaying &&= at < last;
    stepping = { at, last, timer: isPlaying ? setTimeout(() => show(at + 1, true), captions[at].dataset.ms) : null };
    for (const [part, runs] of parts) part.toggleAttribute("hidden", !runs.some(([from, to]) => from <= at && at <= to));
    captions.forEach((caption, own) => (caption.hidden = own !== at));
    [slider.value, slider.ariaValueText] = [at, captions[at].textContent];
    figure.querySelector("figcaption").ariaLive = isPlaying ? "off" : "polite";
    button("play").textContent = isPlaying ? "Hold" : "Show";
  };
  button("earlier").onclick = () => show(ends.findLast((end) => end < stepping.at) ?? 0);
  button("back").onclick = () => show(stepping.at - 1);
  button("play").onclick = () => (stepping.timer ? show(stepping.at) : show(stepping.at === last ? 0 : stepping.at + 1, true));
  button("on").onclick = () => show(stepping.at + 1);
  button("later").onclick = () => show(ends.find((end) => end > stepping.at) ?? last);
  slider.oninput = () => show(slider.valueAsNumber);
  figure.querySelector(".controls").hidden = false;
  // A live battle opens where it stands. New rounds are played to a reader at the end, who is never left two behind.
  if (!stepping) show(figure.closest(".screen, [data-live]:has(progress)") ? last : 0);
  else if (stepping.at === stepping.last) show(stepping.at + 1, true);
  else show(stepping.timer && stepping.at < ends.at(-3) ? ends.at(-2) + 1 : stepping.at, stepping.timer !== null);
}

let fittedWidth = document.body.clientWidth;
function fitAll() {
  // A phone also resizes as it scrolls, but only in height.
  if (fittedWidth !== document.body.clientWidth) document.querySelectorAll("table:not(.cross)").forEach(fit);
  fittedWidth = document.body.clientWidth;
}

// Brings a part of the page to life, when it loads or is put in later.
function enliven(part) {
  part.querySelectorAll("table:not(.cross)").forEach(fit);
  // Of a bracket that is decided and too wide, the final is shown.
  if (document.querySelector(".champion")) for (const figure of part.querySelectorAll("figure.pan")) figure.scrollLeft = figure.scrollWidth;
  for (const player of part.querySelectorAll(".player")) {
    const loading = [...player.querySelectorAll("img")].filter((layer) => !layer.complete);
    let missing = loading.length;
    for (const layer of loading) layer.onload = () => --missing || animate(player);
    if (!missing) animate(player);
  }
  part.querySelectorAll(".stepper").forEach(stepThrough);
  for (const heading of part.querySelectorAll("table:not(.cross) th")) heading.onclick = () => sortBy(heading);
  for (const input of part.querySelectorAll("[type=search]")) input.oninput = () => search(input);
}

enliven(document);
addEventListener("resize", fitAll);
