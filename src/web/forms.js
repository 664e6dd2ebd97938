
// Sends forms without leaving the page, so that what was typed outlasts a refusal or a lost connection.

const notice = document.getElementById("notice");
let [fading, refusedForm] = [null, null];

function tell(...parts) {
  notice.replaceChildren(...parts);
  clearTimeout(fading);
  if (!notice.children.length) return;
  const close = Object.assign(document.createElement("button"), { type: "button", className: "close", textContent: "×", ariaLabel: "Close" });
  close.onclick = () => tell();
  notice.firstElementChild.append(close);
  notice.querySelector("form button")?.focus();
  if (notice.querySelector(".done")) fading = setTimeout(tell, 6000 + 60 * notice.textContent.length);
}

function refuse(sentence) {
  const box = Object.assign(document.createElement("div"), { className: "refused", role: "alert" });
  box.append(Object.assign(document.createElement("p"), { textContent: sentence }));
  tell(box);
}

// A phone may drop a tab that is not in front, so a result that is being typed is kept for the tab as well.
function keepDraft(form) {
  if (!form.matches(".match")) return;
  const fields = [...form.querySelectorAll("input:not([type=hidden])")];
  if (form.matches(".typed")) sessionStorage.setItem(form.id, JSON.stringify(fields.map((field) => [field.value, field.checked])));
  else sessionStorage.removeItem(form.id);
}

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(form.id));
  if (!draft) return;
  form.querySelectorAll("input:not([type=hidden])").forEach((field, at) => ([field.value, field.checked] = draft[at]));
  form.querySelector("details").open = [...form.querySelectorAll("details input")].some((field) => (field.type === "radio" ? field.checked : field.value));
  form.classList.add("typed");
}

async function send(form) {
  const fields = new FormData(form);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  // The form that agrees to a question stands for the one that raised it.
  const origin = notice.contains(form) ? refusedForm ?? form : form;
  let reply, page;
  try {
    reply = await fetch(form.getAttribute("action"), { method: "POST", body, signal: AbortSignal.timeout(form.matches(".match") ? 25000 : 120000) });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    origin.classList.add("unanswered");
    const advice = form.matches("[data-stays]") ? "What you typed is still here: send it again." : "Look at the first page before you send it again.";
    return refuse(`The server did not answer, so this may not be saved. ${advice}`);
  } finally {
    form.ariaBusy = null;
  }
  origin.classList.remove("unanswered");
  const told = page.querySelector("#notice > *, #refusal .refused");
  if (!reply.redirected) {
    refusedForm = origin;
    told ? tell(told) : refuse("That was refused.");
  } else if (form.matches("[data-stays]")) {
    if (document.activeElement?.matches("input")) document.activeElement.blur();
    origin.reset();
    // The next match is looked for from the whole list.
    for (const input of origin.closest("section")?.querySelectorAll("[type=search]") ?? []) search(Object.assign(input, { value: "" }));
    told ? tell(told) : tell();
  } else {
    if (told) sessionStorage.setItem("notice", told.outerHTML);
    form.ariaBusy = "true";
    return location.assign(reply.url);
  }
  await refresh();
  origin.classList.toggle("was-refused", reply.status === 409 && !notice.querySelector("form"));
  if (latest) show(latest);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || form.matches("[data-leaves]")) return;
  event.preventDefault();
  const file = form.querySelector("[data-most]");
  if (file?.files[0]?.size > file?.dataset.most) return refuse(`That file is larger than the ${file.dataset.most / 1e6} MB that a page takes.`);
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await send(form);
});
document.addEventListener("input", ({ target: { form, type } }) => {
  if (form?.method !== "post") return;
  // In a correction, the score that stands goes with the winner that stands.
  const scores = [...form.querySelectorAll(".match [name$=_score]")];
  if (type === "radio" && scores.every((field) => field.value === field.defaultValue)) scores.forEach((field) => (field.value = ""));
  form.classList.add("typed");
  keepDraft(form);
});
document.addEventListener("reset", ({ target: form }) => {
  form.classList.remove("typed", "unanswered");
  keepDraft(form);
});
// What was held back for a form in use comes in once that is left.
for (const leaving of ["reset", "focusout"]) {
  document.addEventListener(leaving, ({ target }) => target.closest("main form") && setTimeout(() => latest && show(latest), 300));
}
document.addEventListener("click", ({ target }) => target.matches("[data-prints]") && print());

addEventListener("pageshow", () => document.querySelectorAll("[aria-busy]").forEach((form) => (form.ariaBusy = null)));

main.querySelectorAll("form.match").forEach(restoreDraft);
if (sessionStorage.getItem("notice")) notice.innerHTML = sessionStorage.getItem("notice");
sessionStorage.removeItem("notice");
tell(...notice.children);
