// Uploads files by button, drop or paste, and shows the progress.
//
// A button's data-upload attribute holds JSON with these keys:
// - `folder`: choose a folder instead of files.
// - `form`: extra fields for the upload request.
// - `action`: the action to run afterwards. It gets `fields` and the new data set's id.
// - `separately`: each file is compared with a model on its own, so the action reports the files that are left out.
//
// An upload that comes to nothing is announced by the event `upload:failed`.

import { actOnFile } from "../framework/shared/files.mjs";
import { alertIfTooLarge, alertUser, alertWithButton, clearAlerts, startTask } from "../framework/shared/messages.mjs";
import { PROGRESS_HEADERS, STREAM, errorMessage, prefix } from "../framework/shared/server.mjs";
import { act } from "../framework/shared/view.mjs";

const AS_DATA_SET = { action: "open", form: { least: 2 } };
const FOR_CORRECTION = { action: "inspect", form: { anyhow: 1 } };
const [filesInput, folderInput] = document.querySelectorAll("input[type=file]");
const compareNames = new Intl.Collator(undefined, { numeric: true }).compare;
let purpose = AS_DATA_SET;

const purposeOf = (element) => ({ ...AS_DATA_SET, ...JSON.parse(element?.dataset.upload ?? "{}") });

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-upload]");
  if (!button) return;
  purpose = purposeOf(button);
  (purpose.folder ? folderInput : filesInput).click();
});

for (const input of [filesInput, folderInput]) {
  input.addEventListener("cancel", () => (purpose = AS_DATA_SET));
  input.addEventListener("change", () => {
    const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
    // The browser lists a folder's files in no particular order.
    upload(input === folderInput ? files.sort(([a], [b]) => compareNames(a, b)) : files, purpose);
    purpose = AS_DATA_SET;
    input.value = "";
  });
}

// A drop opens a new data set, unless it lands on something with a data-upload of its own. If the whole page
// has one, it also takes what lands on the top bar, and what is pasted.
const wholePage = () => document.querySelector("#page > * > [data-upload]");
let dragEndTimer;
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
  clearTimeout(dragEndTimer);
  dragEndTimer = setTimeout(() => document.body.classList.remove("dropping"), 400);
});

addEventListener("drop", async (event) => {
  document.body.classList.remove("dropping");
  if (event.defaultPrevented || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.querySelector("dialog[open]")?.close(); // it would go on showing the earlier data
  const wanted = purposeOf(event.target.closest?.("[data-upload]") ?? wholePage());
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
  });
  upload((await Promise.all(found)).flat(), wanted);
});

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve) => entry.file(resolve))]];
  const reader = entry.createReader();
  const entries = [];
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length;) entries.push(...batch);
  entries.sort((a, b) => compareNames(a.name, b.name));
  return (await Promise.all(entries.map(filesIn))).flat();
}

addEventListener("paste", (event) => {
  if (event.defaultPrevented || event.target.closest?.("input, textarea, .ag-root-wrapper")) return;
  const cells = event.clipboardData.getData("text/plain");
  if (cells.trim().includes("\n")) upload([["Pasted cells.tsv", new Blob([cells])]], purposeOf(wholePage()));
});

async function upload(files, wanted) {
  if (!(await sendAndOpen(files, wanted))) document.dispatchEvent(new CustomEvent("upload:failed"));
}

/** Resolves to the reply of the action that took the files, or to nothing if they were not taken. */
async function sendAndOpen(files, { action, form, fields, separately }) {
  if (!files.length) return alertUser("There is nothing to upload: no files were found.");
  const size = files.reduce((sum, [, file]) => sum + file.size, 0);
  const what = files.length === 1 ? files[0][0] : `${files.length.toLocaleString("en")} files`;
  if (alertIfTooLarge(what, size)) return;
  const body = new FormData();
  for (const [name, value] of Object.entries(form)) body.append(name, value);
  for (const [name, file] of files) body.append("files", file, name);

  const request = new XMLHttpRequest(); // fetch can't report the progress of an upload
  const task = startTask(`Reading ${what}`, { delay: 0 });
  task.signal.onabort = () => request.abort();
  request.upload.onprogress = ({ loaded, total }) =>
    task.report(loaded < total ? { what: `Uploading ${what}`, share: loaded / total } : {});
  request.onprogress = () => task.report(answerOf(request).progress ?? {});
  clearAlerts();
  task.report({ what: `Uploading ${what}`, share: 0 });
  request.open("POST", prefix + "upload");
  for (const header of Object.entries(PROGRESS_HEADERS)) request.setRequestHeader(...header);
  request.send(body);
  await new Promise((resolve) => (request.onloadend = resolve));
  task.end();
  if (task.signal.aborted) return;

  const { status, type, text } = answerOf(request);
  if (status >= 200 && status < 300) {
    const { id, ...answer } = JSON.parse(text);
    const refused = separately ? [] : answer.refused;
    const reply = await act(action, { ...fields, id }, { title: `Opening ${what}` });
    refused.slice(0, 3).forEach(alertUser);
    if (refused.length > 3) alertUser(`${refused.length - 3} more files were left out. The Data page names them.`);
    return reply;
  }
  const reason = errorMessage(status, text);
  const { inspectable, opens_with: openAction } = type === "application/json" ? JSON.parse(text) : {};
  if (openAction) return actOnFile(openAction, ...files[0]); // a saved model or recipe
  if (inspectable) alertWithButton(reason, "See how it is read", () => upload(files, FOR_CORRECTION));
  else alertUser(reason);
}

/** The server's answer, or its latest `progress` report while it is still reading the files. */
function answerOf(request) {
  const type = request.getResponseHeader("Content-Type");
  if (type !== STREAM) return { status: request.status, type, text: request.responseText };
  const lines = request.responseText.split("\n");
  let progress = null;
  while (lines.length > 1) {
    const line = JSON.parse(lines.shift());
    if (line.status) return { status: line.status, type: line.headers["Content-Type"], text: lines.join("\n") };
    progress = line;
  }
  return { progress };
}
