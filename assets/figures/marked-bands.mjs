// Shades the marked bands in every plot along the spectra's axis. With the "mark" tool, a drag across the spectra marks
// a band, moves one or moves its edge, and a click marks one wavelength or unmarks a band. A band is [low, high].

import { queryOf } from "../framework/shared/links.mjs";
import { edit, marks, shownLink } from "../framework/shared/view.mjs";
import { onHover, onPress, reachOf, toolOf } from "./shared/gestures.mjs";
import { addPainter, curveOf, metaOf, nearestIndex, onNewPlot, plotAreaOf, repaint } from "./shared/plots.mjs";

const GRAB_DISTANCE = 5; // pixels on either side of an edge; our choice
const BUTTON_RADIUS = 7.5; // of a band's "unmark" button, in pixels, as for a range of wavelengths
const LEAST_WIDTH = 3; // pixels, so that a single wavelength shows
let draft = null; // the bands that are being marked, until the server confirms them

const repaintBands = () => ["bands", "bands-on-curve"].forEach((name) => repaint(name));
const isMarking = (plot) => toolOf(plot) === "mark";
const textOf = (bands) => bands.map(([low, high]) => (low === high ? low : `${low}-${high}`)).join(",");
const snapToAxis = (value) => marks.axis.x[nearestIndex(marks.axis.x, value)];

/** The bands are read from the link, so that they show on every page. A dash after a digit separates the two ends. */
function currentBands() {
  const text = queryOf(shownLink()).get("bands");
  const ends = text?.split(",").map((band) => band.split(/(?<=\d)-/).map(Number)) ?? [];
  return draft ?? ends.map(([low, high = low]) => [low, high]);
}

async function markBands(bands, options) {
  draft = bands;
  repaintBands();
  await edit({ bands: textOf(bands) }, options);
  if (draft === bands && !options?.quiet) draft = null;
  repaintBands();
}

function pixelsOf(band, plotArea) {
  const [left, right] = band.map(plotArea.x).sort((a, b) => a - b);
  const [middle, width] = [(left + right) / 2, Math.max(right - left, LEAST_WIDTH)];
  return { left: middle - width / 2, width, button: [middle, plotArea.top + plotArea.height - BUTTON_RADIUS - 4] };
}

/** The band under the pointer, if any, and whether the pointer is on one of its edges or on its button. */
function targetAt(plot, [x, y], event) {
  const [plotArea, reach] = [plotAreaOf(plot), reachOf(event, GRAB_DISTANCE)];
  const targets = currentBands().map((band, index) => {
    const { left, width, button } = pixelsOf(band, plotArea);
    if (Math.hypot(x - button[0], y - button[1]) <= reachOf(event, BUTTON_RADIUS + 2)) return { index, onButton: true };
    const distances = band.map((end) => Math.abs(plotArea.x(end) - x));
    const edge = distances[0] < distances[1] ? 0 : 1;
    const isInside = x > left && x < left + width;
    const isOnEdge = distances[edge] <= (isInside ? Math.min(reach, width / 4) : reach); // a narrow band can be moved too
    if (isOnEdge && band[0] !== band[1]) return { index, edge };
    return isInside || isOnEdge ? { index } : null;
  });
  return targets.find((each) => each?.onButton) ?? targets.find((each) => each && "edge" in each) ?? targets.find(Boolean);
}

function bandsAfterDrag(bands, target, from, to) {
  const ordered = (...ends) => ends.map(snapToAxis).sort((a, b) => a - b);
  if (!target) return [...bands, ordered(from, to)];
  const [low, high] = bands[target.index];
  const shift = Math.max(marks.axis.x[0] - low, Math.min(marks.axis.x.at(-1) - high, to - from));
  const moved = "edge" in target ? ordered(target.edge ? low : high, to) : ordered(low + shift, high + shift);
  return bands.with(target.index, moved);
}

onNewPlot((plot) => {
  onPress(plot, (start, event) => {
    if (!isMarking(plot)) return;
    const [before, target, gesture] = [currentBands(), targetAt(plot, start, event), Symbol()];
    const from = plotAreaOf(plot).valueAt(start[0]);
    let bands = before;
    return {
      click() {
        if (target?.onButton) markBands(before.toSpliced(target.index, 1));
        else if (!target) markBands(bandsAfterDrag(before, null, from, from));
      },
      move([x]) {
        const next = bandsAfterDrag(before, target, from, plotAreaOf(plot).valueAt(x));
        const isDistinct = new Set(next.map(String)).size === next.length; // two bands that met would become one
        if (isDistinct && textOf(next) !== textOf(bands)) markBands((bands = next), { gesture, quiet: true });
      },
      end: ({ type }) => markBands(type === "pointerup" ? bands : before, { gesture }),
    };
  });
  onHover(plot, (point, event) => {
    if (!isMarking(plot)) return;
    const target = point && targetAt(plot, point, event);
    plot.dataset.cursor = !target ? "" : target.onButton ? "pointer" : "edge" in target ? "resize" : "move";
  });
});

let painted = "";
document.addEventListener("view:answered", () => {
  const bands = textOf(currentBands());
  if (bands !== painted) repaintBands();
  painted = bands;
});

addPainter("bands", 4, (plot, pen) => {
  const plotArea = metaOf(plot).wavelengths && plotAreaOf(plot);
  for (const band of plotArea ? currentBands() : []) {
    const { left, width, button } = pixelsOf(band, plotArea);
    pen("rect", { class: "marked", x: left, y: plotArea.top, width, height: plotArea.height });
    if (!metaOf(plot).picks) continue;
    const [x, y] = button;
    pen("circle", { class: "remove unmark", cx: x, cy: y, r: BUTTON_RADIUS });
    pen("path", { class: "remove-cross unmark", d: `M${x - 2.5} ${y - 2.5}l5 5m0-5l-5 5` });
  }
});

// In the biplot, a band is a stretch of the curve of wavelengths.
addPainter("bands-on-curve", 4, (plot, pen) => {
  const curve = curveOf(plot);
  for (const [low, high] of curve ? currentBands() : []) {
    const [{ wavelengths }, plotArea] = [curve.meta, plotAreaOf(plot)];
    const [first, last] = [low, high].map((end) => nearestIndex(wavelengths, end));
    const pixel = (_, step) => [plotArea.x(curve.x[first + step]), plotArea.y(curve.y[first + step])];
    const points = Array.from({ length: last - first + 1 }, pixel);
    pen("path", { class: "marked-stretch", d: `M${points[0]}L${points.join("L")}` });
  }
});
