// Saves the mark and feedback of a hand-in when their field is left, so that going on to the next one doesn't lose them.
// Only changed fields are sent, because another tab may have saved the others. Whatever fails is sent again every few
// seconds. components/pages/lab/hand_ins.py draws the form.

import { alertUser, clearAlerts } from "../../framework/shared/messages.mjs";
import { act, isIdle } from "../../framework/shared/view.mjs";

const RESEND_INTERVAL = 2000; // milliseconds; our choice
const unsaved = new Map(); // id of a hand-in → the fields that the server doesn't have yet, and the student's name

const warningFor = (student) => `The mark for ${student} is not saved yet. Keep this page open, and it will keep trying.`;

async function send(grade, options) {
  const { fields, student } = grade;
  const reply = await act("grade-hand-in", fields, options);
  if (!reply || unsaved.get(fields.id) !== grade) return reply;
  unsaved.delete(fields.id);
  clearAlerts(warningFor(student));
  return reply;
}

document.addEventListener("change", ({ target }) => target.closest("[data-grades]")?.requestSubmit());

document.addEventListener("submit", async (event) => {
  const { grades: id, room, student } = event.target.dataset;
  if (!id) return;
  event.preventDefault();
  const fields = { room, id, ...unsaved.get(id)?.fields };
  for (const { name, value, dataset } of event.target.querySelectorAll("[name]")) {
    if (value !== dataset.value || name in fields) fields[name] = value;
  }
  const grade = { fields, student };
  unsaved.set(id, grade);
  if (!(await send(grade))) alertUser(warningFor(student));
});

/** The reply would then replace the newer text. Leaving the field sends it. */
function isBeingRewritten({ fields }) {
  const { form, name, value } = document.activeElement;
  return form?.dataset.grades === fields.id && name in fields && value !== fields[name];
}

setInterval(() => {
  if (!isIdle()) return;
  for (const grade of unsaved.values()) if (!isBeingRewritten(grade)) send(grade, { quiet: true, unasked: true });
}, RESEND_INTERVAL);

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
