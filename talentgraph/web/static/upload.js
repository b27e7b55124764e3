// Collects the files that are dropped on or chosen in a drop zone. Each addition extends the selection.
import { createElement, runWithErrorAlert } from "./requests.js";

/** Return the files at or under the file system `entry`. */
async function listFiles(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  // One call returns at most 100 entries.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    files.push(...(await Promise.all(batch.map(listFiles))).flat());
  }
  return files;
}

function attachDropZone(dropZone) {
  const input = dropZone.control;
  const clearButton = createElement("button", { type: "button", className: "small", hidden: true }, "Clear the files");
  const filesByKey = new Map();
  dropZone.after(clearButton);

  function addFiles(files) {
    for (const file of files) filesByKey.set(JSON.stringify([file.name, file.size, file.lastModified]), file);
    const transfer = new DataTransfer();
    for (const file of filesByKey.values()) transfer.items.add(file);
    input.files = transfer.files;
    clearButton.hidden = !filesByKey.size;
  }

  input.addEventListener("change", () => addFiles([...input.files]));
  clearButton.addEventListener("click", () => {
    filesByKey.clear();
    addFiles([]);
    input.focus();
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    dropZone.addEventListener(type, (event) => {
      event.preventDefault();
      dropZone.classList.toggle("over", type === "dragover");
    });
  }
  dropZone.addEventListener("drop", ({ dataTransfer }) => runWithErrorAlert(input.form, async () => {
    const fileLists = [...dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? listFiles(entry) : [item.getAsFile()];
    });
    const files = (await Promise.all(fileLists)).flat();
    if (!files.length) throw new Error("What was dropped holds no file.");
    addFiles(files);
  }));
}

document.querySelectorAll(".drop").forEach(attachDropZone);
