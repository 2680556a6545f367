// Finds Plotly's graphs as they appear, and gives each an SVG overlay on which scripts draw marks.
//
// Redrawing a figure for a highlight takes hundreds of milliseconds, and drawing over it takes about one. To line up
// with the plot, this file has to read Plotly's private layout. The browser tests catch changes to that layout.

const SVG = "http://www.w3.org/2000/svg";
const painters = new Map();
const newPlotListeners = [];
const registeredPlots = new WeakSet();

export const allPlots = () =>
  [...document.querySelectorAll(".js-plotly-plot")].filter((plot) => registeredPlots.has(plot));
export const metaOf = (plot) => plot.layout.meta ?? {};
export const tracesOf = (plot) => plot.sketch?.traces ?? plot._fullData.filter((trace) => trace.visible === true);
export const panelOf = (plot) => plot.closest(".panel");

/** The biplot's curve or arrowheads: a trace with one point for each of `meta.wavelengths`. */
export const curveOf = (plot) => tracesOf(plot).find((trace) => trace.meta?.wavelengths);

export function onNewPlot(listener) {
  newPlotListeners.push(listener);
  allPlots().forEach(listener);
}

/**
 * Registers `paint(plot, pen)`, which draws one kind of mark whenever a plot changes. `pen(tag, attributes, text)` adds
 * an SVG element. Marks with a higher `order` lie on top.
 */
export function addPainter(name, order, paint) {
  painters.set(name, { order, paint });
}

export function repaint(name, plots = allPlots()) {
  for (const plot of plots) {
    const layer = layerOf(plot, name);
    layer.replaceChildren();
    painters.get(name).paint(plot, (tag, attributes, text) => appendSvgElement(layer, tag, attributes, text));
  }
}

export const repaintAll = (plot) => painters.forEach((_, name) => repaint(name, [plot]));

/**
 * The rectangle inside a trace's axes (by default the plot's first pair) in pixels, with functions that convert between
 * data values and pixels. It is null for a 3D plot.
 */
export function plotAreaOf(plot, trace = {}) {
  if (plot.sketch) return plot.sketch.plotArea;
  const [xAxis, yAxis] = [trace.xaxis ?? "x", trace.yaxis ?? "y"].map(
    (id) => plot._fullLayout[id[0] + "axis" + id.slice(1)],
  );
  if (!xAxis?._length || !yAxis?._length) return null;
  const [left, top, width, height] = [xAxis._offset, yAxis._offset, xAxis._length, yAxis._length];
  return {
    left,
    top,
    width,
    height,
    x: (value) => left + xAxis.c2p(value),
    y: (value) => top + yAxis.c2p(value),
    valueAt: (pixel) => xAxis.p2c(pixel - left),
    contains: (x, y) => x >= left && x <= left + width && y >= top && y <= top + height,
  };
}

export function pointerIn(plot, event) {
  const box = plot.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** The index of the element of an ascending array that is nearest to a value. */
export function nearestIndex(ascending, value, length = ascending.length) {
  let [low, high] = [0, length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    ascending[middle] < value ? (low = middle) : (high = middle);
  }
  return value - ascending[low] <= ascending[high] - value ? low : high;
}

export const overlayOf = (plot) => plot.querySelector(".overlay");

function appendSvgElement(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function layerOf(plot, name) {
  let overlay = overlayOf(plot);
  if (!overlay) {
    overlay = appendSvgElement(plot, "svg", { class: "overlay", "aria-hidden": "true" });
    plot.querySelector(".main-svg:last-of-type").before(overlay); // under the hover labels
  }
  let layer = overlay.querySelector(`[data-layer=${name}]`);
  if (!layer) {
    layer = appendSvgElement(overlay, "svg", { "data-layer": name });
    overlay.append(...[...overlay.children].sort((a, b) => orderOf(a) - orderOf(b)));
  }
  const { l, t, w, h } = plot._fullLayout._size; // a nested <svg> clips the marks to the axes
  for (const [name, value] of Object.entries({ x: l, y: t, width: w, height: h, viewBox: `${l} ${t} ${w} ${h}` })) {
    layer.setAttribute(name, value);
  }
  return layer;
}

const orderOf = (layer) => painters.get(layer.dataset.layer).order;

function registerPlot(plot) {
  if (registeredPlots.has(plot) || !plot._fullLayout?._size || !plot.on || plot.matches(".on-paper")) return;
  registeredPlots.add(plot);
  plot.on("plotly_afterplot", () => repaintAll(plot));
  plot.on("plotly_relayouting", () => repaintAll(plot));
  for (const listener of newPlotListeners) listener(plot);
  repaintAll(plot);
}

// dcc.Graph changes its plot's class when a figure has been drawn.
new MutationObserver((changes) => {
  for (const { target } of changes) if (target.classList.contains("js-plotly-plot")) registerPlot(target);
}).observe(document.body, { subtree: true, attributeFilter: ["class"] });
