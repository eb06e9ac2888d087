// The scenarios page: a scenario on one side, and the answer to a question about it on the other.
/** @import { Problem } from "../shared/problem.js" */
/** @import { ViewContext } from "../shared/types.js" */

/** @import { EditorState } from "./editor.js" */
/** @import { Answer, Progress } from "./questions.js" */
/** @import { Work } from "./work.js" */
/** @import { Actions, Change, Question } from "./types.js" */
import { isReadOnly, needsFullToken, watchAccess } from "../shared/access.js";
import { fill, h, keepInAddress } from "../shared/dom.js";
import { outputPane } from "../shared/output-pane.js";
import { asProblem } from "../shared/problem.js";
import { enterTokenButton, token } from "../shared/token.js";
import { acceptDrops } from "../shared/trace-picker.js";
import { button, card, pageHeading } from "../shared/widgets.js";
import { capacityResult } from "./capacity-result.js";
import { draftCard, draftForm, inDraftWords, isScenario } from "./draft-form.js";
import { isOfScenario, scenarioEditor } from "./editor.js";
import { EXAMPLES, exampleLinks, storyOf } from "./examples.js";
import { withoutGuesses } from "./guesses.js";
import { answerTo, edit } from "./questions.js";
import { runResult } from "./run-result.js";
import { remediesResult, tuneResult } from "./search-results.js";
import { shareButtons } from "./share.js";
import { basisCard } from "./verdict.js";
import { QUESTIONS, isFromExample, nameOf, queryOf, workFromFile, workFromLink } from "./work.js";

/**
 * @typedef {object} Kept the page as it was left
 * @property {string} query
 * @property {Work} work
 * @property {Answer | null} answer
 * @property {EditorState} editing
 * @property {ReturnType<ReturnType<typeof draftForm>["state"]>} drafting
 */

const ADDRESS_PAUSE_MILLIS = 200; // browsers refuse many changes of address in a short time

/** @type {Kept | null} */
let kept = null;

/** @param {(question: Question) => void} ask */
function questionBar(ask) {
  const buttons = Object.entries(QUESTIONS).map(([name, [title, note]]) =>
    button(
      [h("b", {}, title), " ", h("small", {}, note)],
      () => ask(/** @type {Question} */ (name)),
      {
        value: name,
      },
    ),
  );
  /** @param {Question} question */
  function mark(question) {
    for (const each of buttons) each.ariaCurrent = String(each.value === question);
  }
  return { node: h("div", { class: "question-bar" }, buttons), mark };
}

/** @param {Work} work */
function description(work) {
  if (!isFromExample(work)) return h("b", {}, `${nameOf(work)}.yaml`);
  const state = work.yaml === work.example?.yaml ? "" : ", changed";
  return [h("b", {}, EXAMPLES.get(work.name), state), storyOf(work.yaml)];
}

/**
 * @param {Answer} given
 * @param {Work} work
 * @param {Actions} actions
 * @param {AbortSignal} signal ends the charts' lives
 */
function result(given, { applied, draft }, actions, signal) {
  const warnings = inDraftWords(given.reply.warnings, given.yaml, draft);
  const answer = /** @type {Answer} */ ({ ...given, reply: { ...given.reply, warnings } });
  function cards() {
    if (answer.question === "remedies") return remediesResult(answer, actions);
    if (answer.question === "tune") return tuneResult(answer, actions);
    if (answer.question === "capacity") return capacityResult(answer, actions, signal);
    return runResult(answer, applied?.yaml === answer.yaml ? applied : undefined, actions, signal);
  }
  const [verdict, ...rest] = cards();
  return h(
    "div",
    { class: "stack" },
    verdict,
    draftCard(answer.yaml, draft),
    rest,
    basisCard(answer),
  );
}

