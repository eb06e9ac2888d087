// The bar that steps, plays, rewinds and branches, and its keys.
/** @import { Player } from "./player.js" */
import { fill, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { button } from "../shared/widgets.js";
import { ignoreProblem } from "./actions.js";

const SPEEDS = [1, 2, 5, 20];

const TAKES_ANY_KEY = 'input:not([type="range"]), select, dialog';
const TAKES_ARROWS = "input, pre, .table";
/** @type {Record<string, string>} */
const TAKES_KEY = { space: "button, summary", arrowleft: TAKES_ARROWS, arrowright: TAKES_ARROWS };

/**
 * The button whose aria-keyshortcuts names the key, unless the focused control needs that key.
 * @param {HTMLElement} bar
 * @param {KeyboardEvent} event
 */
function buttonFor(bar, { key, target, ctrlKey, metaKey, altKey }) {
  const name = key === " " ? "space" : key.toLowerCase();
  const takers = [TAKES_ANY_KEY, TAKES_KEY[name] ?? []].flat().join();
  if (ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(takers))) return;
  return [...bar.querySelectorAll("button")].find(
    (each) => each.getAttribute("aria-keyshortcuts")?.toLowerCase() === name,
  );
}

/** @type {(key: string, what: string, style?: string) => Record<string, string>} */
const shortcut = (key, what, style = "") => ({
  "aria-keyshortcuts": key,
  title: `${what} (${key.replace("Arrow", "")})`,
  class: style,
});

export const keyGuide = () =>
  h(
    "p",
    { class: "keys hint" },
    [
      ["Space", "play"],
      ["←", "back"],
      ["→", "step"],
      ["N", "event"],
      ["L", "now"],
    ].map(([key, what]) => h("span", {}, h("kbd", {}, key), what)),
  );

/** @param {Player} player */
function speedMenu(player) {
  const options = SPEEDS.map((value) =>
    h("option", { value, selected: value === player.stepsPerSecond }, `${value}/s`),
  );
  const menu = h("select", { "aria-label": "Steps a second" }, options);
  menu.addEventListener("change", () => (player.stepsPerSecond = Number(menu.value)));
  return menu;
}

/** @param {Player} player */
export function timeBar(player) {
  const { session, actions } = player;
  const play = button(
    "",
    () => player.toggle(),
    shortcut("Space", "Play or pause", "primary play"),
  );
  const back = button(icon("back"), () => player.goTo(player.position - 1), {
    ...shortcut("ArrowLeft", "Look one step back"),
    "aria-label": "Back",
  });
  const step = button(
    ["Step", icon("forward")],
    () => player.forward(),
    shortcut("ArrowRight", "One step forward"),
  );
  const next = button(icon("skip"), () => player.toNextEvent(), {
    ...shortcut("N", "On to the next event"),
    "aria-label": "Next event",
  });
  const now = button("Now", () => player.goTo(Infinity), shortcut("L", "Back to the present"));
  const branchOnce = async () => {
    branch.disabled = true;
    await ignoreProblem(actions.branch());
    branch.disabled = false;
  };
  const branch = button([icon("branch"), "Branch"], branchOnce, {
    title: "Copy this moment into a new executor",
  });
  const slider = h("input", { type: "range", min: 0, "aria-label": "Step on show" });
  slider.addEventListener("input", () => player.goTo(slider.valueAsNumber));
  const clock = h("span", { class: "clock" });

  const bar = h(
    "section",
    { class: "time-bar", "aria-label": "Time" },
    h("div", { class: "buttons" }, play, back, step, next, speedMenu(player)),
    h("div", { class: "scrubber" }, slider, clock),
    h("div", { class: "buttons" }, now, branch),
  );

  function update() {
    const last = session.present?.step ?? 0;
    const label = player.playing ? "Pause" : "Play";
    if (play.textContent !== label) fill(play, icon(player.playing ? "pause" : "play"), label);
    slider.max = String(last);
    slider.value = String(player.position);
    fill(clock, "step ", h("b", {}, count(player.position)), ` of ${count(last)}`);
    now.disabled = session.cursor === null;
    bar.inert = session.deleted;
  }
  player.onChange = update;
  session.onChange(update);
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const target = bar.isConnected && !bar.inert && buttonFor(bar, event);
    if (!target) return;
    event.preventDefault();
    // A held key must not flicker between play and pause, or queue steps for after it is let go.
    if (!event.repeat || (target !== play && !actions.busy)) target.click();
  }
  document.addEventListener("keydown", onKey, { signal: session.signal });
  return bar;
}
