// Runs one step of a lesson. It keeps the `state` (the numbers that the controls set) and shows what the step's script
// computes from it. The `cue` comes from the server, with the script's name, its data and the starting state.
//
// A script exports:
// - `show(data, state)`, which returns `{words, marks, sight}`: the text for each slot, the marks for each plot and,
// optionally, the points that each plot should zoom to fit.
// - optionally `drags(data)`, which returns for each plot a function from the pointer's position to a change of state.
// - optionally `saved(data, state)`, which returns the entries to save in the link.

import { onPress, reachOf } from "../../../figures/shared/gestures.mjs";
import { addPainter, onNewPlot, overlayOf, plotAreaOf, repaint } from "../../../figures/shared/plots.mjs";
import { queryOf } from "../../../framework/shared/links.mjs";
import { edit, shownLink } from "../../../framework/shared/view.mjs";
import { paint } from "./marks.mjs";
import { formatNumber } from "./numerals.mjs";
import { zoomToFit } from "./sight.mjs";

let playing = null;
let animationFrame = null;
let unsaved = 0; // drags and edits under way, whose state a redrawn step must not undo

const all = (selector) => document.querySelectorAll(`#lesson ${selector}`);
const nameOf = (plot) => plot.closest("[data-plot]")?.dataset.plot;

export async function play(cue, over) {
  const script = await import(`./${cue.script}.mjs`);
  if (over.aborted) return;
  const same = playing?.step === cue.step;
  const data = decodeArrays(cue.data);
  const state =
    same && (unsaved || matchesLink(script.saved?.(data, playing.state))) ? playing.state : { ...cue.start };
  if (playing && !same) scrollToStepStart();
  cancelAnimationFrame(animationFrame);
  playing = {
    step: cue.step,
    script,
    data,
    state,
    over,
    still: decodeArrays(cue.still),
    drags: script.drags?.(data) ?? {},
  };
  for (const figure of all("[data-plot]")) figure.toggleAttribute("data-drags", figure.dataset.plot in playing.drags);
  updateState({});
}

/** React may show the reply to an early edit after later edits were saved. The link is then newer than the cue. */
function matchesLink(saved = {}) {
  const [entries, query] = [Object.entries(saved), queryOf(shownLink())];
  return entries.length > 0 && entries.every(([name, text]) => query.get(name) === text);
}

function scrollToStepStart() {
  document.querySelector("#lesson article").scrollTo(0, 0);
  scrollTo(0, 0);
  if (document.activeElement.matches("body, footer *"))
    document.getElementById("step-title").focus({ preventScroll: true });
}

function updateState(change) {
  if (!playing) return;
  const state = Object.assign(playing.state, change);
  if (playing.over.aborted) return; // the step is being redrawn, and will use this state
  const { words, marks, sight } = playing.script.show(playing.data, state);
  Object.assign(playing, { marks, sight });
  const text = (name) => (typeof words[name] === "number" ? formatNumber(words[name]) : (words[name] ?? ""));
  for (const slot of all("[data-slot]")) {
    const word = text(slot.dataset.slot);
    slot.textContent = slot.matches(".operand") && word.startsWith("−") ? `(${word})` : word;
  }
  for (const slider of all("[data-control]")) {
    slider.value = state[slider.dataset.control];
    slider.setAttribute("aria-valuetext", text(slider.dataset.control));
  }
  for (const button of all("[data-jump]")) {
    const [[name, to]] = Object.entries(JSON.parse(button.dataset.jump));
    button.setAttribute("aria-pressed", state[name] === to);
  }
  for (const button of all("[data-switch]")) button.setAttribute("aria-checked", state[button.dataset.switch] > 0.5);
  repaint("lesson");
}

function jumpTo(change) {
  cancelAnimationFrame(animationFrame);
  updateState(change);
}

