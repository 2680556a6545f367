// The Class menu in the top bar. It is refreshed when it opens, and has the form that hands in a view.

import { act } from "../../framework/shared/view.mjs";

let author; // the student who first used this tab's menu; another one may since have signed in from another tab

function closeMenu() {
  const menu = document.querySelector(".class-menu[open]");
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu?.removeAttribute("open");
}

document.addEventListener("click", ({ target }) => {
  author ??= document.getElementById("hand-in-form")?.dataset.author;
  if (target.matches(".class-menu:not([open]) > summary")) act("refresh-room", {}, { unasked: true });
  else if (target.closest("[data-opens-class]")) document.querySelector(".class-menu").open = true;
  else if (!target.closest(".class-menu") || target.closest(".class-menu :is(.room a, .offer)")) closeMenu();
});

document.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || !event.target.closest(".class-menu[open]")) return;
    event.stopPropagation(); // otherwise Escape would also clear the selection
    closeMenu();
  },
  { capture: true },
);

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.handsIn) return;
  event.preventDefault();
  const reply = await act("hand-in", { room: form.dataset.handsIn, author, comment: form.elements.comment.value });
  if (!reply) return; // keep the comment in its field until the server has saved it
  form.reset();
  closeMenu();
});
