// Shows a time in the user's own time zone, which the server doesn't know. The day comes first, as in the dates that
// the server writes.

window.spectral_pca_lab = {
  LocalTime({ moment }) {
    const time = new Date(moment);
    const today = time.toDateString() === new Date().toDateString();
    const text = time.toLocaleString("en-GB", { timeStyle: "short", dateStyle: today ? undefined : "medium" });
    return window.React.createElement("time", { dateTime: moment, className: "muted" }, text);
  },
  FullTime({ moment }) {
    const time = new Date(moment ?? Date.now());
    const text = time.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "long" });
    return window.React.createElement("time", { dateTime: time.toISOString() }, text);
  },
};
