// Calls to the public API, and the curl lines that do the same.
import { Problem } from "./problem.js";
import { askForToken, nextToken, noteRefusal, token, usesTokens } from "./token.js";
import { sleep } from "./waiting.js";

/**
 * @typedef {object} Call
 * @property {string} path relative to the page, so that a proxy may add a prefix
 * @property {string} [method]
 * @property {Record<string, unknown>} [query] undefined values are left out
 * @property {object} [body] sent as JSON, or as it is if it is a File
 * @property {Record<string, string>} [headers]
 * @property {boolean} [asksForToken] unless it is false, a 401 opens the token dialog
 */

const RETRY_MILLIS = 1500;
const PROBE_EVERY_MILLIS = 2000;
const PROBE_PATIENCE_MILLIS = 5000;
const PROBES_FOR_UPLOAD = 5; // a large file can fill the line, and hold a probe up

let lastReplyAt = 0;
/** @type {Promise<boolean> | null} */
let probing = null;

const unreachable = () =>
  new Problem({ code: "UNREACHABLE", detail: "The server did not answer." });

/** @param {Call} call */
function urlOf({ path, query = {} }) {
  const url = new URL(path, document.baseURI);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  return url.href.replaceAll("%2C", ",");
}

/**
 * Waits for a network operation, and words its failure as a Problem.
 * @template Result
 * @param {Promise<Result>} operation
 */
const overNetwork = (operation) => operation.catch(() => Promise.reject(unreachable()));

/** Whether the server gives any sign of life. A call finds a refused connection by itself. */
async function probe() {
  const askedAt = performance.now();
  const signal = AbortSignal.timeout(PROBE_PATIENCE_MILLIS);
  await fetch(urlOf({ path: "healthz" }), { cache: "no-store", signal })
    .then((response) => response.text())
    .catch(() => {});
  probing = null;
  return !signal.aborted || lastReplyAt > askedAt;
}

/**
 * Times a call out when the server stops answering at all. A fixed limit would not do: a long
 * search or a quiet stream is fine for as long as the server lives.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 */
function watchdog(call, signal) {
  const timeout = new AbortController();
  const allowed = call.body instanceof File ? PROBES_FOR_UPLOAD : 1;
  let stopped = false;
  async function watch() {
    for (let misses = 0; misses < allowed;) {
      await sleep(PROBE_EVERY_MILLIS);
      if (stopped) return;
      misses = (await (probing ??= probe())) ? 0 : misses + 1;
    }
    timeout.abort();
  }
  watch();
  return {
    signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
    stop: () => (stopped = true),
  };
}

/** @param {Response} response */
async function problemOf(response) {
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    return new Problem(await overNetwork(response.json()));
  }
  return new Problem({ code: "UNREACHABLE", detail: `A proxy answered ${response.status}.` });
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function send(call, signal) {
  const bearer = token();
  const response = await overNetwork(
    fetch(urlOf(call), {
      method: call.method,
      headers: { ...call.headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) },
      body: call.body instanceof File ? call.body : JSON.stringify(call.body),
      cache: "no-store",
      signal,
    }),
  );
  lastReplyAt = performance.now();
  if (response.ok) return response;
  const problem = await problemOf(response);
  if (response.status !== 401) throw problem;
  noteRefusal();
  if (bearer !== token()) return send(call, signal); // the user gave another meanwhile
  if (call.asksForToken !== false && (await askForToken())) return send(call, signal);
  throw problem;
}

/**
 * Makes a call. Every failure, an abort included, is a Problem.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<{data: any, etag: string}>} the caller knows the route's shape
 */
export async function request(call, signal) {
  const watched = watchdog(call, signal);
  try {
    const response = await send(call, watched.signal);
    const data = response.status === 204 ? null : await overNetwork(response.json());
    return { data, etag: response.headers.get("ETag") ?? "" };
  } catch (error) {
    const isChange = call.method && call.path.startsWith("executors");
    if (isChange && error instanceof Problem && error.code === "UNREACHABLE") {
      error.message += " This may have run, or may still run. Check before you repeat it.";
    }
    throw error;
  } finally {
    watched.stop();
  }
}

/**
 * Yields a call's named server-sent events. EventSource can neither post nor send a token.
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<{name: string, data: any}>} ends only by throwing, or with the caller
 */
export async function* stream(call, signal) {
  const watched = watchdog(call, signal);
  try {
    yield* messagesOf(call, watched.signal);
  } finally {
    watched.stop();
  }
}

/** @type {typeof stream} */
async function* messagesOf(call, signal) {
  const response = await send({ ...call, headers: { Accept: "text/event-stream" } }, signal);
  if (!response.body) throw unreachable();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ;) {
    const { done, value } = await overNetwork(reader.read());
    if (done) throw unreachable();
    const messages = (unread + value).split("\n\n");
    unread = messages.pop() ?? "";
    for (const message of messages) {
      const name = /(?:^|\n)event: ?(\w+)/.exec(message)?.[1];
      const data = name && /(?:^|\n)data: ?([^\n]*)/.exec(message)?.[1];
      if (data) yield { name, data: JSON.parse(data) };
    }
  }
}

/**
 * Makes a call that may take long, and reports how much of it is done.
 * @param {Call} call
 * @param {(fraction: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<any>} the caller knows the route's shape
 */
export async function resultOf(call, onProgress, signal) {
  for await (const { name, data } of stream(call, signal)) {
    if (name === "progress") onProgress(data.fraction);
    if (name === "error") throw new Problem(data);
    if (name === "result") return data;
  }
}

/** @type {(path: string, signal: AbortSignal) => Promise<string>} */
export const readText = async (path, signal) => overNetwork((await send({ path }, signal)).text());

/**
 * Waits until a failed read is worth another try. A user who declined to give a token is not nagged.
 * @param {Problem} problem
 */
export const untilRetry = ({ code }) =>
  code === "UNAUTHORIZED" ? nextToken() : sleep(RETRY_MILLIS);

/** @param {string} word */
const shellQuote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/**
 * The same call for a shell. It names the token's variable, never the token.
 * @param {Call} call
 */
export function curlLine(call) {
  const words = ["curl -s"];
  if (call.method && !(call.method === "POST" && call.body)) words.push("-X", call.method);
  if (usesTokens()) words.push('-H "Authorization: Bearer $STEPPOOL_TOKEN"');
  words.push(shellQuote(urlOf(call)));
  if (call.body instanceof File) words.push("--data-binary", shellQuote(`@./${call.body.name}`));
  else if (call.body) words.push("-d", shellQuote(JSON.stringify(call.body)));
  return words.join(" ");
}
