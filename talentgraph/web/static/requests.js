// HTTP requests. Response text enters the page only as text nodes, or as HTML that the server escaped.

// A region is replaced only when the server's HTML for it has changed, so that input typed into it is kept.
const serverHtmlById = new Map([...document.querySelectorAll("[data-region]")].map((region) => [region.id, region.outerHTML]));

// For a response that is not the server's own, such as a proxy's.
const describeStatus = ({ status }) => (status === 401 ? "You are signed out; reload the page." : `The request failed with status ${status}; try again.`);

async function sendRequest(url, options) {
  try {
    return await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server cannot be reached; check that it is running, and try again.");
  }
}

export async function callApi(url, options) {
  const response = await sendRequest(url, options);
  if (response.ok) return response.status === 204 ? {} : response.json();
  throw new Error(await response.json().then(({ error }) => error.message).catch(() => describeStatus(response)));
}

export function createElement(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** Show the message of `error` at the top of `container`, or remove it if `error` is null. */
export function setErrorAlert(container, error) {
  const oldAlert = container.querySelector(":scope > .alert.transient");
  const alert = error && createElement("p", { className: "alert transient", role: "alert" },
    ...error.message.split("`").map((part, index) => (index % 2 ? createElement("code", {}, part) : part)));
  if (alert?.isEqualNode(oldAlert)) return;
  oldAlert?.remove();
  if (!alert) return;
  container.prepend(alert);
  alert.scrollIntoView({ block: "nearest" });
}

/** Run `task`. If it throws, show the message at the top of `container` until the next call. */
export async function runWithErrorAlert(container, task) {
  setErrorAlert(container, null);
  try {
    await task();
  } catch (error) {
    if (error.name !== "AbortError") setErrorAlert(container, error);
  }
}

/** Fetch the page at `url`, and replace every region of this page with the fetched region of the same id. */
export async function replaceRegions(url, options) {
  const response = await sendRequest(url, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const regions = page.querySelectorAll("[data-region]");
  if (![...regions].some(({ id }) => document.getElementById(id))) {
    throw new Error(page.querySelector("[role=alert]")?.textContent ?? describeStatus(response));
  }
  const focusedId = document.activeElement.id;
  for (const region of regions) {
    const oldRegion = document.getElementById(region.id);
    oldRegion?.removeAttribute("aria-busy");
    if (!oldRegion || serverHtmlById.get(region.id) === region.outerHTML) continue;
    serverHtmlById.set(region.id, region.outerHTML);
    for (const { id } of oldRegion.querySelectorAll("details[id][open]")) page.getElementById(id)?.setAttribute("open", "");
    oldRegion.replaceWith(region);
    if (region.dataset.announce) document.getElementById("announcement").textContent = region.dataset.announce;
  }
  if (focusedId && document.activeElement.id !== focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
}
