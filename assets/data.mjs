// What the data pages take besides clicks: a correction whose field is left, and a dropped or pasted sample sheet.

import { alertIfTooLarge } from "./shared/messages.mjs";
import { act } from "./shared/view.mjs";

// Without this, Apply would go ahead without what was typed last.
document.addEventListener("focusout", ({ target }) => {
  if (!target.matches?.(".corrections input") || target.value === target.dataset.value) return;
  act(target.dataset.action, { ...JSON.parse(target.dataset.fields), value: target.value });
});

function joinSheet(name, blob) {
  const reader = new FileReader();
  reader.onload = () => act("join-sheet", { name, content: reader.result.split(",").pop() });
  if (!alertIfTooLarge(name, blob.size)) reader.readAsDataURL(blob);
}

// These listen on the document, and so come before upload.mjs, which would take the sheet for spectra.
document.addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file || !event.target.closest?.("#sheet-card")) return;
  event.preventDefault();
  joinSheet(file.name, file);
});

document.addEventListener("paste", (event) => {
  const cells = event.clipboardData.getData("text/plain");
  const isTyping = document.activeElement.closest("input:not([type=radio]), .ag-root-wrapper");
  if (!document.getElementById("sheet-card") || isTyping || !cells.trim().includes("\n")) return;
  event.preventDefault();
  joinSheet("Pasted cells", new Blob([cells]));
});
