// A cloud of three wavelengths with its three principal axes, and how much of its variance faces the viewer.

import { boxMark, camera, cloudMarks, orbit } from "./camera.mjs";
import { arrow, label } from "./marks.mjs";
import { degrees, orZero, percent } from "./numerals.mjs";
import { applied, dot } from "./vectors.mjs";

export function show({ points, low, high, covariance, axes, places }, state) {
  const view = camera(state);
  const total = covariance[0][0] + covariance[1][1] + covariance[2][2];
  const hidden = orZero(dot(view[2], applied(covariance, view[2])), total);
  const edge = (axis) => low.map((value, other) => (other === axis ? (value + high[axis]) / 2 : 1.12 * value));
  return {
    words: { turn: degrees(state.turn), tilt: degrees(state.tilt), hidden, seen: total - hidden, share: percent(1 - hidden / total) },
    marks: {
      space: [
        boxMark(low, high, view),
        ...places.map((place, axis) => label(applied(view, edge(axis)), place, "faint")),
        ...cloudMarks(points, view, "ink"),
        ...axes.map((axis, index) => arrow([0, 0], applied(view, axis), `${["one", "two", "three"][index]} thick`, `PC${index + 1}`)),
      ],
    },
  };
}

export const drags = () => ({ space: orbit });
