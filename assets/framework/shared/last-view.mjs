// Saves the last view of a data set, so that it reopens as the user left it. This is a separate request, sent once the
// view has stopped changing, so that no drag or refit waits for the store. Both delays are our choice.

import { dataIdOf } from "./links.mjs";
import { prefix } from "./server.mjs";

const SAVE_DELAY = 600; // milliseconds
const LONGEST_WAIT = 1000; // milliseconds; a busy store must not hold up the next page
const MOST_KEEPALIVE_BYTES = 60_000; // the Fetch standard allows 64 KiB for requests that outlive their page

let unsaved = null;
let timer = null;
let saving = Promise.resolve();

export function saveSoon(link) {
  if (dataIdOf(unsaved) !== dataIdOf(link)) save();
  unsaved = dataIdOf(link) ? link : null;
  clearTimeout(timer);
  timer = setTimeout(saveWhenIdle, SAVE_DELAY);
}

function saveWhenIdle() {
  if (document.body.hasAttribute("aria-busy")) timer = setTimeout(saveWhenIdle, SAVE_DELAY);
  else save();
}

/** Resolves once the server has the last view, so that reopening the data set finds it. */
export function saveNow() {
  save();
  return Promise.race([saving, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT))]);
}

/** Each request waits for the one before, so that an older view can't arrive last. A closing page sends at once. */
function save({ closing = false } = {}) {
  if (!unsaved) return;
  const body = JSON.stringify({ shown: unsaved });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const send = () =>
    fetch(`${prefix}save-view`, { ...request, keepalive: body.length < MOST_KEEPALIVE_BYTES }).catch(() => {});
  unsaved = null;
  saving = closing ? send() : saving.then(send);
}

addEventListener("pagehide", () => save({ closing: true }));
document.addEventListener("visibilitychange", () => document.hidden && save({ closing: true }));
