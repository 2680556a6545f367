// Passes the props in the server's reply to the page's components.
//
// Plotly takes about 25 ms to draw even a small figure, and a refit changes four. So those figures are first sketched
// on a canvas. Plotly draws them once the sketch is on screen or, during a drag, when the pointer pauses.

import { fitToScreen } from "../../figures/shared/narrow-screen.mjs";
import { allPlots, onNewPlot } from "../../figures/shared/plots.mjs";
import { canSketch, eraseSketch, sketch } from "../../figures/shared/sketch/figure.mjs";

const PAUSE = 350; // milliseconds without a new reply that count as a pause in a drag; our choice
const sketchedFigures = new Map(); // id of a graph → the figure that is sketched on it
let replies = 0;

const plotOf = (id) => document.getElementById(id)?.querySelector(".js-plotly-plot");
export const afterNextPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export function setProps(propsById) {
  if (propsById.page) sketchedFigures.clear();
  for (const [id, props] of Object.entries(propsById)) {
    if (props.figure) sketchedFigures.delete(id);
    fitToScreen(props);
    if (Object.keys(props).length) window.dash_clientside.set_props(id, props);
  }
}

/** Like `setProps`, but sketches the figures that can be sketched. `moreToCome` is true during a drag. */
export function sketchProps(propsById, moreToCome) {
  const others = { ...propsById };
  for (const [id, props] of Object.entries(propsById)) {
    const { figure } = props;
    if ("children" in props && isShown(id, props)) delete others[id];
    if (!figure || !plotOf(id) || !canSketch(plotOf(id), figure)) continue;
    sketch(plotOf(id), figure);
    sketchedFigures.set(id, figure);
    delete others[id];
  }
  setProps(others);
  const thisReply = ++replies;
  afterNextPaint().then(() => setTimeout(() => thisReply === replies && replaceSketches(), moreToCome ? PAUSE : 0));
}

/** Has Plotly draw all the sketched figures in one go, which saves the frames in between. */
function replaceSketches() {
  setProps(Object.fromEntries([...sketchedFigures].map(([id, figure]) => [id, { figure }])));
}

/** Whether a component has these props already. Dash would build its children again all the same. */
function isShown(id, props) {
  const shown = window.dash_component_api.getLayout(id)?.props ?? {};
  return Object.entries(props).every(([name, value]) => JSON.stringify(value) === JSON.stringify(shown[name]));
}

onNewPlot((plot) => {
  plot.on("plotly_react", () => sketchedFigures.size || allPlots().forEach(eraseSketch));
});
