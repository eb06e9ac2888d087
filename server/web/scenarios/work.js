// What the user is working on, and how it comes from a link or a file and goes into a link.
/** @import { Draft } from "./draft-form.js" */
/** @import { Change, Question } from "./types.js" */
import { Problem } from "../shared/problem.js";
import { EXAMPLES, readExample } from "./examples.js";

/**
 * @typedef {object} Work
 * @property {string} name of its file, without the ending
 * @property {string} yaml
 * @property {Question} question
 * @property {string} [before] the text that a run is compared with
 * @property {Omit<Change, "settings"> & {yaml: string}} [applied] the last change, and what it made
 * @property {{yaml: string}} [example] what it started from, if that was an example
 * @property {Draft} [draft] what it started from, if that was a draft
 */

const MAX_TEXT_BYTES = 1 << 20; // as the server allows for a scenario to edit

/** @type {Record<Question, [title: string, note: string]>} */
export const QUESTIONS = {
  run: ["What happens", "Run it as it is"],
  remedies: ["Remedies", "What would fix it?"],
  capacity: ["Capacity", "How much can it take?"],
  tune: ["Tuning", "How small can it be?"],
};

/**
 * Whether the text still starts as its example does, or another was pasted over it.
 * @param {Work} work
 */
export const isFromExample = ({ yaml, example }) =>
  Boolean(example) && yaml.split("\n")[0] === example?.yaml.split("\n")[0];

/** @param {Work} work */
export const nameOf = (work) => (work.example && !isFromExample(work) ? "scenario" : work.name);

/**
 * Deflate has a checksum, so a link that was cut short is never read as a shorter scenario.
 * @param {string} text
 */
async function pack(text) {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function sizeLimit() {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_TEXT_BYTES) throw new RangeError("too long");
      controller.enqueue(chunk);
    },
  });
}

/** @param {string} packed */
async function unpack(packed) {
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
    const text = bytes.pipeThrough(new DecompressionStream("deflate")).pipeThrough(sizeLimit());
    return await new Response(text).text();
  } catch {
    const detail = "This link is damaged, or was cut short. Ask for it again, or for the file.";
    throw new Problem({ code: "UNREADABLE", detail });
  }
}

/**
 * A whole question as the query of an address. It follows the #, so no server sees it. An example
 * that nobody has changed needs only its name.
 * @param {Work} work
 * @returns {Promise<Record<string, string>>}
 */
export async function queryOf(work) {
  const { yaml, question, before, applied, example } = work;
  const name = nameOf(work);
  const isExample = yaml === example?.yaml;
  return {
    ...(isExample ? { example: name } : { name }),
    ...(question !== "run" && { ask: question }),
    ...(applied?.isLucky && applied.yaml === yaml && { lucky: "true" }),
    ...(before && { before: await pack(before) }),
    ...(!isExample && { yaml: await pack(yaml) }),
  };
}

/**
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<Work>}
 */
export async function workFromLink(query, signal) {
  const { ask, before, lucky, name, yaml: packed, example } = Object.fromEntries(query);
  const question = /** @type {Question} */ (Object.hasOwn(QUESTIONS, ask) ? ask : "run");
  const asked = { question, before: before && (await unpack(before)) };
  if (name !== undefined || packed !== undefined) {
    const yaml = await unpack(packed ?? "");
    const applied = lucky ? { yaml, deploy: [], isLucky: true } : undefined;
    return { ...asked, name: name || "scenario", yaml, applied };
  }
  const chosen = example ?? [...EXAMPLES.keys()][0];
  if (!EXAMPLES.has(chosen)) {
    throw new Problem({ code: "UNREADABLE", detail: `There is no example named "${chosen}".` });
  }
  const yaml = await readExample(chosen, signal);
  return { ...asked, name: chosen, yaml, example: { yaml } };
}

/**
 * @param {File} file
 * @returns {Promise<Work>}
 */
export async function workFromFile(file) {
  if (file.size > MAX_TEXT_BYTES) {
    const detail = `${file.name} is over 1 MiB, which is too large to edit here. Use steppool run.`;
    throw new Problem({ code: "UNREADABLE", detail });
  }
  const bytes = new Uint8Array(
    await file.arrayBuffer().catch(() => {
      throw new Problem({ code: "UNREADABLE", detail: `${file.name} cannot be read.` });
    }),
  );
  // Windows PowerShell saves what a command prints as UTF-16.
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  const yaml = new TextDecoder(encoding).decode(bytes);
  return { name: file.name.replace(/\.\w+$/, ""), yaml, question: "run" };
}
