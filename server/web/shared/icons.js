// Line icons on a 16 by 16 grid. They decorate text, so screen readers skip them.

const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";
const PATHS = {
  play: "M4.5 2.75v10.5L13 8z",
  pause: "M5.25 3v10M10.75 3v10",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forward: "M6 3.5L10.5 8L6 12.5",
  skip: "M4 3.5L8.5 8L4 12.5M12 3.5v9",
  branch: "M4.5 2v12M4.5 11c0-3.5 7-2 7-7M9.25 5.5l2.25-2.25l2.25 2.25",
  copy: "M5.75 5.75h8v8h-8zM2.25 10.25v-8h8",
  check: "M3 8.5l3.25 3.25L13 4.5",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  plus: "M8 3v10M3 8h10",
  trash: "M2.5 4.25h11M6 4.25v-2h4v2M4 4.25l.5 9.5h7l.5-9.5",
  upload: "M8 10.5v-8M4.75 5.5L8 2.25l3.25 3.25M2.5 10.5v3h11v-3",
  download: "M8 2.5v8M4.75 7.5L8 10.75l3.25-3.25M2.5 10.5v3h11v-3",
  info: `${CIRCLE}M8 7.5V11M8 5v.1`,
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  error: `${CIRCLE}M8 4.75v3.75M8 11v.1`,
  lock: "M3.25 7.25h9.5v6.5h-9.5zM5.25 7.25V5a2.75 2.75 0 0 1 5.5 0v2.25",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3.25 3.25",
  lanes: "M2.5 4h6M5 8h6M7.5 12h6",
  chart: "M2.25 2.25v11.5h11.5M5 3.5c.5 6 2.5 7.25 8.5 7.5",
  spinner: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
