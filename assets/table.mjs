// Keeps the sample table's selection in step with the plots'.

import { select, selected } from "./shared/selection.mjs";

const FROM_THE_USER = /^(rowClicked|checkboxSelected|spaceKey|keyboardSelectAll|uiSelectAll)/;
let grid = null;

function showSelection() {
  if (!grid || grid.isDestroyed()) return;
  const [on, off] = [[], []];
  grid.forEachNode((node) => selected.has(node.data.row) !== node.isSelected() && (node.isSelected() ? off : on).push(node));
  if (off.length) grid.setNodesSelected({ nodes: off, newValue: false });
  if (on.length) grid.setNodesSelected({ nodes: on, newValue: true });
  if (on.length === 1 && on[0].rowIndex !== null) grid.ensureNodeVisible(on[0]);
}

document.addEventListener("view:part-drawn", async ({ detail: id }) => {
  if (id !== "sample-table" || (grid && !grid.isDestroyed())) return;
  grid = await window.dash_ag_grid.getApiAsync(id);
  grid.addEventListener("rowDataUpdated", showSelection);
  grid.addEventListener("selectionChanged", ({ source }) => {
    if (FROM_THE_USER.test(source)) select(grid.getSelectedRows().map(({ row }) => row));
  });
  showSelection();
});

// The table is out of sight more often than not, so it waits for the plots.
let waiting;
document.addEventListener("selection:changed", () => {
  clearTimeout(waiting);
  waiting = setTimeout(showSelection, 150);
});
