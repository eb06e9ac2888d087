/** A request that failed for a reason that the user should read. */
export class Problem extends Error {
  /** @param {{code: string, detail: string, field?: string}} problem as the API words it */
  constructor({ code, detail, field }) {
    super(detail);
    this.code = code;
    this.field = field;
  }
}

/**
 * Narrows what a `catch` caught. Anything but a Problem is a bug, and is thrown on.
 * @param {unknown} error
 */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}
