// The scenario as a form and as YAML. The server keeps the two in step, so the page parses nothing.
/** @import { Problem } from "../shared/problem.js" */
/** @import { Checked } from "./types.js" */
import { needsFullToken } from "../shared/access.js";
import { fill, h } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import * as forms from "../shared/forms.js";
import { asProblem } from "../shared/problem.js";
import { enterTokenButton } from "../shared/token.js";
import { button, notice } from "../shared/widgets.js";
import { inFormWords } from "../shared/wording.js";
import { guessesIn, withoutGuesses } from "./guesses.js";
import { edit } from "./questions.js";
import { settingsForm } from "./settings-form.js";
import { yamlEditor } from "./yaml-editor.js";

const TYPING_PAUSE_MILLIS = 500;
const AT_LINE = /^At line \d+, /;
const TABS = { settings: "Settings", yaml: "YAML", draft: "From a log" };

/**
 * @typedef {keyof typeof TABS} Tab
 * @typedef {{tab: Tab, checked: Checked | null, typed: forms.Values}} EditorState
 */

/** @param {(tab: Tab) => void} onChoose */
const tabBar = (onChoose) =>
  h(
    "div",
    { class: "segments", role: "radiogroup", "aria-label": "Show" },
    Object.entries(TABS).map(([value, text]) => {
      const onchange = () => onChoose(/** @type {Tab} */ (value));
      return h("label", {}, h("input", { type: "radio", name: "tab", value, onchange }), text);
    }),
  );

function tokenNotice() {
  const why = "The server fills them in from the YAML. Enter that token, or edit the YAML instead.";
  const node = notice("info", "The settings need the full token.", why, enterTokenButton());
  node.hidden = true;
  return node;
}

/** @param {Problem} problem */
export const isOfScenario = ({ code }) => ["INVALID", "MALFORMED", "TOO_LARGE"].includes(code);

/**
 * A message about a field, with the form's labels for the settings that it names.
 * @param {HTMLInputElement} control
 * @param {Problem} problem
 */
function inFieldWords(control, { detail }) {
  const siblings = forms.controlsOf(control.closest("details") ?? control);
  const labelOf = (/** @type {string} */ word) => {
    const isKey = /[A-Z]/.test(word);
    const named = siblings.find(
      ({ name }) => name === word || (isKey && name.endsWith(`.${word}`)),
    );
    return named ? `“${named.labels?.[0].textContent}”` : word;
  };
  return detail
    .replace(AT_LINE, "")
    .replace(" It comes from set.", "")
    .replace(/, as in \w+: \{.*\}/, "") // an example in YAML, where a fraction is no percentage
    .replace(/^objective /, "The objective ")
    .replace(/^set (?=cannot)/, "This value ")
    .replace(/"[^"]*"|[\w[\]-]+(\.[\w[\]-]+)*/g, labelOf);
}

/**
 * @param {HTMLElement} draftPanel
 * @param {{onEdit: () => void, onRun: () => void, lacksToken: () => boolean}} page
 * @param {AbortSignal} signal
 */
