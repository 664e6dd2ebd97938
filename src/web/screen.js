
// A projector's page never scrolls: each panel shows as much as fits, and turns to the rest.

const SECONDS_A_PAGE = 8;

function turnPages() {
  const now = Math.floor(Date.now() / 1000 / SECONDS_A_PAGE);
  // The tables of several groups take turns in one place.
  const groups = [...main.querySelectorAll("#panels > section:not([id])")];
  groups.forEach((panel, at) => (panel.hidden = at !== now % groups.length));
  for (const panel of main.querySelectorAll("section:not([hidden])")) {
    const turn = groups.includes(panel) ? Math.floor(now / groups.length) : now;
    if (groups.includes(panel)) panel.querySelectorAll("table").forEach(fit);
    const items = [...panel.querySelectorAll("li, tbody tr, figure")].filter((item) => !item.closest("section:has(figure) table"));
    for (const item of items) item.hidden = false;
    const boxes = items.map((item) => item.getBoundingClientRect());
    const room = panel.getBoundingClientRect().bottom - parseFloat(getComputedStyle(panel).paddingBottom) - boxes[0]?.top;
    let [last, top] = [0, boxes[0]?.top];
    const pages = boxes.map((box, at) => {
      if (at > 0 && box.top > top && (box.bottom - top > room + 1 || items[at].matches("figure"))) [last, top] = [last + 1, box.top];
      return last;
    });
    // Of what is only a taste, the first page is enough.
    const shown = panel.closest("#side") ? 0 : turn % (last + 1);
    items.forEach((item, at) => (item.hidden = pages[at] !== shown));
    panel.dataset.page = last > 0 && !panel.closest("#side") ? `${shown + 1} / ${last + 1}` : "";
  }
}

if (document.documentElement.matches(".screen")) {
  turnPages();
  setInterval(turnPages, 1000);
  addEventListener("resize", turnPages);
  document.addEventListener("merged", turnPages);
}
