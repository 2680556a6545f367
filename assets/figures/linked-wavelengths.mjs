// Links the plots that show wavelengths: the wavelength under the pointer is marked in all.

import { marks } from "../framework/shared/view.mjs";
import { onHover } from "./shared/gestures.mjs";
import { addPainter, curveOf, metaOf, nearestIndex, onNewPlot, plotAreaOf, repaint } from "./shared/plots.mjs";

let hovered = null;

function wavelengthAt(plot, [x, y]) {
  const [plotArea, curve] = [plotAreaOf(plot), curveOf(plot)];
  if (metaOf(plot).wavelengths && marks.axis) return marks.axis.x[nearestIndex(marks.axis.x, plotArea.valueAt(x))];
  let [nearest, maxDistance] = [null, 10];
  curve?.meta.wavelengths.forEach((wavelength, index) => {
    const distance = Math.hypot(plotArea.x(curve.x[index]) - x, plotArea.y(curve.y[index]) - y);
    if (distance < maxDistance) [nearest, maxDistance] = [wavelength, distance];
  });
  return nearest;
}

onNewPlot((plot) => {
  onHover(plot, (point) => {
    const wavelength = point && wavelengthAt(plot, point);
    if (wavelength === hovered) return;
    hovered = wavelength;
    repaint("wavelength");
  });
});

addPainter("wavelength", 5, (plot, pen) => {
  const [plotArea, curve] = [plotAreaOf(plot), curveOf(plot)];
  if (hovered === null || !plotArea) return;
  if (metaOf(plot).wavelengths)
    pen("path", { class: "cursor", d: `M${plotArea.x(hovered)} ${plotArea.top}v${plotArea.height}` });
  if (!curve) return;
  const { wavelengths } = curve.meta;
  const index = nearestIndex(wavelengths, hovered);
  const span = marks.axis.x.at(-1) - marks.axis.x[0];
  if (Math.abs(wavelengths[index] - hovered) > span / 100) return; // this wavelength is not selected
  const [x, y] = [plotArea.x(curve.x[index]), plotArea.y(curve.y[index])];
  pen("circle", { class: "cursor-dot", cx: x, cy: y, r: 5 });
  pen("text", { class: "tip", x, y: y - 11, "text-anchor": "middle" }, `${wavelengths[index]} ${marks.axis.unit}`);
});
