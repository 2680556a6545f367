// A view of three dimensions from any side, without perspective, so that lengths on the screen are true projections.

import { dots, sticks } from "./marks.mjs";
import { applied, clamped, dot, unit } from "./vectors.mjs";

/** The directions of the screen's right, its top, and the viewer. */
export function camera({ turn, tilt }) {
  const [[cos, sin], [level, rise]] = [unit(turn), unit(tilt)];
  return [[-sin, cos, 0], [-rise * cos, -rise * sin, level], [level * cos, level * sin, rise]];
}

/** Nearer points are drawn stronger. */
export function cloudMarks(points, view, look) {
  const side = (near) => points.filter((point) => dot(point, view[2]) >= 0 === near).map((point) => applied(view, point));
  return [dots(side(false), `${look} pale`), dots(side(true), look)];
}

/** The edges of the box between two corners. */
export function boxMark(low, high, view) {
  const corner = (bits) => applied(view, low.map((value, axis) => (bits & (1 << axis) ? high[axis] : value)));
  const edges = [...Array(8).keys()].flatMap((bits) => [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => [bits, bits | bit]));
  return sticks(edges.map(([from]) => corner(from)), edges.map(([, to]) => corner(to)), "faint thin");
}

export function orbit({ left, top }, press) {
  const turn = press.state.turn - (left - press.left) / 2;
  return { turn: turn - 360 * Math.round(turn / 360), tilt: clamped(press.state.tilt + (top - press.top) / 2, -90, 90) };
}
