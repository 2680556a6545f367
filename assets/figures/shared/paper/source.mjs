// Reads a plot on the page: its figure as it is seen now, with what only serves the screen taken out.

import { post } from "../../../framework/shared/server.mjs";
import { shownLink } from "../../../framework/shared/view.mjs";
import { metaOf } from "../plots.mjs";

const HINT = "hint"; // the `name` of a trace, shape or annotation that is left out on paper
const FRAMES = ".panel, figure";

export const frameOf = (element) => element.closest(FRAMES);
export const plotIn = (frame) => frame.querySelector(".js-plotly-plot");
export const titleOf = (frame) => frame.getAttribute("aria-label") ?? frame.querySelector("h3").textContent;

/** What a panel shows in place of its plot, such as a table, if that has a download of its own. */
export const standInOf = (frame) => frame.querySelector("[data-saves]:not([hidden])");

/** The frames on the page that show a plot with something in it. */
export const framesOnPage = () =>
  [...document.querySelectorAll(`#page :is(${FRAMES})`)].filter(
    (frame) => plotIn(frame)?.offsetParent && plotIn(frame)._fullData?.length && !standInOf(frame),
  );

/** The figure, with its zoom and its 3D angle. A `form` names a part that draws the same data in another way. */
export async function figureOf(plot, form = "") {
  const shown = structuredClone({ data: plot.data, layout: plot.layout });
  // Plotly writes the angle to the layout only after a turn with the mouse, and not after one with a finger.
  const camera = plot._fullLayout.scene?._scene?.getCamera();
  if (camera) shown.layout.scene.camera = camera;
  const figure = form ? (await (await post("draw-part", { shown: shownLink(), id: form })).json()).figure : shown;
  if (form) figure.layout.xaxis.range = shown.layout.xaxis.range;

  const { key = {} } = figure.layout.meta ?? {};
  const layout = { ...figure.layout, ...key.layout };
  const notes = (layout.annotations ?? []).filter(({ name }) => name === HINT).map(({ text }) => plainText(text));
  for (const list of ["annotations", "shapes"]) layout[list] = (layout[list] ?? []).filter(({ name }) => name !== HINT);
  const data = [...figure.data, ...(key.data ?? [])];
  // On the page, a plot may leave its legend to its neighbour or to the text above it.
  const keyEntries = lessonKeyOf(plot);
  for (const trace of data) if (trace.meta?.legendOnPaper) trace.showlegend = true;
  if (layout.meta?.legendOnPaper || keyEntries.length || data.some(({ meta }) => meta?.class)) layout.showlegend = true;
  if (layout.coloraxis && data.some(({ marker }) => marker?.coloraxis)) layout.coloraxis.showscale = true;
  const isShown = ({ name, meta, visible = true }) => visible === true && (name !== HINT || meta?.class);
  return { data: [...data.filter(isShown), ...keyEntries], layout, notes };
}

/** A lesson's plot has its key in its caption. Each entry becomes a trace without points, in its colour on paper. */
function lessonKeyOf(plot) {
  const paper = plot.parentNode.appendChild(Object.assign(document.createElement("div"), { className: "on-paper" }));
  const entries = [...frameOf(plot).querySelectorAll("figcaption .key")].map((key) => {
    const { borderTopColor, borderTopStyle } = getComputedStyle(paper.appendChild(key.cloneNode()), "::before");
    const line = { color: borderTopColor, dash: { dashed: "dash", dotted: "dot" }[borderTopStyle] };
    return { type: "scatter", mode: "lines", x: [null], y: [null], name: key.innerHTML, line };
  });
  paper.remove();
  return entries;
}

/** A plot's axis titles, as a map from the title that the program gives to the one that is shown. */
export function axisTitlesOf(plot) {
  const axes = [...Object.entries(plot.layout), ...Object.entries(plot.layout.scene ?? {})];
  const shown = axes.filter(([name, axis]) => /^[xyz]axis\d*$/.test(name) && axis.title?.text);
  const texts = shown.map(([name, axis]) => [metaOf(plot).retitled?.[name], plainText(axis.title.text)]);
  return new Map(texts.map(([original, text]) => [original ?? text, text]));
}

/** A map from the name of each class in a plot to its colour. */
export function classColoursOf(plot) {
  const traces = [...plot.data, ...(metaOf(plot).key?.data ?? [])].filter(({ meta }) => meta?.class);
  return new Map(traces.map(({ meta, marker, line }) => [plainText(meta.class), marker?.color ?? line.color]));
}

/** Undoes `wrapped` and `escaped` in components/figures/base.py. */
const plainText = (text) =>
  text.replaceAll("<br>", " ").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
