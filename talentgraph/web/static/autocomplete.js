// Turns every input with data-complete into a combobox. The attribute's value is the mode: "ad", "cv" and "key" show
// the name of a document or entity and submit its id, "term" replaces the last term of a search, and
// any other mode enters the name of an entity, organization or credential.
import { callApi, createElement } from "./requests.js";

const DEBOUNCE_MILLISECONDS = 120;
const MAX_PREFIX_CHARACTERS = 200;
const LAST_TERM = /^(.*(?:\b(?:AND|OR|NOT)\s|\b(?:employer|school|title|credential):|[(),]|"\s)\s*)?"?([^"]*)$/is;
// The field that applies to the last term: directly before it, or before its open bracket.
const LAST_FIELD = /\b(employer|school|title|credential):\s*(?:\([^()]*)?$/i;
const MODE_BY_FIELD = { employer: "organization", school: "organization", title: "title", credential: "credential" };

function attachCombobox(input) {
  const mode = input.dataset.complete;
  const isDocumentMode = ["ad", "cv"].includes(mode);
  // A merge takes only a selected suggestion, and never the document itself.
  const { mergedId } = input.dataset;
  const listbox = createElement("ul", { id: `${input.id}-list`, className: "suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true });
  let suggestions = [];
  let activeIndex = -1;
  let selected = input.dataset.selectedId && { id: input.dataset.selectedId, name: input.value };
  let debounceTimer;
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", listbox.id);
  input.after(listbox);

  const splitLastTerm = () => (mode === "term" ? (input.value.match(LAST_TERM)?.slice(1) ?? []) : ["", input.value]);

  function showSuggestions(items) {
    suggestions = items;
    listbox.replaceChildren(...items.map(({ name, detail }, index) =>
      createElement("li", { id: `${listbox.id}-${index}`, role: "option", onclick: () => selectOption(index) },
        name, createElement("small", {}, detail))));
    listbox.hidden = !items.length;
    input.ariaExpanded = String(items.length > 0);
    activateOption(-1);
  }

  function activateOption(index) {
    activeIndex = index;
    [...listbox.children].forEach((option, optionIndex) => (option.ariaSelected = String(optionIndex === index)));
    input.setAttribute("aria-activedescendant", listbox.children[index]?.id ?? "");
  }

  function selectOption(index) {
    const { id, name } = (selected = suggestions[index]);
    const search = `${splitLastTerm()[0] ?? ""}"${name.replaceAll('"', "")}" `;
    input.value = mode === "term" ? search : name;
    input.setCustomValidity("");
    // Entities of two types can share a name, so a form with a type field gets the suggestion's type.
    if (mode === "entity" && input.form.elements.label) input.form.elements.label.value = id.split(":")[0];
    showSuggestions([]);
    if ("submitOnSelect" in input.form.dataset) input.form.requestSubmit();
    else input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  async function fetchSuggestions() {
    const value = input.value;
    const [before = "", term] = splitLastTerm();
    const text = term?.trim().slice(0, MAX_PREFIX_CHARACTERS);
    const among = MODE_BY_FIELD[before.match(LAST_FIELD)?.[1].toLowerCase()] ?? mode;
    const filter = ["entity", "key", "term"].includes(among) ? {} : { among };
    // A failed request must not interrupt typing.
    const items = text ? await callApi(`/api/completions?${new URLSearchParams({ text, ...filter })}`).catch(() => []) : [];
    if (input.value === value && document.activeElement === input) showSuggestions(items.filter(({ id }) => id !== mergedId));
  }

  input.addEventListener("input", () => {
    // The suggestions belong to the previous text, and must not be selected for this one.
    showSuggestions([]);
    if (mergedId) input.setCustomValidity("Choose one from the list.");
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(fetchSuggestions, DEBOUNCE_MILLISECONDS);
  });
  input.addEventListener("blur", () => showSuggestions([]));
  input.addEventListener("keydown", (event) => {
    const count = suggestions.length;
    if (!count) return;
    if (event.key === "ArrowDown") activateOption((activeIndex + 1) % count);
    else if (event.key === "ArrowUp") activateOption((activeIndex < 1 ? count : activeIndex) - 1);
    else if (event.key === "Escape") showSuggestions([]);
    else if (event.key === "Enter" && activeIndex >= 0) selectOption(activeIndex);
    // Users do not type ids, so Enter selects the only document, or activates the first of several.
    else if (event.key === "Enter" && isDocumentMode) (count === 1 ? selectOption : activateOption)(0);
    else return;
    event.preventDefault();
  });
  listbox.addEventListener("mousedown", (event) => event.preventDefault());
  if (mode === "key" || isDocumentMode) {
    input.form.addEventListener("formdata", ({ formData }) => {
      if (input.isConnected && input.value === selected?.name) formData.set(input.name, selected.id);
    });
  }
}

function attachComboboxes() {
  document.querySelectorAll("[data-complete]:not([role])").forEach(attachCombobox);
}

// Replacing a region replaces its inputs.
new MutationObserver(attachComboboxes).observe(document.body, { childList: true, subtree: true });
attachComboboxes();
