// The entity map. A label is hidden if it overlaps that of a more frequent entity, so zooming in shows more labels.
import { createSvgElement, createViewport, getNodeType, getTypeLetter } from "./canvas.js";

const MARGIN = 30;
const LINE_HEIGHT = 15;

function mountMap(canvas) {
  const points = JSON.parse(canvas.dataset.map);
  const viewport = createViewport(canvas, renderPoints, resetViewport);
  // The dots have their own layer, below all labels.
  const dotLayer = viewport.svg.appendChild(createSvgElement("g"));
  for (const point of points) {
    const type = getNodeType(point.key);
    const radius = 2.5 + 6 * Math.sqrt(point.documents / points[0].documents);
    const letter = createSvgElement("tspan", { class: "letter", dx: 3 });
    const label = createSvgElement("text", { x: radius + 3 }, point.name.slice(0, 32), letter);
    const href = `/explore?${new URLSearchParams({ node: point.key })}`;
    point.link = createSvgElement("a", { href, class: `point ${type}` },
      createSvgElement("title", {}, `${point.name}: ${point.documents} documents`), createSvgElement("circle", { r: radius }), label);
    point.dot = dotLayer.appendChild(createSvgElement("circle", { r: radius, class: `dot ${type}` }));
    viewport.svg.append(point.link);
    letter.append(getTypeLetter(point.link));
    point.width = radius + 10 + label.getComputedTextLength();
  }

  function resetViewport() {
    Object.assign(viewport, { x: 0, y: 0, scale: 1 });
    renderPoints();
  }

  function renderPoints() {
    const labelBoxes = [];
    const { clientWidth, clientHeight } = viewport.svg;
    for (const point of points) {
      const x = viewport.x + viewport.scale * (MARGIN + point.x * (0.9 * clientWidth - 3 * MARGIN));
      const y = viewport.y + viewport.scale * (MARGIN + point.y * (clientHeight - 2 * MARGIN));
      const overlaps = labelBoxes.some((box) => Math.abs(box.y - y) < LINE_HEIGHT && x < box.x + box.width && box.x < x + point.width);
      if (!overlaps) labelBoxes.push({ x, y, width: point.width });
      for (const element of [point.dot, point.link]) element.setAttribute("transform", `translate(${x} ${y})`);
      point.link.setAttribute("tabindex", overlaps ? -1 : 0);
      point.link.classList.toggle("overlapping", overlaps);
    }
  }
}

document.querySelectorAll("[data-map]").forEach(mountMap);
