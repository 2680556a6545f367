// Reads the entries of a view's link.

export const queryOf = (link) => new URLSearchParams(link?.split("?")[1]);
export const dataIdOf = (link) => queryOf(link).get("data");
