// Arrows between boxes that the style sheet has laid out, in columns or, on a phone, in rows.

/** @typedef {{start: number, end: number, near: number, far: number}} Span along the flow, then across */

const HEAD = 6;
const GAP = 3;
const LOOP = 26;

/** @type {(tag: string, className: string) => SVGElement} */
function svg(tag, className) {
  const node = /** @type {SVGElement} */ (
    document.createElementNS("http://www.w3.org/2000/svg", tag)
  );
  node.setAttribute("class", className);
  return node;
}

/**
 * The points of an arrow's curve and of its head, as [along, across].
 * @param {Span} from
 * @param {Span} to
 */
function arrow(from, to) {
  const at = (/** @type {Span} */ span, /** @type {number} */ share) =>
    span.near + (span.far - span.near) * share;
  // Within one column, an arrow leaves and returns on the same side.
  const isLoop = to.start < from.end;
  const [a, b] = isLoop ? [at(from, 0.15), at(to, 0.85)] : [at(from, 0.5), at(to, 0.5)];
  const tip = isLoop ? to.end + GAP : to.start - GAP;
  const bend = isLoop ? Math.max(from.end, to.end) + LOOP : (from.end + tip) / 2;
  const back = tip + (isLoop ? HEAD : -HEAD);
  return {
    curve: [
      [from.end, a],
      [bend, a],
      [bend, b],
      [back, b],
    ],
    head: [
      [back, b - HEAD * 0.7],
      [tip, b],
      [back, b + HEAD * 0.7],
    ],
  };
}

/**
 * Keeps arrows drawn between those of the boxes that are on show.
 * @param {HTMLElement} frame
 * @param {Map<string, HTMLElement>} boxes
 * @param {[from: string, to: string][]} links
 * @param {AbortSignal} signal
 */
export function drawArrows(frame, boxes, links, signal) {
  const [curves, heads] = [svg("path", "curves"), svg("path", "heads")];
  const layer = svg("svg", "arrows");
  layer.ariaHidden = "true";
  layer.append(curves, heads);
  frame.prepend(layer);

  function draw() {
    const flowsDown = getComputedStyle(frame).flexDirection === "column";
    const origin = frame.getBoundingClientRect();
    /** @param {HTMLElement} box */
    function spanOf(box) {
      const { left, top, width, height } = box.getBoundingClientRect();
      const [x, y] = [left - origin.left, top - origin.top];
      return flowsDown
        ? { start: y, end: y + height, near: x, far: x + width }
        : { start: x, end: x + width, near: y, far: y + height };
    }
    const text = (/** @type {number[][]} */ points) =>
      points.map(([along, across]) => (flowsDown ? `${across},${along}` : `${along},${across}`));
    const arrows = links.flatMap((link) => {
      const [from, to] = link.map((path) => boxes.get(path));
      return from?.isConnected && to?.isConnected ? arrow(spanOf(from), spanOf(to)) : [];
    });
    const paths = arrows
      .map(({ curve }) => text(curve))
      .map(([first, ...rest]) => `M${first}C${rest}`);
    curves.setAttribute("d", paths.join(""));
    heads.setAttribute("d", arrows.map(({ head }) => `M${text(head)}z`).join(""));
  }

  const observer = new ResizeObserver(draw);
  observer.observe(frame);
  signal.addEventListener("abort", () => observer.disconnect());
}
