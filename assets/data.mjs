// A typed correction also counts when the field is left, or Apply would go ahead without it.

import { act } from "./shared/view.mjs";

document.addEventListener("focusout", ({ target }) => {
  if (!target.matches?.(".corrections input") || target.value === target.dataset.value) return;
  act(target.dataset.action, { ...JSON.parse(target.dataset.fields), value: target.value });
});
