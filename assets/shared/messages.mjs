// What the page tells the user in passing: refusals, notices and progress. All of it is set as text.

const tray = document.getElementById("messages");
const progress = document.getElementById("progress");

function show(text, role) {
  for (const earlier of tray.children) if (earlier.firstChild.textContent === text) earlier.remove();
  const message = document.getElementById("message").content.firstElementChild.cloneNode(true);
  message.setAttribute("role", role);
  message.firstChild.textContent = text;
  message.querySelector("button").onclick = () => message.remove();
  tray.append(message);
  if (tray.children.length > 4) tray.firstChild.remove();
  return message;
}

export function alertUser(text) {
  show(text, "alert");
}

export function alertIfTooLarge(what, bytes) {
  const limit = Number(document.body.dataset.uploadLimit);
  if (bytes > limit) alertUser(`${what}: ${Math.ceil(bytes / 1e6)} MB is past the limit of ${limit / 1e6} MB for one upload.`);
  return bytes > limit;
}

export function notify(text) {
  const message = show(text, "status");
  setTimeout(() => message.remove(), 3000 + 50 * text.length);
}

export function clearAlerts() {
  for (const message of tray.querySelectorAll("[role=alert]")) message.remove();
}

/** Shows `{what, share}`, where a share of null is unknown; null hides the bar. */
export function showProgress(state) {
  progress.hidden = !state;
  if (!state) return;
  progress.querySelector("span").textContent = state.what;
  const bar = progress.querySelector("progress");
  state.share === null ? bar.removeAttribute("value") : (bar.value = state.share);
}
