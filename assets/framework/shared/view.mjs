// Holds the view on screen. The only way to change it is to send a request to the server and apply the whole reply. One
// request runs at a time. Edits made meanwhile are merged, so a drag never builds up a backlog.
//
// A slow request is the exception: edits and links may overtake it, so that the page stays usable. When its reply comes,
// what it changed is added to the view that the user has reached by then. Actions always keep their order.

import { setProps, sketchProps } from "./drawing.mjs";
import { writeHistory } from "./history.mjs";
import { saveNow, saveSoon } from "./last-view.mjs";
import { dataIdOf, queryOf } from "./links.mjs";
import { drawLater, forgetParts, markOutdated } from "./later-parts.mjs";
import { alertUser, clearAlerts, notify, startTask } from "./messages.mjs";
import { readyFor } from "./plot-loader.mjs";
import { UNREACHABLE, post, prefix } from "./server.mjs";

const LONGEST_URL_QUERY = 2000; // characters, our choice; a longer query goes after "#", which is not sent to servers
const OVERTAKE_DELAY = 1000; // milliseconds after which a request counts as slow; our choice

/** What the server last sent for drawing over the plots: the axis, the selected wavelengths and the selected samples. */
export const marks = {};
let shown = null;
// Kept with each entry of the browser's history. `made` lists the versions that this tab has made up to that entry.
// `working` is false while a link or an old version is only being looked at, which must not replace the saved view.
let historyEntry = history.state ?? { made: [], working: false };
let gestureInHistory = null;
let layoutIsReady = false;
let current = null; // the job whose request is under way
let overtaken = null; // a slow job that goes on in the background
const queue = [];

export const shownLink = () => shown;
export const isIdle = () => !current && !overtaken && !queue.length;

/** The link once the edits under way have been answered, such as that of a field which has just lost the focus. */
export async function editedLink() {
  const edits = [overtaken, current, ...queue].filter((job) => job?.message.changes);
  await Promise.all(edits.map((job) => job.done));
  return shown;
}

/**
 * Sets entries of the link's query. Edits that share a `gesture` make one entry in the browser's history. A `quiet`
 * edit shows no message if it fails.
 */
export function edit(changes, { gesture = null, quiet = false } = {}) {
  const last = queue.at(-1);
  if (last?.message.changes && last.gesture === gesture) {
    Object.assign(last.message.changes, changes);
    last.quiet = quiet;
    return last.done;
  }
  return enqueue({ changes: { ...changes } }, { gesture, quiet });
}

/**
 * Runs an action on the server. With `unasked`, the page started it and not the user, so it adds no history entry. With
 * a `title`, its progress bar shows at once.
 */
export function act(action, fields = {}, options = {}) {
  const newest = queue.at(-1) ?? [current, overtaken].find((job) => job && !job.isAnswered);
  const isRepeat = JSON.stringify(newest?.message) === JSON.stringify({ action, fields }); // such as Enter pressed twice
  return isRepeat ? newest.done : enqueue({ action, fields }, options);
}

export const go = (link) => enqueue({ go: link });
export const goToPage = (page) => enqueue({ page });
export const followLocation = () => enqueue({ go: linkInLocation() }, { fromHistory: true, entry: history.state });

export function urlOf(link) {
  const [path, query] = link.split("?");
  return prefix + path.slice(1) + (query ? (query.length > LONGEST_URL_QUERY ? "#?" : "?") + query : "");
}

function linkInLocation() {
  const query = location.hash.startsWith("#?") ? location.hash.slice(1) : location.search;
  return "/" + location.pathname.slice(prefix.length) + query;
}

function enqueue(message, options = {}) {
  const job = { message, gesture: null, ...options };
  job.done = new Promise((resolve) => (job.resolve = resolve));
  queue.push(job);
  advanceQueue();
  return job.done;
}

function advanceQueue() {
  const [next] = queue;
  const mayOvertake = next && !next.message.action && !next.fromHistory;
  if (mayOvertake && current?.isSlow && !current.isAnswered && !current.fromHistory && shown && !overtaken) {
    [overtaken, current] = [current, null];
    if (makesNeedless(next.message, overtaken.message)) overtaken.task.cancel();
  }
  if (next && layoutIsReady && !current && (!overtaken || (mayOvertake && !overtaken.isAnswered))) {
    current = queue.shift();
    current.finished = run(current);
  }
  if (isIdle()) document.body.removeAttribute("aria-busy");
  else document.body.setAttribute("aria-busy", "true");
  if (!current) drawParts();
}

const drawParts = () => drawLater(() => (current ? null : shown));

/** Whether a new message replaces everything that an earlier one asked for. */
function makesNeedless(next, earlier) {
  if (earlier.action) return false;
  if (earlier.changes && next.changes) return Object.keys(earlier.changes).every((name) => name in next.changes);
  return Boolean(next.go || (next.page && earlier.page));
}

