// Sends what the user does to the server: forms, keys, uploads and downloads.
"use strict";

const TOAST_MS = 5000;
const TYPING_MS = 200;
// Kept under an address that changes at every start, since the next workbench on this port may be another's.
const undoable = JSON.parse(sessionStorage.getItem(document.body.dataset.undo) ?? "[]");
let acting = 0;
let toastTimer;
let typingTimer;

function toast(lines, { failed = false, undo = false } = {}) {
  byId("toast-text").replaceChildren(
    ...lines.slice(0, 6).map((line) => Object.assign(document.createElement("p"), { textContent: line })),
  );
  Object.assign(byId("toast"), { hidden: false, className: failed ? "failed" : "" });
  byId("toast-undo").hidden = !undo;
  clearTimeout(toastTimer);
  if (!failed) toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

// Null if the server refused, which the user is told.
async function send(address, options) {
  const response = await fetch(address, options);
  if (response.ok) return response;
  toast((await response.json()).problems, { failed: true });
  if (response.status === 409) await show(location.href);
  return null;
}

// A control waits for its own answer, so that a double click does not act twice.
async function busyWith(control, work) {
  if (control.getAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  acting++;
  try {
    await work();
  } catch {
    toast([document.body.dataset.lost], { failed: true });
  } finally {
    control.removeAttribute("aria-busy");
    acting--;
  }
}

async function act(address, fields, form) {
  byId("toast").hidden = true;
  const answer = await (await send(address, { method: "POST", body: new URLSearchParams(fields) }))?.json();
  if (!answer) return;
  if (answer.undo) undoable.push(answer.undo);
  sessionStorage.setItem(document.body.dataset.undo, JSON.stringify(undoable));
  if (answer.html) form.outerHTML = answer.html;
  else if (form?.matches("[data-reload]")) location.reload();
  else await show(answer.go ?? location.href);
  if (answer.message) toast([answer.message], { undo: Boolean(answer.undo) });
}

async function download(link) {
  const response = await send(link.href);
  if (!response) return;
  const name = /filename\*=utf-8''(.*)/.exec(response.headers.get("Content-Disposition"))[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function upload(input, files) {
  const { upload: address, then, most, tooLarge } = input.dataset;
  const large = files.find((file) => file.size > most);
  if (large) return toast([large.name, tooLarge], { failed: true });
  const batch = crypto.randomUUID();
  for (const [at, file] of files.entries()) {
    toast([`${file.name} (${at + 1}/${files.length})`]);
    const query = new URLSearchParams({ batch, name: file.name });
    if (!(await send(`${address}&${query}`, { method: "PUT", body: file }))) return;
  }
  await act(then, { batch });
}

function take(input, files) {
  const chosen = [...files].slice(0, input.multiple ? undefined : 1);
  input.value = "";
  if (chosen.length) busyWith(input.parentElement, () => upload(input, chosen));
}

async function offer(input) {
  const labels = await (await fetch(`${input.dataset.offer}&${new URLSearchParams({ q: input.value })}`)).json();
  input.list?.replaceChildren(...labels.map((label) => new Option(label)));
}

addEventListener("submit", (event) => {
  const form = event.target;
  const address = form.getAttribute("action");
  const fields = new FormData(form, event.submitter);
  if (form.method === "get") {
    if (!form.matches("[data-instant]")) return;
    show(`${address}?${new URLSearchParams(fields)}`, { whole: false });
  } else if (!form.dataset.confirm || confirm(form.dataset.confirm)) {
    busyWith(event.submitter ?? form, () => act(address, fields, form));
  }
  event.preventDefault();
});

addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button");
  if (!control || event.ctrlKey || event.metaKey) return;
  if (control.matches("[download]")) busyWith(control, () => download(control));
  else if (control.matches("[data-stay]")) busyWith(control, () => show(control.href));
  else if (control.matches("[data-add]")) control.previousElementSibling.before(control.previousElementSibling.content.cloneNode(true));
  else if (control.matches("#toast-close")) byId("toast").hidden = true;
  else if (control.matches("#toast-undo, [data-undo-last]") && undoable.length) {
    busyWith(control, () => act(document.body.dataset.undo, { action: undoable.pop() }));
  } else return;
  event.preventDefault();
});

addEventListener("change", ({ target }) => {
  if (target.matches("[data-upload]")) take(target, target.files);
  else if (target.matches("[data-instant] :not([type=search])")) target.form.requestSubmit();
});

addEventListener("input", ({ target }) => {
  target.form?.setAttribute("data-edited", "");
  clearTimeout(typingTimer);
  if (target.matches("[type=search]")) typingTimer = setTimeout(() => target.form.requestSubmit(), TYPING_MS);
  if (target.matches("[data-offer]")) typingTimer = setTimeout(() => offer(target), TYPING_MS);
});

// A key that is held down, or pressed before the next pair shows, must not judge a pair that nobody saw.
addEventListener("keydown", (event) => {
  if (event.repeat || acting || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const control = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key?.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const zone = event.target.closest("[data-drop]");
    event.dataTransfer.dropEffect = zone ? "copy" : "none";
    if (zone && type === "drop") take(byId(zone.dataset.drop), event.dataTransfer.files);
  });
}
