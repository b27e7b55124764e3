// The interactive graph. It starts with a few neighbours of each node type, and loads more on request.
import { addDragListener, createSvgElement, createViewport, getNodeType, getTypeLetter } from "./canvas.js";
import { NODE_HEIGHT, positionOnArc, runForceLayout } from "./layout.js";
import { callApi, createElement, runWithErrorAlert } from "./requests.js";

const PAGE_SIZE = 6;
const MAX_LABEL_CHARACTERS = 26;
const MIN_READABLE_SCALE = 0.7;
const DOCUMENT_TYPE_NAMES = { ad: "Ad", cv: "Candidate" };

const formatNodeType = (type) => DOCUMENT_TYPE_NAMES[type] ?? type[0].toUpperCase() + type.slice(1).replaceAll("_", " ");
const fetchNeighbours = (node, options) => callApi(`/api/neighbourhood?${new URLSearchParams({ node: node.ref, ...options })}`);

function buildNodeLink({ ref, type }) {
  const id = ref.slice(type.length + 1);
  const collection = { ad: "ads", cv: "candidates" }[type];
  if (collection) return { href: `/${collection}/${encodeURIComponent(id)}`, textContent: "Open" };
  if (type !== "organization") return { href: `/candidates?${new URLSearchParams({ facet: ref })}`, textContent: "Who has it" };
  return { href: `/candidates?${new URLSearchParams({ q: `employer:"${id}" OR school:"${id}"` })}`, textContent: "Who was there" };
}

function mountGraph(canvas) {
  const initialSubgraph = JSON.parse(canvas.dataset.graph);
  const panel = document.getElementById("selected-node");
  const [nodes, links] = [new Map(), new Map()];
  const [linkLayer, scene] = [createSvgElement("g"), createSvgElement("g")];
  const viewport = createViewport(canvas, renderScene, () => fitViewport(MIN_READABLE_SCALE));
  let selectedNode;
  scene.append(linkLayer);
  viewport.svg.append(scene);
  canvas.querySelector('[data-zoom="0"]').onclick = () => fitViewport(0);

  function addNode({ ref, name }) {
    const type = getNodeType(ref);
    const box = createSvgElement("rect", { y: -NODE_HEIGHT / 2, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 });
    const letter = createSvgElement("tspan", { class: "letter" });
    const text = name.length > MAX_LABEL_CHARACTERS ? `${name.slice(0, MAX_LABEL_CHARACTERS - 1)}…` : name;
    const label = createSvgElement("text", { "text-anchor": "middle" }, letter, createSvgElement("tspan", { dx: 5 }, text));
    const element = createSvgElement("g", { class: `node ${type}`, role: "button", tabindex: 0 },
      createSvgElement("title", {}, `${formatNodeType(type)}: ${name}`), box, label);
    scene.append(element);
    letter.append(getTypeLetter(element));
    const node = { ref, type, name, element, width: label.getComputedTextLength() + 26, offsetByType: {} };
    box.setAttribute("x", -node.width / 2);
    box.setAttribute("width", node.width);
    element.onclick = () => selectNode(node);
    element.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      selectNode(node);
    };
    addDragListener(element, (dx, dy) => {
      Object.assign(node, { x: node.x + dx / viewport.scale, y: node.y + dy / viewport.scale, pinned: true });
      renderScene();
    });
    nodes.set(ref, node);
    return node;
  }

  function addSubgraph(subgraph, centre) {
    positionOnArc(subgraph.nodes.filter(({ ref }) => !nodes.has(ref)).map(addNode), centre);
    for (const { source, target, type } of subgraph.links) {
      const key = JSON.stringify([source, target, type]);
      if (links.has(key)) continue;
      const element = linkLayer.appendChild(createSvgElement("line", { class: type }, createSvgElement("title", {}, type)));
      links.set(key, { from: nodes.get(source), to: nodes.get(target), element });
    }
    runForceLayout([...nodes.values()], [...links.values()]);
    fitViewport(MIN_READABLE_SCALE);
  }

  function selectNode(node, neighbourhood) {
    selectedNode = node;
    panel.querySelector('[data-show="type"]').textContent = formatNodeType(node.type);
    panel.querySelector('[data-show="name"]').textContent = node.name;
    panel.querySelector('[data-link="centre"]').href = `/explore?${new URLSearchParams({ node: node.ref })}`;
    Object.assign(panel.querySelector('[data-link="open"]'), buildNodeLink(node));
    panel.querySelector(".row").hidden = false;
    const list = panel.querySelector(".lines");
    list.replaceChildren();
    renderScene();
    runWithErrorAlert(panel, async () => {
      const { totals } = neighbourhood ?? (await fetchNeighbours(node, { limit: 1 }));
      if (selectedNode !== node) return;
      list.replaceChildren(...Object.entries(totals).map(([type, total]) => createNeighbourRow(node, type, total)));
    });
  }

  function createNeighbourRow(node, type, total) {
    const status = createElement("small", { role: "status" });
    const button = createElement("button", { className: "small", ariaLabel: `Add more: ${formatNodeType(type)}` }, "Add more");
    const updateStatus = () => {
      const incidentLinks = [...links.values()].filter(({ from, to }) => from === node || to === node);
      const shownCount = incidentLinks.filter(({ from, to }) => (from === node ? to : from).type === type).length;
      status.textContent = `${shownCount} of ${total.toLocaleString("en")} shown`;
      button.hidden = shownCount >= total;
    };
    button.onclick = () => runWithErrorAlert(panel, async () => {
      const offset = node.offsetByType[type] ?? (node.isCentre ? PAGE_SIZE : 0);
      addSubgraph(await fetchNeighbours(node, { sort: type, offset, limit: PAGE_SIZE }), node);
      node.offsetByType[type] = offset + PAGE_SIZE;
      updateStatus();
    });
    updateStatus();
    return createElement("li", {}, createElement("div", {}, formatNodeType(type), status), button);
  }

  /** Centre the nodes and scale them to fit the viewport, but not below `minScale`. */
  function fitViewport(minScale) {
    const xs = [...nodes.values()].flatMap(({ x, width }) => [x - width / 2, x + width / 2]);
    const ys = [...nodes.values()].flatMap(({ y }) => [y - NODE_HEIGHT, y + NODE_HEIGHT]);
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { clientWidth, clientHeight } = viewport.svg;
    viewport.scale = Math.max(Math.min((clientWidth - 40) / (right - left), (clientHeight - 40) / (bottom - top), 1.15), minScale);
    viewport.x = (clientWidth - viewport.scale * (left + right)) / 2;
    viewport.y = (clientHeight - viewport.scale * (top + bottom)) / 2;
    renderScene();
  }

  function renderScene() {
    scene.setAttribute("transform", `translate(${viewport.x} ${viewport.y}) scale(${viewport.scale})`);
    for (const node of nodes.values()) {
      node.element.setAttribute("transform", `translate(${node.x} ${node.y})`);
      node.element.ariaPressed = String(node === selectedNode);
    }
    for (const { from, to, element } of links.values()) {
      for (const [name, value] of Object.entries({ x1: from.x, y1: from.y, x2: to.x, y2: to.y })) element.setAttribute(name, value);
      element.classList.toggle("highlighted", from === selectedNode || to === selectedNode);
    }
  }

  const centre = initialSubgraph.totals && Object.assign(addNode(initialSubgraph.nodes[0]), { x: 0, y: 0, pinned: true, isCentre: true });
  addSubgraph(initialSubgraph);
  if (centre) selectNode(centre, initialSubgraph);
}

document.querySelectorAll("[data-graph]").forEach(mountGraph);