export function scenarioEditor(draftPanel, { onEdit, onRun, lacksToken }, signal) {
  /** @type {Checked | null} */
  let checked = null;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {Tab} */
  let tab = "settings";
  let typing = 0;

  const settings = settingsForm();
  const yaml = yamlEditor(() => {
    settings.suspend();
    clearTimeout(typing);
    typing = setTimeout(checkQuietly, TYPING_PAUSE_MILLIS);
    onEdit();
  });
  const remark = h("div", { class: "stack" });
  const tokenRemark = tokenNotice();
  const settingsPanel = h(
    "div",
    { class: "stack tight" },
    tokenRemark,
    remark,
    needsFullToken(signal, settings.node),
  );
  const run = needsFullToken(signal, h("button", { class: "primary" }, "Run"));
  const form = h("form", {}, settingsPanel, yaml.node, h("div", { class: "submit-bar" }, run));
  const tabs = tabBar(showTab);

  /** @param {Tab} chosen */
  function showTab(chosen) {
    tab = chosen;
    forms.writeValues(tabs, { tab });
    settingsPanel.hidden = tab !== "settings";
    yaml.node.hidden = tab !== "yaml";
    form.hidden = tab === "draft";
    draftPanel.hidden = tab !== "draft";
  }

  /** @type {(text: string, line?: number) => HTMLElement} */
  const yamlButton = (text, line = 1) =>
    button(text, () => (showTab("yaml"), yaml.goToLine(line)), { class: "link" });

  function clearProblems() {
    forms.clearProblem(form);
    yaml.clearProblem();
  }

  /** @param {Checked} given */
  function show(given) {
    checked = given;
    const guesses = guessesIn(given.yaml);
    yaml.setText(given.yaml);
    settings.show(given.scenario, guesses);
    const title =
      guesses.length === 1
        ? "1 value is a guess."
        : `${plural(guesses.length, "value")} are guesses.`;
    const seeAll = yamlButton("The YAML marks them all.", guesses[0]?.first + 1);
    fill(remark, guesses.length > 0 && notice("warning", title, seeAll));
  }

  /** @returns {Promise<Checked>} */
  async function checkNow() {
    const text = yaml.text();
    if (checked?.yaml === text && !settings.hasChanges()) {
      show(checked);
    } else {
      const changes = settings.changes();
      const settled = withoutGuesses(text, Object.keys(changes.settings));
      const reply = await edit(settled, changes.settings, signal).catch(asProblem);
      if (yaml.text() !== text) return checkNow();
      if (reply instanceof Error) throw reply;
      changes.accept();
      show(reply);
      onEdit();
    }
    clearProblems();
    return /** @type {Checked} */ (checked);
  }

  /** Brings the form and the YAML into step, after any earlier attempt to. */
  function check() {
    clearTimeout(typing);
    const result = queue.then(checkNow);
    queue = result.catch(() => {});
    return result;
  }

  /** The user has not asked for anything yet, so a fault is shown and the focus stays. */
  function checkQuietly() {
    if (lacksToken()) return;
    check().catch((error) => signal.aborted || explain(asProblem(error), false));
  }

  /**
   * Shows a fault at its field, or else at its line.
   * @param {Problem} problem
   * @param {boolean} takesFocus
   */
  function explain(problem, takesFocus = true) {
    clearProblems();
    const isInStep = checked?.yaml === yaml.text();
    const isForForm = isInStep && (tab !== "yaml" || settings.hasChanges());
    const control = isForForm && settings.suspectFor(problem.field ?? "");
    if (control) {
      showTab("settings");
      control.closest("details")?.setAttribute("open", "");
      forms.markInvalid(control, notice("error", "", inFieldWords(control, problem)));
      if (takesFocus) control.focus();
      return;
    }
    yaml.showProblem(inFormWords(yaml.node, problem).replace(AT_LINE, ""), problem.line);
    if (!isInStep && isOfScenario(problem)) {
      fill(remark, notice("error", "The YAML has an error.", yamlButton("Show it.", problem.line)));
    }
    if (!takesFocus) return;
    showTab("yaml");
    yaml.goToLine(problem.line ?? 1);
  }

  /** @param {string} text replaces the scenario */
  function load(text) {
    clearProblems();
    fill(remark);
    settings.suspend();
    yaml.setText(text);
  }

  /** @param {EditorState} state of an earlier editor with the same text */
  function restore(state) {
    showTab(state.tab);
    if (state.checked?.yaml === yaml.text()) show(state.checked);
    forms.writeValues(settings.node, state.typed);
    checkQuietly();
  }

  settings.node.addEventListener("input", onEdit);
  settings.node.addEventListener("change", checkQuietly);
  form.addEventListener("submit", (event) => (event.preventDefault(), onRun()));
  yaml.node.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) onRun();
  });
  signal.addEventListener("abort", () => clearTimeout(typing));
  showTab(tab);
  return {
    nodes: [tabs, form, draftPanel],
    load,
    check,
    restore,
    state: () => ({ tab, checked, typed: settings.typed() }),
    explain,
    showAccess: () => (tokenRemark.hidden = !lacksToken()),
    showTab,
    tab: () => tab,
    text: yaml.text,
    hasChanges: settings.hasChanges,
  };
}
