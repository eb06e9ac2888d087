// What tests need in any browser: a real server, a shell, and patience.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MILLIS = Number(process.env.PATIENCE_MILLIS ?? 60_000);

const cleanUps = new WeakMap();

/** As `t.after`, but last in, first out: a page that outlived its server would log the loss. */
export function onEnd(t, cleanUp) {
  if (!cleanUps.has(t)) {
    cleanUps.set(t, []);
    t.after(async () => {
      const failures = [];
      for (const each of cleanUps.get(t)) await each().catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    });
  }
  cleanUps.get(t).unshift(async () => cleanUp());
}

/** Starts the binary on a free port, and stops it when the test ends. */
export async function startServer(t, { args = [], env = {}, port = 0 } = {}) {
  const child = spawn(process.env.SERVER_BINARY ?? "build/steppool", ["--port", port, ...args], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const exited = once(child, "close");
  const stop = () => {
    child.kill("SIGKILL");
    return exited;
  };
  onEnd(t, stop);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /^listening on (\S+)$/.exec(line)?.[1];
  assert.ok(url, `the server did not start: ${log}`);

  /** Acts as another client. */
  async function call(method, path, body) {
    const headers = env.STEPPOOL_TOKEN ? { Authorization: `Bearer ${env.STEPPOOL_TOKEN}` } : {};
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }
  return { url, port: new URL(url).port, call, stop, signal: (name) => child.kill(name) };
}

/** Waits until what `read` returns equals `expected`, or matches it if that is a pattern. */
export async function eventually(read, expected) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  const deadline = Date.now() + PATIENCE_MILLIS;
  for (;;) {
    const actual = await read();
    try {
      return check(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** What a pasted line prints. */
export const runInShell = (line, cwd) =>
  execFileSync("sh", ["-c", line], { cwd, maxBuffer: Infinity });

/** Where a program is installed. */
export const pathOf = (program) => runInShell(`command -v ${program}`).toString().trim();
