// Two wavelengths slide along the spectra, and each spectrum is a point at its two values.

import { dots, sticks, upright } from "./marks.mjs";
import { nearest } from "./vectors.mjs";

export function show({ stops, places, values, sample, floor }, { first, second }) {
  const [x1, x2] = [sample[first], sample[second]];
  return {
    words: { first: places[first], second: places[second], x1, x2 },
    marks: {
      spectra: [
        upright(stops[first], "one thick", places[first]),
        upright(stops[second], "two thick", places[second]),
        dots([[stops[first], x1]], "one large"),
        dots([[stops[second], x2]], "two large"),
      ],
      cloud: [
        dots(values.map((row) => [row[first], row[second]]), "faint"),
        sticks([[x1, floor]], [[x1, x2]], "one dashed"),
        sticks([[floor, x2]], [[x1, x2]], "two dashed"),
        dots([[x1, x2]], "ink large"),
      ],
    },
  };
}

export const drags = ({ stops }) => ({
  spectra: ({ x }, press) => ({
    [nearest([stops[press.state.first], stops[press.state.second]], press.x) ? "second" : "first"]: nearest(stops, x),
  }),
});

export const saved = ({ stops }, { first, second }) => (first === second ? {} : { at: `${stops[first]},${stops[second]}` });
