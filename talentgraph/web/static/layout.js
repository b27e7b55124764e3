// A force-directed layout in which linked nodes attract each other and labels do not overlap.

export const NODE_HEIGHT = 26;
const LINK_LENGTH = 150;
const NODE_GAP = 8;
const STEP_COUNT = 250;
// The layout follows the screen's shape: wide on a desktop, and tall on a phone.
const ASPECT_RATIO = innerWidth < 600 ? 0.55 : 1.7;

/** Position `nodes` on an arc around `centre`, in order, so that nodes of one type stay adjacent. */
export function positionOnArc(nodes, centre = { x: 0, y: 0 }) {
  const outwardAngle = Math.atan2(centre.y, centre.x);
  const arc = centre.x || centre.y ? Math.PI : 2 * Math.PI;
  nodes.forEach((node, index) => {
    const angle = outwardAngle + arc * ((index + 0.5) / nodes.length - 0.5);
    const radius = LINK_LENGTH * (index % 2 ? 1.3 : 1);
    Object.assign(node, { x: centre.x + ASPECT_RATIO * radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) });
  });
}

export function runForceLayout(nodes, links) {
  for (let step = 0; step < STEP_COUNT; step++) {
    const temperature = Math.max(1 - (1.25 * step) / STEP_COUNT, 0);
    for (const { from, to } of links) applyForce(from, to, (distance) => 0.05 * temperature * (LINK_LENGTH - distance));
    nodes.forEach((node, index) => {
      moveNode(node, -0.01 * temperature * node.x, -0.01 * temperature * node.y);
      for (const laterNode of nodes.slice(index + 1)) {
        applyForce(node, laterNode, (distance) => temperature * Math.min(6000 / distance ** 2, 6));
        resolveOverlap(node, laterNode);
      }
    });
  }
}

function applyForce(first, second, computeRepulsion) {
  const [dx, dy] = [(second.x - first.x) / ASPECT_RATIO, second.y - first.y];
  const distance = Math.hypot(dx, dy) || 1;
  const strength = computeRepulsion(distance) / distance;
  moveNode(first, -strength * dx * ASPECT_RATIO, -strength * dy);
  moveNode(second, strength * dx * ASPECT_RATIO, strength * dy);
}

function resolveOverlap(first, second) {
  const overlapX = (first.width + second.width) / 2 + NODE_GAP - Math.abs(second.x - first.x);
  const overlapY = NODE_HEIGHT + NODE_GAP - Math.abs(second.y - first.y);
  if (overlapX <= 0 || overlapY <= 0) return;
  const [dx, dy] = overlapX < overlapY ? [second.x < first.x ? -overlapX : overlapX, 0] : [0, second.y < first.y ? -overlapY : overlapY];
  moveNode(first, -dx / 2, -dy / 2);
  moveNode(second, dx / 2, dy / 2);
}

function moveNode(node, dx, dy) {
  if (!node.pinned) Object.assign(node, { x: node.x + dx, y: node.y + dy });
}
