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
 * @typedef {object} Page its state, then its parts
 * @property {Work} work
 * @property {Answer | null} answer
 * @property {(() => void) | null} blocked what to do once there is a better token
 * @property {string} address the query that the address has now
 * @property {number} addressTimer
 * @property {AbortSignal} signal aborts when the user leaves
 * @property {ReturnType<typeof exampleLinks>} examples
 * @property {HTMLElement} story
 * @property {ReturnType<typeof questionBar>} questions
 * @property {ReturnType<typeof outputPane>} output
 * @property {ReturnType<typeof draftForm>} drafter
 * @property {ReturnType<typeof scenarioEditor>} editor
 */

/** @typedef {(page: Page, problem: Problem) => boolean} Explain whether it has shown the problem at its cause */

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

/** @param {Page} page */
async function updateAddress(page) {
  const { yaml, question } = page.work;
  const settings = await queryOf(page.work);
  if (page.signal.aborted || yaml !== page.work.yaml || question !== page.work.question) return;
  page.address = new URLSearchParams(settings).toString();
  keepInAddress(settings);
}

/** @param {Page} page */
function onEdit(page) {
  const { work, answer, editor } = page;
  work.yaml = editor.text();
  page.examples.mark(work.yaml === work.example?.yaml ? work.name : undefined);
  fill(page.story, description(work));
  page.output.markStale(Boolean(answer) && (answer?.yaml !== work.yaml || editor.hasChanges()));
  clearTimeout(page.addressTimer);
  page.addressTimer = setTimeout(() => updateAddress(page), ADDRESS_PAUSE_MILLIS);
}

/** @type {(page: Page, work: Work) => void} */
function open(page, work) {
  page.work = work;
  page.editor.load(work.yaml);
  onEdit(page);
}

/**
 * The browser's Back button returns to what this replaces.
 * @type {(page: Page, work: Work) => void}
 */
function replaceWork(page, work) {
  history.pushState(null, "", location.href);
  open(page, work);
}

/** @type {(page: Page, answer: Answer) => void} */
function show(page, answer) {
  page.answer = answer;
  page.output.showAnswer((life) => result(answer, page.work, actionsOn(page), life));
  onEdit(page);
}

/** @type {(page: Page, problem: Problem, retry: () => void) => void} */
function showFailure(page, { code, detail }, retry) {
  const { output, editor } = page;
  if (code !== "UNAUTHORIZED" && code !== "FORBIDDEN") {
    return output.showBlank("error", "No answer", detail, button("Try again", retry));
  }
  page.blocked = retry;
  editor.showAccess();
  if (editor.tab() === "settings") editor.showTab("yaml");
  const still = "You can still read, edit, download and share the YAML.";
  output.showBlank("lock", "Running a scenario needs the full token", still, enterTokenButton());
}

/** @type {Explain} */
function explainInEditor({ editor }, problem) {
  if (isOfScenario(problem)) editor.explain(problem);
  return isOfScenario(problem);
}

/** @type {Explain} */
function explainInDraftForm({ drafter }, problem) {
  const isOfFile = isOfScenario(problem) || problem.code === "UNREADABLE";
  if (isOfFile) drafter.explain(problem);
  return isOfFile;
}

/**
 * Runs a job in place of any that is running, with progress and Cancel.
 * @param {Page} page
 * @param {(progress: Progress) => Promise<void>} job
 * @param {Explain} explain
 */
async function attempt(page, job, explain = explainInEditor) {
  page.answer = null;
  page.blocked = null;
  page.editor.showAccess();
  const progress = page.output.showProgress();
  progress.show("Checking the scenario");
  try {
    await job(progress);
  } catch (error) {
    if (progress.signal.aborted) return void (error instanceof DOMException || asProblem(error));
    const problem = asProblem(error);
    if (explain(page, problem)) page.output.showNoAnswer();
    else showFailure(page, problem, () => attempt(page, job, explain));
  }
}

/** @type {(page: Page, progress: Progress) => Promise<void>} */
async function answerQuestion(page, progress) {
  const { editor, output } = page;
  const { question } = page.work;
  progress.signal.throwIfAborted();
  page.questions.mark(question);
  updateAddress(page);
  const answer = await answerTo(question, await editor.check(), page.work.before, progress);
  progress.signal.throwIfAborted();
  const hasFocus =
    output.node.contains(document.activeElement) || document.activeElement === document.body;
  show(page, answer);
  if (hasFocus) output.node.focus({ preventScroll: true });
}

/** @type {(page: Page, question: Question) => void} */
function ask(page, question) {
  page.work.question = question;
  attempt(page, (progress) => answerQuestion(page, progress));
  page.questions.node.scrollIntoView({ block: "nearest" });
}

