// Promises for time and for the tab's visibility.

/** @param {number} millis */
export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

const visibilityChange = () =>
  new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { once: true });
  });

export async function untilVisible() {
  while (document.hidden) await visibilityChange();
}

/**
 * Runs a job with a signal that also aborts when the tab is hidden. A browser has six connections
 * to a host, so streams held by background tabs would starve the tab in front.
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<void>} job
 */
export async function whileVisible(signal, job) {
  const hidden = new AbortController();
  document.addEventListener("visibilitychange", () => hidden.abort(), { signal: hidden.signal });
  try {
    await job(AbortSignal.any([signal, hidden.signal]));
  } catch (error) {
    if (!hidden.signal.aborted) throw error;
  } finally {
    hidden.abort();
  }
}
