// A scenario's common settings as fields. Each control's name is its setting's path.
/** @import { Guess } from "./guesses.js" */
/** @import { Group, Setting } from "./settings.js" */
/** @import { Scenario, Settings } from "./types.js" */
import { fill, h } from "../shared/dom.js";
import { listOf } from "../shared/format.js";
import { controlsOf, fieldGrid, selectField, textField } from "../shared/forms.js";
import { Problem } from "../shared/problem.js";
import { hint } from "../shared/widgets.js";
import { covers } from "./guesses.js";
import { flatten } from "./parts.js";
import { groupsOf, pathOf } from "./settings.js";

/** @typedef {{setting: Setting, control: HTMLInputElement, agreed: string}} Entry `agreed` is what the YAML has */

const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const UNCHECKED = "The settings appear once the server has checked the YAML.";
const OPEN_SOURCES = 2; // a draft has many, which would bury the objective

/** @param {number} value */
const withoutNoise = (value) => Number(value.toPrecision(12));

/** @type {(setting: Setting, value: unknown) => string} */
function textOf({ choices, isPercent }, value) {
  if (value === undefined) return Object.keys(choices ?? {})[0] ?? "";
  return String(isPercent ? withoutNoise(Number(value) * 100) : value);
}

/**
 * Text that is no number goes to the server as it is, which then says what it wants.
 * @param {Entry} entry
 */
function valueOf({ setting, control }) {
  const text = control.value.trim();
  if (text === "") return null;
  if (!setting.isPercent) return NUMBER.test(text) ? Number(text) : text;
  const digits = text.replace(/ ?%$/, "");
  const percentage = NUMBER.test(digits) ? Number(digits) : NaN;
  if (percentage >= 0 && percentage <= 100) return withoutNoise(percentage / 100);
  const detail = `${control.name} must be a number from 0 to 100; got "${text}".`;
  throw new Problem({ code: "INVALID", detail, field: control.name });
}

/** @type {(group: Group, isFolded: boolean) => HTMLElement} */
function groupNode(group, isFolded) {
  const fields = group.settings.map((setting) => {
    const { label, choices, absent } = setting;
    const path = pathOf(group, setting);
    if (choices) return selectField(label, path, choices);
    return textField(label, path, { inputmode: "decimal", placeholder: absent });
  });
  const name = [group.noun, group.name].filter(Boolean).join(" ");
  return h(
    "details",
    { class: "group", open: !isFolded, "aria-label": name },
    h("summary", {}, group.noun, " ", group.name && h("code", {}, group.name)),
    fieldGrid(fields),
  );
}

export function settingsForm() {
  const node = h("fieldset", { class: "groups", role: "none" }, hint(UNCHECKED));
  /** @type {Map<string, Entry>} */
  let entries = new Map();
  let layout = "";

  /** @param {Group[]} groups */
  function build(groups) {
    const isSource = (/** @type {Group} */ group) => group.noun === "Source";
    const foldsSources = groups.filter(isSource).length > OPEN_SOURCES;
    fill(
      node,
      groups.map((group) => groupNode(group, foldsSources && isSource(group))),
    );
    const settings = groups.flatMap((group) => group.settings);
    entries = new Map(
      controlsOf(node).map((control, index) => [
        control.name,
        { setting: settings[index], control, agreed: control.value },
      ]),
    );
  }

  /** @param {Guess[]} guesses */
  function markGuesses(guesses) {
    for (const mark of node.querySelectorAll(".guess")) mark.remove();
    for (const field of node.querySelectorAll(".guessed")) field.classList.remove("guessed");
    const given = controlsOf(node).filter(({ value }) => value !== "");
    for (const guess of guesses) {
      const controls = given.filter(({ name }) => covers(guess, name));
      const labels = listOf(controls.map((control) => control.labels?.[0].textContent ?? ""));
      for (const control of controls) control.parentElement?.classList.add("guessed");
      controls[0]
        ?.closest("details")
        ?.append(h("p", { class: "guess" }, h("b", {}, `Guessed: ${labels}.`), ` ${guess.why}`));
    }
  }

  const changed = () =>
    [...entries.values()].filter(({ control, agreed }) => control.value !== agreed);

  /** The changes that the YAML does not have yet. `accept` notes that it now has them. */
  function changes() {
    const sent = changed().map((entry) => ({ entry, text: entry.control.value }));
    /** @type {Settings} */
    const settings = Object.fromEntries(
      sent.map(({ entry }) => [entry.control.name, valueOf(entry)]),
    );
    return { settings, accept: () => sent.forEach(({ entry, text }) => (entry.agreed = text)) };
  }

  /**
   * What the user is still typing stays as it is.
   * @param {Scenario} scenario
   * @param {Guess[]} guesses
   */
  function show(scenario, guesses) {
    const groups = groupsOf(scenario);
    if (layout !== JSON.stringify(groups)) build(groups);
    layout = JSON.stringify(groups);
    const values = flatten(scenario);
    for (const [path, entry] of entries) {
      const text = textOf(entry.setting, values[path]);
      if (entry.control.value === entry.agreed && text !== entry.agreed) entry.control.value = text;
      entry.agreed = text;
    }
    markGuesses(guesses);
    node.disabled = false;
  }

  /** Drops the changes, and takes no more until `show`, since the YAML has moved on. */
  function suspend() {
    for (const { control, agreed } of changed()) control.value = agreed;
    node.disabled = true;
  }

  /**
   * The control of a setting at fault, or else the one that was changed, or else its group's first.
   * @param {string} path
   */
  function suspectFor(path) {
    const inGroup = [...entries.values()].find(
      ({ setting, control }) => control.name === `${path}.${setting.key}`,
    );
    return (entries.get(path) ?? changed()[0] ?? inGroup)?.control;
  }

  return {
    node,
    show,
    suspend,
    changes,
    suspectFor,
    hasChanges: () => changed().length > 0,
    typed: () => Object.fromEntries(changed().map(({ control }) => [control.name, control.value])),
  };
}