/** @type {(page: Page, change: Change) => void} */
function apply(page, { settings, deploy, isLucky }) {
  const before = page.work.yaml;
  attempt(page, async (progress) => {
    const settled = withoutGuesses(before, Object.keys(settings));
    const { yaml } = await edit(settled, settings, progress.signal);
    const applied = { yaml, deploy, isLucky };
    replaceWork(page, { ...page.work, yaml, before, question: "run", applied });
    await answerQuestion(page, progress);
  });
  page.questions.node.scrollIntoView({ block: "nearest" });
}

/** @type {(page: Page, yaml: string) => void} */
function endComparison(page, yaml) {
  replaceWork(page, { ...page.work, yaml, before: undefined });
  ask(page, "run");
}

/** @type {(page: Page) => Actions} */
const actionsOn = (page) => ({
  ask: (question) => ask(page, question),
  apply: (change) => apply(page, change),
  keep: () => endComparison(page, page.work.yaml),
  undo: () => endComparison(page, page.work.before ?? page.work.yaml),
});

/** @type {(page: Page, progress: Progress) => Promise<void>} */
async function openDraft(page, progress) {
  const draft = await page.drafter.draft(progress);
  replaceWork(page, { name: draft.name, yaml: draft.yaml, question: "run", draft });
  page.editor.showTab("settings");
  ask(page, "run");
}

/** @type {(page: Page, file: File) => void} */
function openFile(page, file) {
  attempt(page, async (progress) => {
    replaceWork(page, await workFromFile(file));
    if (page.editor.tab() === "draft") page.editor.showTab("settings");
    await answerQuestion(page, progress);
  });
}

/** @type {(page: Page, query: URLSearchParams) => void} */
function openLink(page, query) {
  attempt(page, async (progress) => {
    const linked = await workFromLink(query, page.signal);
    if (!page.work.yaml) open(page, linked); // or else the user was quicker
    await answerQuestion(page, progress);
  });
}

/** @type {(page: Page, files: File[]) => Promise<void>} */
async function drop(page, files) {
  if (await isScenario(files)) return openFile(page, files[0]);
  page.editor.showTab("draft");
  page.drafter.setFiles(...files);
}

/** @param {Page} page */
function keep({ address, work, answer, editor, drafter }) {
  kept = { query: address, work, answer, editing: editor.state(), drafting: drafter.state() };
}

/** @type {(page: Page, last: Kept) => void} */
function restore(page, last) {
  open(page, last.work);
  page.editor.restore(last.editing);
  page.drafter.restore(last.drafting);
  page.questions.mark(page.work.question);
  if (last.answer) show(page, last.answer);
  else if (last.editing.tab === "draft") page.output.showNoAnswer();
  else attempt(page, (progress) => answerQuestion(page, progress));
}

/** @param {Page} page */
function followToken(page) {
  let lastToken = token();
  watchAccess(() => {
    if (token() !== lastToken) page.blocked?.();
    lastToken = token();
    page.editor.showAccess();
  }, page.signal);
}

/**
 * The work to share, or null if the form has changes that the YAML cannot take.
 * @param {Page} page
 */
async function settle(page) {
  const { editor } = page;
  if (editor.hasChanges()) await editor.check().catch((error) => editor.explain(asProblem(error)));
  await updateAddress(page);
  return editor.hasChanges() ? null : page.work;
}

/** @type {(context: ViewContext) => Page} */
function emptyPage({ query, signal }) {
  const drafter = draftForm(
    () => attempt(page, (progress) => openDraft(page, progress), explainInDraftForm),
    (file) => openFile(page, file),
    signal,
  );
  const forEditor = {
    onEdit: () => onEdit(page),
    onRun: () => ask(page, "run"),
    lacksToken: () => isReadOnly() || Boolean(page.blocked),
  };
  /** @type {Page} */
  const page = {
    work: { name: "scenario", yaml: "", question: "run" },
    answer: null,
    blocked: null,
    address: query.toString(),
    addressTimer: 0,
    signal,
    examples: exampleLinks(),
    story: h("p", { class: "story" }),
    questions: questionBar((question) => ask(page, question)),
    output: outputPane("Progress", () => ask(page, page.work.question), signal),
    drafter,
    editor: scenarioEditor(drafter.node, forEditor, signal),
  };
  return page;
}

/** @param {Page} page */
function layout(page) {
  const { examples, story, questions, output, editor, signal } = page;
  const share = shareButtons(() => settle(page));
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

/** @param {ViewContext} context */
export function scenariosView(context) {
  const { query, signal } = context;
  const page = emptyPage(context);
  // A link to another question starts afresh. Any other way back finds the page as it was left.
  if (kept?.work.yaml && (query.size === 0 || page.address === kept.query)) restore(page, kept);
  else openLink(page, query);
  signal.addEventListener("abort", () => keep(page));
  followToken(page);
  acceptDrops((...files) => drop(page, files), signal);
  return layout(page);
}
