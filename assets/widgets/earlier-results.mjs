// After an upload has failed, keeps the results on screen from being taken for those of the new file.

import { queryOf } from "../framework/shared/links.mjs";
import { alertUser, clearAlerts } from "../framework/shared/messages.mjs";
import { shownLink } from "../framework/shared/view.mjs";

const record = () => document.querySelector(".routine");

// A record has a single answer, and is hidden. A table names each of its spectra, so it stays.
document.addEventListener("upload:failed", () => {
  if (record()) record().toggleAttribute("data-untested", !document.getElementById("routine-results").hidden);
  else if (queryOf(shownLink()).has("unknowns"))
    alertUser("The results on screen are still those of the earlier unknowns.");
});

document.addEventListener("view:answered", ({ detail: reply }) => {
  if (reply?.props["routine-answer"]) record()?.removeAttribute("data-untested");
});

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-shows-previous]")) return;
  record().removeAttribute("data-untested");
  clearAlerts();
});
