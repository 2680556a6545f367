// Runs the action of any element with data-poll every few seconds, but never while the user is in the middle of something.

import { act, settled } from "./shared/view.mjs";

const EVERY = 4000; // milliseconds
const OCCUPIED = "main :active, .ag-cell-inline-editing, [role=menu], #progress:not([hidden])";

setInterval(() => {
  const action = document.querySelector("[data-poll]")?.dataset.poll;
  if (action && settled() && !document.hidden && !document.querySelector(OCCUPIED)) act(action, {}, { unasked: true });
}, EVERY);
