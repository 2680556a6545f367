// Lays plots out as one SVG file of a stated width, with their legends and, if there are several, the letters (a), (b), …

import { discard, drawHidden, marksOf, svgOf } from "./drawing.mjs";
import { drawKey, entriesOf, merged } from "./key.mjs";
import { stack, titleStack } from "./stack.mjs";
import { FONT, needsFullWidth, straightenNumbers, styleForPaper } from "./style.mjs";

export const MM_PER_INCH = 25.4;
const PIXELS_PER_MM = 96 / MM_PER_INCH; // as in CSS
const PIXELS_PER_POINT = 96 / 72;
// These four are our choice. Lengths are in mm.
const ASPECT = 0.72;
const TALLEST_BY_DEFAULT = 110;
const HEIGHT_OF_A_CURVE = 17;
const WIDEST_KEY_BESIDE = 0.3; // of the figure's width

export const letterOf = (index) => `(${String.fromCharCode(97 + index)})`;
export const svgFile = ({ svg }) => new Blob([svg], { type: "image/svg+xml" });

/**
 * Each of `panels` is `{figure, parent, stacked}`, and its figure is used up. `width` and `height`, which is that of one
 * plot and may be 0 for a default, are in mm, and `fontSize` is in points. Returns `{svg, width, height}`, in mm.
 */
export async function drawSheet(panels, { width, height, fontSize, columns, withChoices }) {
  const sheet = { width: width * PIXELS_PER_MM, fontSize: fontSize * PIXELS_PER_POINT, pieces: [], height: 0 };
  const sharedKey = takeSharedKey(panels);
  try {
    for (const [index, panel] of panels.entries()) {
      const isAloneInRow = index === panels.length - 1 && index % columns === 0;
      const fillsRow = isAloneInRow && panel.figure.layout.meta?.wavelengths; // spectra gain from being wide
      const inRow = fillsRow ? 1 : Math.min(columns, panels.length);
      const curves = panel.stacked ? stack(panel.figure) : 0;
      const aspect = panel.figure.layout.scene || panel.figure.layout.meta?.square ? 1 : ASPECT;
      const usual = Math.min(TALLEST_BY_DEFAULT, (aspect * width) / Math.min(columns, panels.length));
      panel.height = PIXELS_PER_MM * (height || Math.max(usual, HEIGHT_OF_A_CURVE * (curves + 0.7)));
      panel.width = sheet.width / inRow;
      panel.left = (index % columns) * panel.width;
      panel.letter = panels.length > 1 ? letterOf(index) : "";
    }
    const rows = Array.from({ length: Math.ceil(panels.length / columns) }, (_, row) =>
      panels.slice(row * columns, (row + 1) * columns),
    );
    for (const row of rows) {
      const tallest = Math.max(...row.map((panel) => panel.height));
      for (const panel of row) await drawPanel(Object.assign(panel, { height: tallest }), sheet);
    }
    await alignAxes(panels);
    for (const row of rows) await placeRow(row, sheet, withChoices);
  } finally {
    for (const { plot } of panels) if (plot) discard(plot);
  }
  if (sharedKey.entries.length) {
    const key = await drawKey(sharedKey.entries, sharedKey.title, sheet);
    place(sheet, key.svg, 0, sheet.height);
    sheet.height += key.height;
  }
  return asFile(sheet, width);
}

/** Gives each panel its legend's entries. Classes that are in several panels go to one legend under them all. */
function takeSharedKey(panels) {
  for (const panel of panels) {
    panel.entries = panel.stacked ? [] : entriesOf(panel.figure);
    panel.keyTitle = panel.figure.layout.legend?.title?.text ?? "";
  }
  const isClass = ({ meta }) => meta?.class;
  const sharing = panels.filter((panel) => panel.entries.some(isClass));
  if (sharing.length < 2) return { entries: [] };
  const entries = sharing.flatMap((panel) => panel.entries.splice(0));
  return { entries: merged(entries), title: sharing.find((panel) => panel.keyTitle)?.keyTitle ?? "" };
}

async function drawPanel(panel, { fontSize }) {
  const { entries, keyTitle, width, height, letter } = panel;
  if (entries.length && !letter && !needsFullWidth(panel.figure)) {
    const key = await drawKey(entries, keyTitle, { width, fontSize, upright: true });
    if (key.width <= WIDEST_KEY_BESIDE * width && key.height <= height) panel.keyBeside = key;
  }
  if (entries.length && !panel.keyBeside) panel.keyBelow = await drawKey(entries, keyTitle, { width, fontSize });
  const room = { width: width - (panel.keyBeside?.width ?? 0), height, fontSize, top: letter ? 1.3 * fontSize : 0 };
  styleForPaper(panel.figure, room);
  if (panel.stacked) titleStack(panel.figure);
  panel.plot = await drawHidden(panel.figure, panel.parent);
  await straightenNumbers(panel.plot);
}

/** Plots above each other get the same left margin and, if they share the spectra's axis, the same right margin. */
async function alignAxes(panels) {
  const flat = panels.filter(({ plot }) => !plot.layout.scene);
  const margins = new Map(flat.map((panel) => [panel, { ...panel.plot._fullLayout._size }]));
  const widest = (others, side) => Math.max(...others.map((other) => margins.get(other)[side]));
  const alongSpectra = ({ plot }) => plot.layout.meta?.wavelengths;
  for (const panel of flat) {
    const column = flat.filter((other) => other.left === panel.left);
    const l = widest(column, "l");
    const r = widest(alongSpectra(panel) ? column.filter(alongSpectra) : [panel], "r");
    if (l === margins.get(panel).l && r === margins.get(panel).r) continue;
    await Plotly.relayout(panel.plot, { "margin.l": l, "margin.r": r });
  }
}

async function placeRow(row, sheet, withChoices) {
  const top = sheet.height;
  for (const { plot, left, width, height, letter, keyBeside, keyBelow } of row) {
    place(sheet, (await svgOf(plot)) + marksOf(plot, withChoices), left, top);
    if (keyBeside) place(sheet, keyBeside.svg, left + width - keyBeside.width, top);
    if (keyBelow) place(sheet, keyBelow.svg, left, top + height);
    const font = `font-family="${FONT}" font-size="${sheet.fontSize}" font-weight="bold"`;
    if (letter) place(sheet, `<text ${font}>${letter}</text>`, left + 2, top + 1.1 * sheet.fontSize);
    sheet.height = Math.max(sheet.height, top + height + (keyBelow?.height ?? 0));
  }
}

const place = (sheet, svg, x, y) => sheet.pieces.push(`<g transform="translate(${x} ${y})">${svg}</g>`);

function asFile(sheet, width) {
  const height = Number((sheet.height / PIXELS_PER_MM).toFixed(2));
  const size = `width="${width}mm" height="${height}mm" viewBox="0 0 ${sheet.width} ${height * PIXELS_PER_MM}"`;
  const paper = '<rect width="100%" height="100%" fill="white"/>';
  return { width, height, svg: `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${paper}${sheet.pieces.join("")}</svg>` };
}
