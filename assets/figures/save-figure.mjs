// The dialog that a plot's Save button opens: a preview at the size on paper, its settings, and the files.
// Its markup is in components/shell/index.html. Axis titles and class colours are entries of the link, so the server
// redraws the page with them, and the preview follows the page.

import { download } from "../framework/shared/downloads.mjs";
import { queryOf } from "../framework/shared/links.mjs";
import { alertUser } from "../framework/shared/messages.mjs";
import { saveFile } from "../framework/shared/server.mjs";
import { edit, isIdle, shownLink } from "../framework/shared/view.mjs";
import { hasChoiceMarks } from "./shared/paper/drawing.mjs";
import { pixelsOf, pngOf } from "./shared/paper/png.mjs";
import { drawSheet, letterOf, svgFile } from "./shared/paper/sheet.mjs";
import * as source from "./shared/paper/source.mjs";
import { canStack } from "./shared/paper/stack.mjs";
import { metaOf } from "./shared/plots.mjs";

const REMEMBERED = ["width", "font", "dpi"]; // from one figure to the next, in this browser
const STORAGE_KEY = "figure-settings";
const STACKED = "stacked";
const NARROWEST_FOR_TWO = 140; // mm, from which plots stand side by side by default; our choice
const LONGEST_STEM = 40; // letters of the data set's name in a file's name
const LONGER_THAN_A_DELAY = 160; // milliseconds; slow parts are asked for after START_DELAY in later-parts.mjs

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

class FigureDialog {
  constructor(frame) {
    this.dialog = document.getElementById("figure-dialog").content.firstElementChild.cloneNode(true);
    this.form = this.dialog.querySelector("form");
    this.fields = this.form.elements;
    this.chosen = [frame]; // in the order in which they were ticked
    this.forms = new Map(); // frame → how it is drawn, if not as on the page
    this.latest = Promise.resolve(null);
    this.drawings = 0; // how many have been asked for
    this.loadSettings();
    this.listPlots(frame);
    this.listStyles();
    this.form.addEventListener("change", ({ target }) => this.change(target));
    this.form.addEventListener("click", ({ target }) => this.click(target.closest("button")?.dataset ?? {}));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.dialog.addEventListener("close", () => this.dialog.remove());
    this.dialog.addEventListener("keydown", (event) => event.stopPropagation()); // Escape must not clear the selection
    document.body.append(this.dialog);
    this.dialog.showModal();
    this.refresh();
  }

  part(name) {
    return this.dialog.querySelector(`[data-part=${name}]`);
  }

  loadSettings() {
    try {
      const stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
      for (const name of REMEMBERED) this.fields[name].value = stored[name] ?? this.fields[name].value;
    } catch {} // a browser may forbid storage
  }

  storeSettings() {
    try {
      const settings = Object.fromEntries(REMEMBERED.map((name) => [name, this.fields[name].value]));
      localStorage.setItem(STORAGE_KEY, JSON.stringify(settings));
    } catch {}
  }

  listPlots(first) {
    for (const frame of source.framesOnPage()) {
      const [plot, title] = [source.plotIn(frame), source.titleOf(frame)];
      const tick = element("input", { type: "checkbox", checked: frame === first, frame });
      const forms = [...(metaOf(plot).forms ?? []), ...(canStack(plot) ? [[STACKED, "Stacked"]] : [])];
      const options = [["", "As on the page"], ...forms].map(([value, text]) => new Option(text, value));
      const chooser = forms.length ? [element("select", { ariaLabel: `Draw ${title}`, frame }, ...options)] : [];
      this.part("plots").append(element("div", {}, element("label", {}, tick, title, element("b")), ...chooser));
    }
  }

  /** The fields for the titles and the colours of the chosen plots. */
  listStyles() {
    const plots = this.chosen.map(source.plotIn);
    const titles = [...new Map(plots.flatMap((plot) => [...source.axisTitlesOf(plot)]))].map(([key, value]) =>
      element("input", { type: "text", name: "titles", key, value, placeholder: key, ariaLabel: `Title for ${key}` }),
    );
    const colours = [...new Map(plots.flatMap((plot) => [...source.classColoursOf(plot)]))].map(([key, value]) =>
      element("label", {}, element("input", { type: "color", name: "colours", key, value }), element("span", {}, key)),
    );
    for (const [name, fields] of Object.entries({ titles, colours })) {
      this.part(name).replaceChildren(...fields);
      this.part(name).parentNode.hidden = !fields.length;
    }
    this.fields.marks.parentNode.hidden = !plots.some(hasChoiceMarks);
    this.fields.columns.closest(".field").hidden = plots.length < 2;
  }

  change(control) {
    if (control.key) return this.restyle(control);
    const isTick = control.type === "checkbox";
    if (control.frame && !isTick) this.forms.set(control.frame, control.value);
    if (control.frame) this.choose(control.frame, !isTick || control.checked);
    this.refresh();
  }

  /** If the server doesn't take a title or a colour, the field is put back. The page's message is behind the dialog. */
  async restyle(control) {
    const change = editEntry(control);
    await this.refresh(change);
    if (await change) return;
    this.listStyles();
    this.say("That change didn't reach the server. Try it again in a moment.", true);
  }

