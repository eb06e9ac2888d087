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
      ["[ ]", "command"],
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

/**
 * Goes through the commands one by one, since many can share a step.
 * @param {Player} player
 */
function commandStepper(player) {
  /** @type {(key: string, label: string, direction: -1 | 1) => HTMLButtonElement} */
  const move = (key, label, direction) =>
    button(icon(direction < 0 ? "back" : "forward"), () => player.toCommand(direction), {
      ...shortcut(key, label, "icon-button"),
      "aria-label": label,
    });
  const earlier = move("[", "Before this command", -1);
  const later = move("]", "After the next command", 1);
  const text = h("span");
  player.session.onChange(() => {
    const { present, cursor } = player.session;
    text.textContent = `command ${count(player.version)} of ${count(present?.version ?? 0)}`;
    earlier.disabled = player.version === 0;
    later.disabled = cursor === null;
  });
  return h("div", { class: "pager command-stepper" }, earlier, text, later);
}

/**
 * Lets keys press the bar's buttons. A held key or a double-click that began in the past stops at
 * the present, where going on would step the real pool.
 * @param {HTMLElement} bar
 * @param {Player} player
 */
function bindInput(bar, { session, actions }) {
  const { signal } = session;
  let beganInPast = false;
  /** @param {boolean} repeats */
  function overruns(repeats) {
    if (!repeats) beganInPast = session.cursor !== null;
    return beganInPast && session.cursor === null;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const onButton = event.target instanceof HTMLButtonElement;
    if (event.key === "Enter" && event.repeat && onButton) event.preventDefault();
    const target = bar.isConnected && !bar.inert && buttonFor(bar, event);
    if (!target) return;
    event.preventDefault();
    if (overruns(event.repeat)) return;
    // A held key must not flicker between play and pause, or queue steps for after it is let go.
    if (!event.repeat || (event.key !== " " && !actions.busy)) target.click();
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    if (event.detail === 0 || !(event.target instanceof Element)) return; // not by a pointer
    const control = event.target.closest("button, summary");
    // A control that kept the focus would take the space bar, and run again.
    if (control instanceof HTMLElement) control.blur();
    if (bar.contains(control) && overruns(event.detail > 1)) event.stopPropagation();
  }
  document.addEventListener("keydown", onKey, { signal });
  document.addEventListener("click", onClick, { signal, capture: true });
}

/** @param {Player} player */
export function timeBar(player) {
  const { session, actions } = player;
  const play = button(
    "",
    () => player.toggle(),
    shortcut("Space", "Play or pause", "primary play"),
  );
  const back = button(icon("back"), () => player.back(), {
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
  let branching = false;
  const branchOnce = async () => {
    branching = true;
    update();
    await ignoreProblem(actions.branch());
    branching = false;
    update();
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
    h("div", { class: "scrubber" }, slider, clock, commandStepper(player)),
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
    branch.disabled = branching || !session.canWrite;
    for (const each of [play, step, next]) each.disabled = now.disabled && !session.canWrite;
    bar.inert = session.deleted;
  }
  player.onChange = update;
  session.onChange(update);
  bindInput(bar, player);
  return bar;
}