async function run(job) {
  const [from, versions] = [shown, versionsToUndoAndRedo(job)];
  job.task = startTask(job.title ?? "Working", {
    delay: job.title ? 0 : undefined,
    hidden: job.unasked,
    cancellable: !versions.undo && !versions.redo,
  });
  const slowTimer = setTimeout(() => {
    job.isSlow = true;
    advanceQueue();
  }, OVERTAKE_DELAY);
  let reply = null;
  try {
    if (job.message.go || job.message.action === "open") await saveNow();
    const answer = await (await post("draw", { shown: from, ...job.message, ...versions }, job.task)).json();
    job.isAnswered = true;
    await readyFor(answer);
    if (job === overtaken) await current?.finished;
    reply = shown === from ? answer : await catchUp(answer, from, job.task);
    applyReply(reply, job);
  } catch (error) {
    if (!job.quiet && !job.task.signal.aborted) {
      clearAlerts(UNREACHABLE); // a refusal shows that the server is back
      alertUser(error.message);
    }
    if (job.fromHistory && shown) writeHistory(historyEntry, urlOf(shown));
    if (job.task.signal.aborted && !shown) go("/"); // or the window would stay empty
  }
  job.isAnswered = true;
  clearTimeout(slowTimer);
  job.task.end();
  document.dispatchEvent(new CustomEvent("view:answered", { detail: reply }));
  job.resolve(reply);
  // Let the plots paint, or a live drag would show only its last state.
  await new Promise((resolve) => setTimeout(resolve));
  if (job === overtaken) overtaken = null;
  else current = null;
  advanceQueue();
}

/** Redraws an overtaken reply for the view that is now on screen. The server has its results in the cache. */
async function catchUp(late, from, task) {
  const opensOtherData = dataIdOf(late.link) !== dataIdOf(from) && !late.made.length;
  const link = dataIdOf(shown) === dataIdOf(from) ? mergedLink(from, late.link, shown, opensOtherData) : shown;
  const reply = await (await post("draw", { shown, go: link }, task)).json();
  for (const list of ["notices", "alerts", "made"]) reply[list] = [...late[list], ...reply[list]];
  return reply;
}

/** Combines two links that were both made from `base`. Where both changed the same entry, the newer one counts. */
function mergedLink(base, older, newer, keepsOlderQuery) {
  const [was, result, now] = [base, older, newer].map((link) => new URL(link, location.origin));
  if (now.pathname !== was.pathname) result.pathname = now.pathname;
  for (const name of keepsOlderQuery ? [] : [...was.searchParams.keys(), ...now.searchParams.keys()]) {
    const value = now.searchParams.get(name);
    if (value === was.searchParams.get(name)) continue;
    value === null ? result.searchParams.delete(name) : result.searchParams.set(name, value);
  }
  return result.pathname + result.search;
}

/** The versions of the data set that Back should undo, or that Forward should redo. */
function versionsToUndoAndRedo(job) {
  if (!job.entry) return {};
  const onlyIn = (one, other) => one.made.filter((id) => !other.made.includes(id));
  return { undo: onlyIn(historyEntry, job.entry).reverse().join(" "), redo: onlyIn(job.entry, historyEntry).join(" ") };
}

function historyEntryAfter(reply, job) {
  const { go, action, page } = job.message;
  const made = [...(job.entry ?? historyEntry).made, ...reply.made];
  if (job.entry) {
    const sameDataSet = dataIdOf(reply.link) === dataIdOf(shown) || made.length !== historyEntry.made.length;
    return { made, working: job.entry.working || (historyEntry.working && sameDataSet) };
  }
  if (go) return { made, working: queryOf(go).has("reopen") };
  if (action === "open-version") return { made, working: false };
  return { made, working: historyEntry.working || (reply.undoable && !page && !job.unasked) };
}

function applyReply(reply, job) {
  const linkChanged = reply.link !== shown;
  historyEntry = historyEntryAfter(reply, job);
  if (historyEntry.working) saveSoon(reply.link);
  if (job.fromHistory && !job.entry && !queue.some((next) => next.fromHistory)) {
    const reopened = historyEntry.working; // the address must then hold the view, or a reload would reopen it again
    writeHistory(historyEntry, reopened ? urlOf(reply.link) : undefined);
  }
  const continuesGesture = job.gesture !== null && job.gesture === gestureInHistory;
  if (!job.fromHistory && (linkChanged || continuesGesture)) {
    const push = reply.undoable && !job.unasked && !continuesGesture;
    writeHistory(historyEntry, urlOf(reply.link), { push, moreToCome: job.quiet && continuesGesture });
    if (push) gestureInHistory = job.gesture;
  }
  if (reply.props.page) {
    forgetParts();
    if (shown && !job.message.action) scrollTo(0, 0);
  }
  shown = reply.link;
  document.title = reply.title;
  if (linkChanged && reply.undoable && !job.unasked) clearAlerts();
  clearAlerts(UNREACHABLE);
  reply.alerts.forEach(alertUser);
  reply.notices.forEach(notify);
  Object.assign(marks, reply.marks);
  markOutdated(reply.later, { resume: !job.unasked });
  const refits = job.gesture !== null || job.message.changes?.wavelengths !== undefined;
  if (refits && !reply.props.page) sketchProps(reply.props, job.quiet);
  else setProps(reply.props);
}

// Another tab may have edited the data set that this one shows.
addEventListener("focus", () => {
  if (!shown?.includes("?")) return;
  markOutdated(["version-notes"]);
  drawParts();
});

(function waitForLayout() {
  layoutIsReady = Boolean(document.getElementById("page"));
  layoutIsReady ? advanceQueue() : setTimeout(waitForLayout, 10);
})();
