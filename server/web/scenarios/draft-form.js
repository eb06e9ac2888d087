// Drafts a scenario from a trace or from scrapes, with what the user knows of the service.
/** @import { Values } from "../shared/forms.js" */
/** @import { Warning } from "../shared/types.js" */
/** @import { Progress } from "./questions.js" */
import { needsFullToken } from "../shared/access.js";
import { resultOf } from "../shared/client.js";
import { h } from "../shared/dom.js";
import * as forms from "../shared/forms.js";
import { Problem } from "../shared/problem.js";
import { tracePicker } from "../shared/trace-picker.js";
import { card, hint } from "../shared/widgets.js";
import { inFormWords } from "../shared/wording.js";
import { guessesIn } from "./guesses.js";

/** @typedef {{summary: string, yaml: string, warnings: (Warning & {inForm: string})[]}} Draft */

const KINDS =
  "An access log, load-test results, spans, one or two scrapes of /actuator/prometheus, or a saved scenario";
const HEAD_BYTES = 1 << 16;
const SOURCES_KEY = /^sources:|"sources"\s*:\s*\{/m;
const SCRAPE = /^# (HELP|TYPE) |^(http_server_requests|process_uptime)_seconds/m;

/** @param {File} file */
const headOf = (file) =>
  file
    .slice(0, HEAD_BYTES)
    .text()
    .catch(() => "");

/**
 * Whether the files are one scenario. JSON may also be a trace, so its keys decide.
 * @param {File[]} files
 */
export const isScenario = async ([file, ...others]) =>
  Boolean(file) &&
  others.length === 0 &&
  (/\.ya?ml$/i.test(file.name) || SOURCES_KEY.test(await headOf(file)));

/**
 * Two scrapes go to the server as one body.
 * @param {File[]} files
 */
async function joined(files) {
  const heads = await Promise.all(files.map(headOf));
  if (files.length > 2 || !heads.every((head) => SCRAPE.test(head))) {
    const detail = "Choose one trace, or one or two scrapes.";
    throw new Problem({ code: "UNREADABLE", detail });
  }
  return new File([files[0], "\n", files[1]], `${files[0].name} and ${files[1].name}`);
}

function knownFields() {
  const unknown = { placeholder: "not known", step: "any" };
  const share = { ...unknown, max: 1, placeholder: "0 to 1" };
  return forms.fieldGrid(
    forms.numberField("Threads", "threads", unknown),
    forms.numberField("Callers' time-out (ms)", "timeoutMillis", unknown),
    forms.numberField("Connections", "connections", unknown),
    forms.numberField("Share of time holding one", "connectionShare", share),
    forms.numberField("Cores", "cores", unknown),
    forms.numberField("Share of time computing", "cpuShare", share),
    forms.numberField("Callers' retries", "retries", unknown),
  );
}

/**
 * @param {() => void} onSubmit
 * @param {(file: File) => void} onScenario takes a chosen file that needs no drafting
 * @param {AbortSignal} signal
 */
export function draftForm(onSubmit, onScenario, signal) {
  let isRestoring = false;
  const picker = tracePicker(() => isRestoring || onChosen(), KINDS);
  picker.input.multiple = true;
  const node = forms.form(
    onSubmit,
    picker.node,
    hint("A log cannot show these. Say how the service was set up while it was recorded:"),
    knownFields(),
    h(
      "div",
      { class: "submit-bar" },
      needsFullToken(signal, h("button", { class: "primary" }, "Draft a scenario")),
    ),
  );
  const files = () => [...(picker.input.files ?? [])];

  async function onChosen() {
    const chosen = files();
    if (await isScenario(chosen)) onScenario(chosen[0]);
    else if (chosen.length > 0) node.requestSubmit();
  }

  /**
   * @param {Progress} progress
   * @returns {Promise<Draft & {name: string}>}
   */
  async function draft(progress) {
    const first = await picker.file();
    if (!first) throw new Problem({ code: "UNREADABLE", detail: "Choose a file first." });
    const body = files().length > 1 ? await joined(files()) : first;
    const query = { ...forms.readValues(node), file: undefined };
    const stage = `Reading ${body.name}`;
    progress.show(stage);
    /** @type {Draft} */
    const { summary, yaml, warnings } = await resultOf(
      { method: "POST", path: "scenarios/draft", query, body },
      (done) => progress.show(stage, done),
      progress.signal,
    );
    picker.reveal(warnings.flatMap(({ options = [] }) => options.map(({ name }) => name)));
    const reworded = warnings.map((each) => ({ ...each, inForm: inFormWords(node, each) }));
    return { summary, yaml, warnings: reworded, name: first.name.split(".")[0] };
  }

  /** @param {Problem} problem */
  function explain(problem) {
    if (!picker.explain(problem)) forms.showProblem(node, problem, picker.input);
  }

  /** @param {{values: Values, files: File[]}} state */
  function restore(state) {
    forms.writeValues(node, state.values);
    isRestoring = true;
    if (state.files.length > 0) picker.setFile(...state.files);
    isRestoring = false;
  }

  const state = () => ({ values: forms.readValues(node), files: files() });
  return { node, draft, explain, setFiles: picker.setFile, state, restore };
}

/** @type {(yaml: string, draft: Draft) => boolean} other text may have replaced the last draft */
const isStill = (yaml, draft) => yaml.startsWith(draft.yaml.split("\n\n")[0]);

/**
 * An answer repeats its draft's warnings as text. The draft's own reply can name the form's fields.
 * @param {Warning[]} warnings of an answer about the YAML
 * @param {string} yaml
 * @param {Draft} [draft]
 */
export function inDraftWords(warnings, yaml, draft) {
  if (!draft || !isStill(yaml, draft)) return warnings;
  return warnings.map((warning) => ({
    ...warning,
    detail: draft.warnings.reduce(
      (text, { detail, inForm }) => text.replace(detail, () => inForm),
      warning.detail,
    ),
  }));
}

/**
 * Where an answer's scenario came from. The answer itself has the draft's warnings.
 * @param {string} yaml
 * @param {Draft} [draft]
 */
export function draftCard(yaml, draft) {
  const title = "This rests on a draft";
  if (draft && isStill(yaml, draft)) return card(title, null, h("p", {}, draft.summary));
  return (
    guessesIn(yaml).length > 0 && card(title, null, hint("Check the guesses that the YAML marks."))
  );
}
