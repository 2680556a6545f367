// Turns the data-… attributes of plain controls into edits, actions, links and downloads.
// components/widgets/controls.py writes those attributes.

import { download } from "../framework/shared/downloads.mjs";
import { actOnFile } from "../framework/shared/files.mjs";
import {
  act,
  edit,
  followLocation,
  go,
  goToPage,
  isIdle,
  shownLink,
  urlOf,
} from "../framework/shared/view.mjs";

const fieldsOf = (element) => JSON.parse(element.dataset.fields ?? "{}");
const confirmed = (element) => !element.dataset.confirm || confirm(element.dataset.confirm);

function linkOf(anchor) {
  if (anchor.dataset.go) return anchor.dataset.go;
  const [path, ownQuery] = anchor.dataset.page.split("?");
  const query = [shownLink()?.split("?")[1], ownQuery].filter(Boolean).join("&");
  return query ? `${path}?${query}` : path;
}

document.addEventListener("click", async (event) => {
  const control = event.target.closest("[data-edit], [data-action]:not(form), [data-download], [data-go], [data-page]");
  if (!control || control.matches("select, input") || control.disabled) return;
  const data = control.dataset;
  if (data.go || data.page) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    data.go ? go(data.go) : goToPage(data.page);
  } else if (data.edit) await edit(JSON.parse(data.edit));
  else if (data.download) download(data.download, fieldsOf(control));
  else if (confirmed(control)) await act(data.action, fieldsOf(control));
  const byKeyboard = !event.detail;
  if (data.focus && byKeyboard) setTimeout(() => document.querySelector(data.focus)?.focus(), 100); // once it is drawn
});

// A link's address is filled in when it is about to be used, so that "open in a new tab" keeps the view.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const anchor = target.closest?.("a[data-page], a[data-go]");
    if (anchor) anchor.href = urlOf(linkOf(anchor));
  });
}

function send(control, options) {
  const { param, action } = control.dataset;
  if (param) edit({ [param]: control.value }, options);
  else act(action, { ...fieldsOf(control), value: control.value }, options);
}

const INPUTS = ":is(select, input):is([data-param], [data-action])";
const TEXT_INPUTS = `${INPUTS}[type=text]`;
const unsent = new WeakSet();
let sliderGesture = null; // everything that a slider sends between press and release makes one history entry

document.addEventListener("change", ({ target }) => {
  if (!target.matches(INPUTS) || target.type === "text") return;
  send(target, { gesture: sliderGesture });
  sliderGesture = null;
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches(INPUTS) || target.type !== "range") return;
  sliderGesture ??= Symbol();
  if (isIdle()) send(target, { gesture: sliderGesture, quiet: true });
});

document.addEventListener("keydown", ({ target, key }) => {
  if (key !== "Enter" || !target.matches(TEXT_INPUTS)) return;
  unsent.delete(target);
  send(target);
});

// Leaving a field also sends its text, so that the field and the plots agree. Switching to another window does not.
document.addEventListener("input", ({ target }) => target.matches(TEXT_INPUTS) && unsent.add(target));
document.addEventListener("focusout", ({ target }) => {
  if (document.activeElement !== target && unsent.delete(target) && target.value !== target.dataset.value) send(target);
});

// On an iPhone, a tap on a button leaves the focus in the field.
document.addEventListener(
  "click",
  ({ target }) => unsent.has(document.activeElement) && target.closest("button, a") && document.activeElement.blur(),
  { capture: true },
);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.action) return;
  event.preventDefault();
  if (confirmed(form)) act(form.dataset.action, { ...fieldsOf(form), ...Object.fromEntries(new FormData(form)) });
});

// A button with data-file runs its action on a file that holds no spectra, such as a recipe or a sample sheet.
const fileInput = document.getElementById("other-file");
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-file]");
  if (!button) return;
  fileInput.onchange = () => {
    const [file] = fileInput.files;
    actOnFile(button.dataset.file, file.name, file, fieldsOf(button));
    fileInput.value = "";
  };
  fileInput.click();
});

// If the server refuses a choice, the control returns to its earlier value. Refused text stays in its field so that it
// can be corrected, until the user changes something else.
document.addEventListener("view:answered", ({ detail: reply }) => {
  if (reply && !reply.undoable) return;
  const toReset = reply ? `${TEXT_INPUTS}:not(:focus)` : `${INPUTS}:not([type=text], :active)`;
  for (const control of document.querySelectorAll(toReset)) control.value = control.dataset.value;
});

addEventListener("popstate", followLocation);
followLocation();
