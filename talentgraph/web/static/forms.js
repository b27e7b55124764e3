// Implements the templates' data-* attributes: live forms, API forms, dialogs, panels and polling.
import "./autocomplete.js";
import "./upload.js";
import { callApi, replaceRegions, runWithErrorAlert, setErrorAlert } from "./requests.js";

const POLL_INTERVAL_MILLISECONDS = 1000;
const VIEW_INPUTS = ["anonymous", "applicants", "compare", "export_anonymous", "export_selected", "limit", "why"];
const main = document.querySelector("main");
let liveRequest = new AbortController();
let pollTimer;

function getNonEmptyFields(form) {
  return [...new FormData(form)].filter(([, value]) => value !== "");
}

/** Submit `form` and replace the page's regions with the response. Aborts the previous submission. */
async function submitLiveForm(form, changedInput) {
  liveRequest.abort();
  const { signal } = (liveRequest = new AbortController());
  const fields = new URLSearchParams(getNonEmptyFields(form));
  // A shortlist's marks and filters are saved with its ad. The other inputs only select a view.
  if (changedInput && !VIEW_INPUTS.includes(changedInput.name) && form.method === "post") fields.set("save", "true");
  const path = form.getAttribute("action");
  document.getElementById("results")?.setAttribute("aria-busy", "true");
  await runWithErrorAlert(main, async () => {
    if (form.method === "post") await replaceRegions(path, { method: "POST", body: fields, signal });
    else await replaceRegions(`${path}?${fields}`, { signal });
    // A panel's form has a path of its own, and adds only the changed input to the page's URL.
    const isPanel = path !== location.pathname;
    const query = new URLSearchParams(isPanel ? location.search : getNonEmptyFields(form));
    if (isPanel) query.set(changedInput.name, new FormData(form).get(changedInput.name));
    history.replaceState(null, "", `?${query}`);
  });
}

async function refreshPage(apiResult = {}) {
  const shortlistForm = document.getElementById("shortlist-form");
  if (!shortlistForm) {
    await replaceRegions(location.href);
    schedulePoll();
  } else if (shortlistForm.elements.ad.value) {
    await submitLiveForm(shortlistForm);
  } else {
    // The API call has stored the pasted ad, so its id replaces that of the draft.
    const fields = getNonEmptyFields(shortlistForm).filter(([name]) => name !== "draft");
    location.assign(`/?${new URLSearchParams([["ad", apiResult.ad], ...fields])}`);
  }
}

function schedulePoll() {
  clearTimeout(pollTimer);
  if (!document.querySelector("[data-poll]")) return;
  pollTimer = setTimeout(async () => {
    await refreshPage().then(() => setErrorAlert(main, null), (error) => setErrorAlert(main, error));
    schedulePoll();
  }, POLL_INTERVAL_MILLISECONDS);
}

function fillValues(container, values) {
  for (const [name, value] of Object.entries(values)) {
    for (const input of container.querySelectorAll(`[name="${name}"]`)) input.value = value;
    for (const element of container.querySelectorAll(`[data-show="${name}"]`)) element.textContent = [value].flat().join("\n");
  }
}

/** Return the fields of `form` as an object. Those named `NAME[]` become the array `NAME`, and `NAME.KEY` the object. */
function buildJsonBody(form) {
  const body = {};
  for (const [name, value] of "sendEmpty" in form.dataset ? new FormData(form) : getNonEmptyFields(form)) {
    const [parent, key] = name.split(".");
    if (name.endsWith("[]")) (body[name.slice(0, -2)] ??= []).push(value);
    else if (key) (body[parent] ??= {})[key] = value;
    else body[name] = value;
  }
  return body;
}

function buildRequestOptions(form) {
  if (form.enctype !== "multipart/form-data") {
    return { body: JSON.stringify(buildJsonBody(form)), headers: { "Content-Type": "application/json" } };
  }
  // A browser drops the response to an upload that is rejected mid-transfer, so the limits are checked here too.
  const files = [...form.elements.files.files];
  const { maxBytes, maxFiles } = form.dataset;
  if (files.length > maxFiles || files.reduce((bytes, file) => bytes + file.size, 0) > maxBytes) {
    throw new Error(`That is over the limit of ${maxFiles} files or ${maxBytes / 1e6} MB; send less at once.`);
  }
  return { body: new FormData(form) };
}

function setFormPending(form, button, isPending) {
  button.disabled = isPending;
  for (const element of form.querySelectorAll("[data-pending]")) element.hidden = !isPending;
}

/** Call the route in data-api. data-then is "reload", a path with an optional {id}, or the id of a template for the result. */
async function submitApiForm(form, button) {
  const [method, url] = form.dataset.api.split(" ");
  const nextStep = form.dataset.then;
  setFormPending(form, button, true);
  await runWithErrorAlert(form, async () => {
    const result = await callApi(url, { method, ...buildRequestOptions(form) });
    if (nextStep === "reload") return location.reload();
    if (nextStep?.startsWith("/")) return location.assign(nextStep.replace("{id}", encodeURIComponent(result.id)));
    form.closest("dialog")?.close();
    if ("reset" in form.dataset) form.reset();
    if (!nextStep) return refreshPage(result);
    main.replaceChildren(document.getElementById(nextStep).content.cloneNode(true));
    fillValues(main, result);
    main.focus();
  });
  setFormPending(form, button, false);
}

function scrollToResult(input) {
  document.querySelector(`[data-result-of="${input.name}"]`)?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("api" in form.dataset) {
    event.preventDefault();
    submitApiForm(form, event.submitter);
  } else if ("live" in form.dataset && !event.submitter?.hasAttribute("formaction")) {
    event.preventDefault();
    submitLiveForm(form, document.activeElement).then(() => scrollToResult(document.activeElement));
  }
});

document.addEventListener("change", ({ target }) => {
  if ("checkAll" in target.dataset) {
    for (const checkbox of target.closest("section").querySelectorAll("[type=checkbox]")) checkbox.checked = target.checked;
  }
  if (target.form?.matches("[data-live]") && (target.form.noValidate || target.form.checkValidity())) {
    submitLiveForm(target.form, target).then(() => scrollToResult(target));
  }
});

// A number input submits nothing for a text that is not a number, so the server cannot report it.
document.addEventListener("input", ({ target }) => target.validity?.badInput && target.reportValidity());

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open]");
  if (!opener) return;
  const dialog = document.getElementById(opener.dataset.open);
  dialog.querySelector(".alert")?.remove();
  fillValues(dialog, JSON.parse(opener.dataset.fill ?? "{}"));
  if (opener.dataset.selection) fillValues(dialog, { [opener.dataset.selection]: getSelection().toString().trim() });
  dialog.showModal();
});

for (const panel of document.querySelectorAll("[data-load]")) runWithErrorAlert(panel, () => replaceRegions(panel.dataset.load));
if (matchMedia("(width < 60rem)").matches) {
  for (const details of document.querySelectorAll("[data-collapse-on-mobile]")) details.open = false;
}
schedulePoll();
