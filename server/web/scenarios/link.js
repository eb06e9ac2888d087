// A whole question as the query of an address. It follows the #, so no server sees it.
import { Problem } from "../shared/problem.js";

export const MAX_TEXT_BYTES = 1 << 20; // as the server allows for a scenario to edit

/**
 * Deflate has a checksum, so a link that was cut short is never read as a shorter scenario.
 * @param {string} text
 */
export async function pack(text) {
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
export async function unpack(packed) {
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
