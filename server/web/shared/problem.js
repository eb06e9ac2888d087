/**
 * @typedef {{name: string, value?: string}} NamedOption one that a message suggests
 * @typedef {{label: string, options: NamedOption[]}} Choice one way to read a file
 */

/** A request that failed for a reason that the user should read. */
export class Problem extends Error {
  /**
   * @param {{code: string, detail: string, field?: string, line?: number, options?: NamedOption[],
   *   choices?: Choice[]}} problem as the API words it
   */
  constructor({ code, detail, field, line, options = [], choices = [] }) {
    super(detail);
    this.code = code;
    this.field = field;
    this.line = line;
    this.options = options;
    this.choices = choices;
  }

  get detail() {
    return this.message;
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
