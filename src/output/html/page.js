"use strict";
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isNumeric = heading.classList.contains("n");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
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
  const words = input.value.toLowerCase().split(/\s+/);
  for (const row of input.nextElementSibling.querySelector("tbody").rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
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
    timer = isPlaying ? setInterval(() => show((drawn + 1) % layers.length), 100) : null;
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

let fittedWidth;
function fitAll() {
  // A phone also resizes as it scrolls, but only in height.
  if (fittedWidth !== document.body.clientWidth) document.querySelectorAll("table:not(.cross)").forEach(fit);
  fittedWidth = document.body.clientWidth;
}

fitAll();
// Of a bracket that is decided and too wide, the final is shown.
if (document.querySelector(".champion")) for (const figure of document.querySelectorAll("figure.pan")) figure.scrollLeft = figure.scrollWidth;
addEventListener("resize", fitAll);
addEventListener("load", () => document.querySelectorAll(".player").forEach(animate));
for (const heading of document.querySelectorAll("table:not(.cross) th")) heading.addEventListener("click", () => sortBy(heading));
for (const input of document.querySelectorAll("[type=search]")) input.addEventListener("input", () => search(input));
