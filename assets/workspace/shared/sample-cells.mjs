// The cells of the sample table. Text that was typed but is not yet saved is shown in place of the server's value.

import { dataIdOf } from "../../framework/shared/links.mjs";
import { post } from "../../framework/shared/server.mjs";
import { act, shownLink } from "../../framework/shared/view.mjs";

export class SampleCells {
  /** Describes the table without its cells. components/workspace/sample_table.py writes it. */
  outline = { rows: 0, columns: [] };
  #columns = new Map(); // id → {state, cells}
  #typed = new Map(); // id → row → {text, saved}

  at(id, row) {
    return this.#typed.get(id)?.get(row)?.text ?? this.#columns.get(id)?.cells[row];
  }

  /** Fetches those of the given columns that have changed, and returns their ids. */
  async load(ids) {
    const { outline } = this;
    const outdated = outline.columns.filter(({ id, state }) => this.#columns.get(id)?.state !== state);
    const wanted = outdated.filter(({ id }) => ids.has(id));
    if (wanted.length) {
      const fields = { fitted: outline.fitted, columns: Object.fromEntries(wanted.map(({ id }) => [id, ""])) };
      const cells = await (await post("download", { shown: outline.link, name: "table-cells", fields })).json();
      for (const { id } of outdated) this.#columns.delete(id);
      for (const { id, state } of wanted) this.#columns.set(id, { state, cells: cells[id] });
    }
    if (dataIdOf(outline.link) === dataIdOf(shownLink())) this.#forgetSaved();
    return wanted.map(({ id }) => id);
  }

  /** The text shows at once, and is taken back if the server refuses it. */
  async set(id, rows, text) {
    const entry = { text, saved: false };
    if (!this.#typed.has(id)) this.#typed.set(id, new Map());
    const typed = this.#typed.get(id);
    for (const row of rows) typed.set(row, entry);
    entry.saved = Boolean(await this.#send("set-cells", rows, { column: this.editableName(id), text }));
    if (!entry.saved) for (const row of rows) if (typed.get(row) === entry) typed.delete(row);
  }

  paste(ids, rows, text) {
    return this.#send("paste-cells", rows, { columns: { ...ids.map((id) => this.editableName(id)) }, text });
  }

  /** The name by which the server's edit actions know a column. A column that can't be edited has none. */
  editableName(id) {
    return this.outline.columns.find((column) => column.id === id)?.edits;
  }

  #send(action, rows, fields) {
    return act(action, { ...fields, rows: rows.join(), token: this.outline.token });
  }

  #forgetSaved() {
    for (const typed of this.#typed.values()) for (const [row, { saved }] of typed) if (saved) typed.delete(row);
  }
}
