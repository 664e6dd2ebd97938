// Uses a page as a reader would. A fault goes to the console, and what was seen to work into `data-probe`.
addEventListener("load", () => {
  const seen = new Set();
  const expect = (what, holds) => (holds ? seen.add(what) : console.error(`not ${what}`));
  const words = new Intl.Collator(undefined, { numeric: true });

  // The browser's window cannot be made as narrow as a phone.
  document.body.style.width = "375px";
  dispatchEvent(new Event("resize"));
  for (const frame of document.querySelectorAll("#standings .scroll")) {
    expect("ranked", frame.scrollWidth <= frame.clientWidth);
    frame.nextElementSibling.click();
    expect("ranked", [...frame.querySelectorAll("th")].every((heading) => heading.checkVisibility()));
  }
  for (const section of document.querySelectorAll("section")) expect("filled", section.querySelector("table, figure"));

  for (const player of document.querySelectorAll(".player")) {
    const [canvas, button, slider] = ["canvas", "button", "input"].map((part) => player.querySelector(part));
    const pictureAt = (frame) => {
      slider.value = frame;
      slider.dispatchEvent(new Event("input"));
      return canvas.toDataURL();
    };
    const [second, last] = [pictureAt(1), pictureAt(slider.max)];
    expect("scrubbed", second !== last && pictureAt(1) === second && button.textContent === "Play");
    button.click();
    expect("scrubbed", button.textContent === "Pause");
  }

  for (const heading of document.querySelectorAll("table:not(.cross) th")) {
    const figure = (text) => parseFloat(text.replace("inf", "Infinity").replace("<0.1", "0.01"));
    const compare = heading.classList.contains("n") ? (a, b) => figure(a) - figure(b) || 0 : words.compare;
    for (const direction of [1, -1]) {
      heading.querySelector("button").click();
      const rows = [...heading.closest("table").tBodies[0].rows];
      const cells = rows.map((row) => row.cells[heading.cellIndex].textContent).filter(Boolean);
      expect("sorted", cells.every((cell, at) => at === 0 || direction * compare(cells[at - 1], cell) <= 0));
    }
  }

  for (const input of document.querySelectorAll("[type=search]")) {
    const rows = [...input.closest("section").querySelector("tbody").rows];
    const search = (text) => {
      input.value = text;
      input.dispatchEvent(new Event("input"));
      return rows.filter((row) => row.checkVisibility());
    };
    const lastRow = [...rows.at(-1).cells].map((cell) => cell.textContent).join(" ");
    expect("searched", search(lastRow.toUpperCase()).includes(rows.at(-1)));
    expect("searched", search("nowhere-to-be-found").length === 0 && search("").length === rows.length);
  }

  for (const image of document.images) expect("pictured", image.naturalWidth > 0);
  expect("narrow", document.body.scrollWidth <= document.body.clientWidth);
  if (document.body.innerText.includes("<script>alert(1)<" + "/script>")) seen.add("named");
  document.body.dataset.probe = [...seen].join(" ");
});
