// Joining a room, signing out, and asking before the page is left with text that is not saved.

import { alertUser } from "../../framework/shared/messages.mjs";
import { post } from "../../framework/shared/server.mjs";

/** Joining and signing out change who is signed in, so the whole page is loaded again. */
async function postAndReload(route, fields) {
  try {
    location.assign((await (await post(route, fields)).json()).url);
  } catch (error) {
    alertUser(error.message);
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.enters) return;
  event.preventDefault();
  postAndReload(form.dataset.enters, Object.fromEntries(new FormData(form)));
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-signs-out]");
  if (button && confirm(button.dataset.signsOut)) postAndReload("sign-out", {});
});

const WRITTEN_FIELDS = ":is(#hand-in-form, .instructions) textarea, [data-grades] [name]";

addEventListener("beforeunload", (event) => {
  const isUnsaved = (field) => field.value.trim() !== field.dataset.value;
  if ([...document.querySelectorAll(WRITTEN_FIELDS)].some(isUnsaved)) event.preventDefault();
});
