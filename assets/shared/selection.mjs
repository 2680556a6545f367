// The one selection of samples. It shows at once, and the server hears of it afterwards.

import { painted } from "./drawing.mjs";
import { edit, marks } from "./view.mjs";

export let selected = new Set();
let unconfirmed = 0;

export async function select(rows, { adding = false } = {}) {
  const next = new Set(rows);
  if (adding) {
    const toggled = next.size === 1 && selected.has(rows[0]);
    for (const row of selected) next.add(row);
    if (toggled) next.delete(rows[0]);
  }
  if (!next.size && !selected.size) return;
  show(next);
  unconfirmed++;
  await painted(); // the highlight paints first
  await edit({ selected: packed([...next]) });
  unconfirmed--;
  showConfirmed();
}

/** '0-5,8', as components/rows.py reads it. */
function packed(rows) {
  const runs = [];
  for (const row of rows.sort((a, b) => a - b)) {
    runs.at(-1)?.[1] === row - 1 ? (runs.at(-1)[1] = row) : runs.push([row, row]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
}

function show(rows) {
  selected = rows;
  document.dispatchEvent(new Event("selection:changed"));
}

function showConfirmed() {
  if (!unconfirmed) show(new Set(marks.selection?.rows));
}

document.addEventListener("view:answered", ({ detail: reply }) => reply?.marks.selection && showConfirmed());