/** @param {ViewContext} context */
export function scenariosView({ query, signal }) {
  /** @type {Work} */
  let work = { name: "scenario", yaml: "", question: "run" };
  /** @type {Answer | null} */
  let answer = null;
  /** @type {(() => void) | null} what to do once there is a better token */
  let blocked = null;
  let address = query.toString();
  let addressTimer = 0;

  const examples = exampleLinks();
  const story = h("p", { class: "story" });
  const questions = questionBar(ask);
  const output = outputPane("Progress", () => ask(work.question), signal);
  const drafter = draftForm(draft, openFile, signal);
  const lacksToken = () => isReadOnly() || Boolean(blocked);
  const editor = scenarioEditor(
    drafter.node,
    { onEdit, onRun: () => ask("run"), lacksToken },
    signal,
  );

  async function updateAddress() {
    const { yaml, question } = work;
    const settings = await queryOf(work);
    if (signal.aborted || yaml !== work.yaml || question !== work.question) return;
    address = new URLSearchParams(settings).toString();
    keepInAddress(settings);
  }

  function onEdit() {
    work.yaml = editor.text();
    examples.mark(work.yaml === work.example?.yaml ? work.name : undefined);
    fill(story, description(work));
    output.markStale(Boolean(answer) && (answer?.yaml !== work.yaml || editor.hasChanges()));
    clearTimeout(addressTimer);
    addressTimer = setTimeout(updateAddress, ADDRESS_PAUSE_MILLIS);
  }

  /** @param {Work} next */
  function open(next) {
    work = next;
    editor.load(work.yaml);
    onEdit();
  }

  /**
   * The browser's Back button returns to what this replaces.
   * @param {Work} next
   */
  function replaceWork(next) {
    history.pushState(null, "", location.href);
    open(next);
  }

  /** @param {Answer} given */
  function show(given) {
    answer = given;
    output.showAnswer((life) => result(given, work, actions, life));
    onEdit();
  }

  /** @type {(problem: Problem, retry: () => void) => void} */
  function showFailure({ code, detail }, retry) {
    if (code !== "UNAUTHORIZED" && code !== "FORBIDDEN") {
      return output.showBlank("error", "No answer", detail, button("Try again", retry));
    }
    blocked = retry;
    if (editor.tab() === "settings") editor.showTab("yaml");
    const still = "You can still read, edit, download and share the YAML.";
    output.showBlank("lock", "Running a scenario needs the full token", still, enterTokenButton());
  }

  /**
   * Runs a job in place of any that is running, with progress and Cancel.
   * @param {(progress: Progress) => Promise<void>} job
   * @param {(problem: Problem) => boolean} explain whether it has shown the problem at its cause
   */
  async function attempt(job, explain) {
    answer = null;
    blocked = null;
    const progress = output.showProgress();
    progress.show("Checking the scenario");
    try {
      await job(progress);
    } catch (error) {
      if (progress.signal.aborted) return void (error instanceof DOMException || asProblem(error));
      const problem = asProblem(error);
      if (explain(problem)) output.showNoAnswer();
      else showFailure(problem, () => attempt(job, explain));
    }
  }

  /** @param {Problem} problem */
  function explainInEditor(problem) {
    if (isOfScenario(problem)) editor.explain(problem);
    return isOfScenario(problem);
  }

  /** @param {Progress} progress */
  async function answerQuestion(progress) {
    progress.signal.throwIfAborted();
    questions.mark(work.question);
    updateAddress();
    const given = await answerTo(work.question, await editor.check(), work.before, progress);
    progress.signal.throwIfAborted();
    const hasFocus =
      output.node.contains(document.activeElement) || document.activeElement === document.body;
    show(given);
    if (hasFocus) output.node.focus({ preventScroll: true });
  }

  /** @param {Question} question */
  function ask(question) {
    work.question = question;
    attempt(answerQuestion, explainInEditor);
    questions.node.scrollIntoView({ block: "nearest" });
  }

  /** @param {Change} change */
  function apply({ settings, deploy, isLucky }) {
    const before = work.yaml;
    attempt(async (progress) => {
      const settled = withoutGuesses(before, Object.keys(settings));
      const { yaml } = await edit(settled, settings, progress.signal);
      replaceWork({ ...work, yaml, before, question: "run", applied: { yaml, deploy, isLucky } });
      await answerQuestion(progress);
    }, explainInEditor);
    questions.node.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} yaml */
  function endComparison(yaml) {
    replaceWork({ ...work, yaml, before: undefined });
    ask("run");
  }

  /** @type {Actions} */
  const actions = {
    ask,
    apply,
    keep: () => endComparison(work.yaml),
    undo: () => endComparison(work.before ?? work.yaml),
  };

  function draft() {
    attempt(
      async (progress) => {
        const drafted = await drafter.draft(progress);
        replaceWork({ name: drafted.name, yaml: drafted.yaml, question: "run", draft: drafted });
        editor.showTab("settings");
        ask("run");
      },
      (problem) => {
        const isOfFile = isOfScenario(problem) || problem.code === "UNREADABLE";
        if (isOfFile) drafter.explain(problem);
        return isOfFile;
      },
    );
  }

  /** @param {File} file */
  function openFile(file) {
    attempt(async (progress) => {
      replaceWork(await workFromFile(file));
      if (editor.tab() === "draft") editor.showTab("settings");
      await answerQuestion(progress);
    }, explainInEditor);
  }

  /** @param {File[]} files */
  async function drop(...files) {
    if (await isScenario(files)) return openFile(files[0]);
    editor.showTab("draft");
    drafter.setFiles(...files);
  }

  /** @param {Kept} last */
  function restore(last) {
    open(last.work);
    editor.restore(last.editing);
    drafter.restore(last.drafting);
    questions.mark(work.question);
    if (last.answer) show(last.answer);
    else if (last.editing.tab === "draft") output.showNoAnswer();
    else attempt(answerQuestion, explainInEditor);
  }

  // A link to another question starts afresh. Any other way back finds the page as it was left.
  if (kept?.work.yaml && (query.size === 0 || address === kept.query)) {
    restore(kept);
  } else {
    attempt(async (progress) => {
      const linked = await workFromLink(query, signal);
      if (!work.yaml) open(linked); // or else the user was quicker
      await answerQuestion(progress);
    }, explainInEditor);
  }
  signal.addEventListener("abort", () => {
    kept = { query: address, work, answer, editing: editor.state(), drafting: drafter.state() };
  });
  let lastToken = token();
  watchAccess(() => {
    if (token() !== lastToken) blocked?.();
    lastToken = token();
  }, signal);
  acceptDrops(drop, signal);

  const share = shareButtons(async () => {
    if (editor.hasChanges())
      await editor.check().catch((error) => editor.explain(asProblem(error)));
    await updateAddress();
    return editor.hasChanges() ? null : work;
  });
  const editorCard = card("Scenario", share, story, editor.nodes);
  const toEditor = button("Edit the scenario", () => editorCard.scrollIntoView(), {
    class: "to-editor",
  });
  return h(
    "div",
    { class: "stack scenarios" },
    pageHeading(
      "What will your service do?",
      "Simulate its threads, connections, cores and callers together. See what breaks, why, and what cures it.",
    ),
    examples.node,
    h(
      "div",
      { class: "columns reversed" },
      h("div", { class: "stack" }, needsFullToken(signal, questions.node), toEditor, output.node),
      editorCard,
    ),
  );
}
