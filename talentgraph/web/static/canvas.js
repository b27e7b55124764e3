// SVG helpers and a viewport with pan and zoom, shared by the graph and the map.

const MIN_DRAG_PIXELS = 4;
const WHEEL_ZOOM_FACTOR = 1.1;
const PAN_BY_KEY = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };

export function createSvgElement(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/** Return the node type of `ref`: "ad", "cv", "organization" or an entity label. */
export const getNodeType = (ref) => ref.split(":")[0];

/** Return the letter that the style sheet assigns to a node's type, so that colour is never the only cue. */
export function getTypeLetter(element) {
  return getComputedStyle(element).getPropertyValue("--letter").replaceAll('"', "");
}

/** Call `onMove(dx, dy)` for every pointer move of a drag. Less than MIN_DRAG_PIXELS stays a click. */
export function addDragListener(target, onMove) {
  target.addEventListener("pointerdown", (start) => {
    start.stopPropagation();
    let previous = start;
    const controller = new AbortController();
    addEventListener("pointermove", (event) => {
      if (previous === start && Math.hypot(event.x - start.x, event.y - start.y) < MIN_DRAG_PIXELS) return;
      target.setPointerCapture(event.pointerId);
      onMove(event.x - previous.x, event.y - previous.y);
      previous = event;
    }, controller);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => controller.abort(), controller);
  });
}

/** Return a viewport that calls `onChange` after a pan or zoom, and `onFit` on a resize or the Fit button. */
export function createViewport(canvas, onChange, onFit) {
  const svg = canvas.querySelector("svg");
  const viewport = { svg, x: 0, y: 0, scale: 1 };

  function zoomBy(factor, x = svg.clientWidth / 2, y = svg.clientHeight / 2) {
    viewport.x = x + (viewport.x - x) * factor;
    viewport.y = y + (viewport.y - y) * factor;
    viewport.scale *= factor;
    onChange();
  }

  function panBy(dx, dy) {
    viewport.x += dx;
    viewport.y += dy;
    onChange();
  }

  addDragListener(svg, panBy);
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = svg.getBoundingClientRect();
    zoomBy(event.deltaY < 0 ? WHEEL_ZOOM_FACTOR : 1 / WHEEL_ZOOM_FACTOR, event.x - left, event.y - top);
  });
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in PAN_BY_KEY)) return;
    event.preventDefault();
    panBy(...PAN_BY_KEY[event.key]);
  });
  for (const button of canvas.querySelectorAll("[data-zoom]")) {
    button.onclick = () => (Number(button.dataset.zoom) ? zoomBy(Number(button.dataset.zoom)) : onFit());
  }
  new ResizeObserver(onFit).observe(svg);
  return viewport;
}
