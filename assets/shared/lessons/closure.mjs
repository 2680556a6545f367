// Mixtures in three dimensions, which fall onto a plane when their total is fixed.

import { camera, cloudMarks, orbit } from "./camera.mjs";
import { arrow, boxes, dots, label, line } from "./marks.mjs";
import { degrees, percent } from "./numerals.mjs";
import { applied, plus } from "./vectors.mjs";

export function show({ free, closed, blank, corners, names, variances }, state) {
  const view = camera(state);
  const seen = (point) => applied(view, point);
  const points = free.map((point, index) => plus(point, plus(closed[index], point, -1), state.fixed));
  const [v1, v2, v3] = variances[Math.round(state.fixed)];
  const shares = [v1, v2, v3].map((variance) => variance / (v1 + v2 + v3));
  return {
    words: { turn: degrees(state.turn), tilt: degrees(state.tilt), v1, v2, v3, total: state.fixed > 0.5 ? "1" : "anything from 0.2 to 1.6" },
    marks: {
      space: [
        line([...corners, corners[0]].map(seen), "faint dashed"),
        ...corners.map((corner, index) => arrow(seen(blank), seen(corner), ["one", "two", "three"][index], names[index])),
        dots([seen(blank)], "faint large hollow", "blank"),
        ...cloudMarks(points, view, "ink"),
      ],
      scree: shares.flatMap((share, index) => [
        boxes([[index - 0.3, 0]], [[index + 0.3, 100 * share]], "faint"),
        label([index, 100 * share + 4], share ? percent(share) : "none"),
      ]),
    },
  };
}

export const drags = () => ({ space: orbit });