function animateTo(to, seconds) {
  if (matchMedia("(prefers-reduced-motion)").matches) return jumpTo(to);
  const [from, start] = [{ ...playing.state }, performance.now()];
  (function advance() {
    const time = (performance.now() - start) / (1000 * seconds);
    if (time >= 1) return jumpTo(to);
    const eased = time * time * (3 - 2 * time);
    jumpTo(Object.fromEntries(Object.keys(to).map((name) => [name, from[name] + eased * (to[name] - from[name])])));
    animationFrame = requestAnimationFrame(advance);
  })();
}

async function save() {
  if (!playing.script.saved) return;
  unsaved++;
  await edit(playing.script.saved(playing.data, playing.state), { gesture: playing.step });
  unsaved--;
}

/** Turns the arrays that `figures.base.packed` wrote into numbers, and a matrix into its rows. */
function decodeArrays(sent) {
  if (sent === null || typeof sent !== "object") return sent;
  if (Array.isArray(sent)) return sent.map(decodeArrays);
  if (!["f4", "f8"].includes(sent.dtype))
    return Object.fromEntries(Object.entries(sent).map(([name, each]) => [name, decodeArrays(each)]));
  const text = atob(sent.bdata);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const values = Array.from(sent.dtype === "f8" ? new Float64Array(bytes.buffer) : new Float32Array(bytes.buffer));
  if (!sent.shape) return values;
  const [rows, columns] = sent.shape.split(",").map(Number);
  return Array.from({ length: rows }, (_, row) => values.slice(row * columns, (row + 1) * columns));
}

document.addEventListener(
  "input",
  ({ target }) => target.dataset.control && jumpTo({ [target.dataset.control]: +target.value }),
);
document.addEventListener("change", ({ target }) => target.dataset.control && save());
document.addEventListener("click", ({ target }) => {
  const button = target.closest("#lesson button")?.dataset ?? {};
  if (button.jump) jumpTo(JSON.parse(button.jump));
  if (button.glide) animateTo(JSON.parse(button.glide), button.seconds);
  if (button.switch) animateTo({ [button.switch]: playing.state[button.switch] > 0.5 ? 0 : 1 }, 0.6);
});

addPainter("lesson", 5, (plot, pen) => {
  const [name, plotArea] = [nameOf(plot), plotAreaOf(plot)];
  if (!name || !plotArea || !playing?.marks || playing.over.aborted) return;
  const marks = [...(playing.still[name] ?? []), ...(playing.marks[name] ?? [])];
  paint(
    marks.map((mark) => ({ x: playing.data.x, ...mark })),
    plotArea,
    pen,
  );
  if (playing.sight?.[name]) zoomToFit(plot, playing.sight[name]);
});

/** Whether a point is within reach of a large dot or a thick line, which are the marks that follow a drag. */
function isOnHandle(plot, [x, y], reach) {
  return [...overlayOf(plot).querySelectorAll("path:is(.large, .thick)")].some((path) => {
    const steps = 100;
    const outline = Array.from({ length: steps + 1 }, (_, step) =>
      path.getPointAtLength((path.getTotalLength() * step) / steps),
    );
    return outline.some((point) => Math.hypot(point.x - x, point.y - y) <= reach);
  });
}

onNewPlot((plot) =>
  onPress(plot, (pressed, event) => {
    const drag = playing.drags[nameOf(plot)];
    if (!drag) return;
    const pointer = ([left, top]) => {
      const plotArea = plotAreaOf(plot);
      const within = (value, least, length) => Math.min(Math.max(value, least), least + length);
      const [bottom, topValue] = plot.layout.yaxis.range;
      const y =
        topValue +
        ((within(top, plotArea.top, plotArea.height) - plotArea.top) / plotArea.height) * (bottom - topValue);
      return { x: plotArea.valueAt(within(left, plotArea.left, plotArea.width)), y, left, top, plotArea };
    };
    const press = { ...pointer(pressed), state: { ...playing.state } };
    let hasMoved = false;
    const move = (point) => {
      if (!hasMoved) unsaved++;
      hasMoved = true;
      jumpTo(drag(pointer(point), press));
    };
    const end = () => save().then(() => unsaved--);
    const click = () => {
      move(pressed);
      end();
    };
    return { move, end, click, grabs: isOnHandle(plot, pressed, reachOf(event, 0)) };
  }),
);