  choose(frame, isWanted) {
    if (isWanted && !this.chosen.includes(frame)) this.chosen.push(frame);
    if (!isWanted && this.chosen.length > 1) this.chosen = this.chosen.filter((other) => other !== frame);
    for (const tick of this.part("plots").querySelectorAll("input")) {
      const index = this.chosen.indexOf(tick.frame);
      tick.checked = index >= 0;
      const isLettered = tick.checked && this.chosen.length > 1;
      tick.parentNode.querySelector("b").textContent = isLettered ? letterOf(index) : "";
    }
    this.listStyles();
  }

  click({ width, format, command }) {
    if (width) this.fields.width.value = width;
    if (width) this.refresh();
    if (format) this.save(format);
    if (command === "close") this.dialog.close();
    if (command === "reset-colours") this.refresh(edit({ colours: "" })).then(() => this.listStyles());
  }

  /** Draws the preview once `change` has reached the page. One is drawn at a time, and an outdated one is skipped. */
  refresh(change) {
    const number = ++this.drawings;
    this.part("preview").ariaBusy = "true";
    this.latest = this.latest.then(async () => {
      await pageAtRest(change);
      if (number !== this.drawings || !this.dialog.open) return null;
      const sheet = await this.draw().catch((error) => void this.say(error.message, true));
      if (number === this.drawings) this.part("preview").ariaBusy = "false";
      return sheet;
    });
    return this.latest;
  }

  async draw() {
    const { width, height, font, dpi, columns, marks } = this.fields;
    const invalid = [width, height, font].find((field) => !field.validity.valid);
    if (invalid) throw new Error(`${invalid.labels[0].textContent.trim()}: enter ${invalid.min} to ${invalid.max}.`);
    this.storeSettings();
    for (const preset of this.form.querySelectorAll("[data-width]")) {
      preset.ariaPressed = preset.dataset.width === width.value;
    }
    const panels = [];
    for (const frame of this.chosen) {
      const [plot, form] = [source.plotIn(frame), this.forms.get(frame)];
      const figure = await source.figureOf(plot, form === STACKED ? "" : form);
      panels.push({ figure, parent: plot.parentNode, stacked: form === STACKED });
    }
    const sheet = await drawSheet(panels, {
      width: width.valueAsNumber,
      height: height.valueAsNumber || 0,
      fontSize: font.valueAsNumber,
      columns: Number(columns.value) || (width.valueAsNumber >= NARROWEST_FOR_TWO ? 2 : 1),
      withChoices: marks.checked,
    });
    const image = this.part("preview").querySelector("img");
    URL.revokeObjectURL(image.src);
    Object.assign(image, { src: URL.createObjectURL(svgFile(sheet)), hidden: false });
    const size = `${sheet.width} × ${Math.round(sheet.height)} mm`;
    this.say(`${size}. The PNG has ${pixelsOf(sheet, dpi.value).join(" × ")} pixels.`);
    const notes = panels.flatMap(({ figure, letter }) => figure.notes.map((note) => `${letter} ${note}`.trim()));
    this.part("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
    this.part("notes").parentNode.hidden = !notes.length;
    return sheet;
  }

  say(text, isProblem = false) {
    Object.assign(this.part("size"), { textContent: text, className: isProblem ? "beyond" : "muted" });
  }

  async save(format) {
    if (this.isSaving) return;
    this.isSaving = true;
    try {
      let [sheet, awaited] = [null, null];
      while (awaited !== this.latest) sheet = await (awaited = this.latest);
      if (!sheet) return;
      const name = fileStem(this.chosen.length > 1 ? "figure" : source.titleOf(this.chosen[0]).toLowerCase());
      saveFile(`${name}.${format}`, format === "svg" ? svgFile(sheet) : await pngOf(sheet, this.fields.dpi.value));
      this.dialog.close();
    } catch (error) {
      this.say(error.message, true);
    } finally {
      this.isSaving = false;
    }
  }
}

/** Such as "coffee-scree-plot", in the manner of `file_name` in components/workspace/topics.py. */
function fileStem(title) {
  const subject = shownQuery().has("data") ? document.getElementById("data-set-name").textContent.slice(0, LONGEST_STEM) : "";
  return `${subject} ${title}`.match(/[\p{L}\p{N}_]+/gu).join("-");
}

const shownQuery = () => queryOf(shownLink());

/** Sets one of the link's titles or colours (components/framework/params.py), and says whether that worked. */
function editEntry({ name, key, value }) {
  const wanted = value === key ? "" : value.trim();
  const inLink = () => new URLSearchParams(shownQuery().get(name) ?? "");
  // One after the other, as each starts from the link that the last one led to.
  return (editEntry.last = Promise.resolve(editEntry.last).then(async () => {
    const entries = inLink();
    wanted ? entries.set(key, wanted) : entries.delete(key);
    await edit({ [name]: entries.toString() });
    return (inLink().get(key) ?? "") === wanted;
  }));
}

async function pageAtRest(change) {
  const isBusy = () => !isIdle() || document.querySelector("#page :is([aria-busy=true], .dash-graph--pending, .sketched)");
  const pause = () => new Promise((resolve) => setTimeout(resolve, LONGER_THAN_A_DELAY));
  if (change) await change.then(pause);
  while (isBusy()) await pause();
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-save-figure]") || document.querySelector("dialog[open]")) return;
  const frame = source.frameOf(target);
  if (source.standInOf(frame)) download(source.standInOf(frame).dataset.saves);
  else if (source.framesOnPage().includes(frame)) new FigureDialog(frame);
  else alertUser("This plot is empty, so there is nothing to save.");
});

addEventListener("popstate", () => document.querySelector(".figure-dialog")?.close());
