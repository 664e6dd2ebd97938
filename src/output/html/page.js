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

let fittedWidth;
function fitAll() {
  // A phone also resizes as it scrolls, but only in height.
  if (fittedWidth !== document.body.clientWidth) document.querySelectorAll("table").forEach(fit);
  fittedWidth = document.body.clientWidth;
}

fitAll();
addEventListener("resize", fitAll);
for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
for (const input of document.querySelectorAll("input")) input.addEventListener("input", () => search(input));
