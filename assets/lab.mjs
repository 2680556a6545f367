// What the Lab page's forms do beyond running an action.

import { alertUser } from "./shared/messages.mjs";
import { post } from "./shared/server.mjs";
import { act } from "./shared/view.mjs";

const entriesOf = (form) => Object.fromEntries(new FormData(form));

/** Joining and signing out change who the browser is, so the page is loaded afresh. */
async function enter(route, fields) {
  try {
    location.assign((await (await post(route, fields)).json()).url);
  } catch (error) {
    alertUser(error.message);
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const { enters, handsIn } = form.dataset;
  if (!enters && !handsIn) return;
  event.preventDefault();
  if (enters) return enter(enters, entriesOf(form));
  // The comment is cleared only once it is safe on the server.
  if (await act("hand-in", { room: handsIn, ...entriesOf(form) })) {
    form.reset();
    closeClassMenu();
  }
});

document.addEventListener("click", ({ target }) => {
  const leaving = target.closest("[data-signs-out]");
  if (leaving && confirm(leaving.dataset.signsOut)) enter("sign-out", {});
  if (!target.closest(".class-menu") || target.closest(".class-menu :is(a, .offer)")) closeClassMenu();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !event.target.closest(".class-menu[open]")) return;
  event.stopImmediatePropagation(); // Escape would also clear the selection
  closeClassMenu();
}, { capture: true });

function closeClassMenu() {
  const menu = document.querySelector(".class-menu[open]");
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu?.removeAttribute("open");
}

// An answer is saved as soon as its field is left.
document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-saves-itself]")) target.form.requestSubmit();
});
