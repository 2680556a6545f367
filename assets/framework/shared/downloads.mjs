// Asks the server for one of the files that `download` registers (components/framework/parts.py), and saves it.

import { alertUser, startTask } from "./messages.mjs";
import { post, saveFile } from "./server.mjs";
import { editedLink, shownLink } from "./view.mjs";

const downloading = new Set(); // a file that is still being made is not asked for again

export async function download(name, fields) {
  const key = JSON.stringify([shownLink(), name, fields]);
  if (downloading.has(key)) return;
  downloading.add(key);
  const task = startTask("Preparing the file", { delay: 400 });
  try {
    const response = await post("download", { shown: await editedLink(), name, fields }, task);
    saveFile(decodeURIComponent(response.headers.get("X-File-Name")), await response.blob());
  } catch (error) {
    if (!task.signal.aborted) alertUser(error.message);
  }
  downloading.delete(key);
  task.end();
}
