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

for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
for (const input of document.querySelectorAll("input")) input.addEventListener("input", () => search(input));
