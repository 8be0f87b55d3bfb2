// Undoing packing.py.

/** @typedef {Record<string, Int32Array | string[]>} Block */
/** @typedef {{low: number, width: number, length: number}} Layout */

const NEWLINE = 10;

/** @param {string} packed @returns {Promise<Block>} */
export async function unpack(packed) {
  const bytes = await inflate(packed);
  let at = bytes.indexOf(NEWLINE) + 1;
  /** @type {Record<string, Layout | string[]>} */
  const listed = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  /** @type {Block} */
  const block = {};
  for (const [name, entry] of Object.entries(listed)) {
    if (Array.isArray(entry)) {
      block[name] = entry;
      continue;
    }
    const numbers = new Int32Array(entry.length).fill(entry.low);
    for (let plane = 0; plane < entry.width; plane++) {
      for (let row = 0; row < numbers.length; row++) numbers[row] += bytes[at++] << (8 * plane);
    }
    block[name] = numbers;
  }
  return block;
}

/** One block from several that have the same columns. @param {Block[]} blocks @returns {Block} */
export function joined(blocks) {
  /** @param {string} name */
  const column = (name) => {
    const pieces = blocks.map((block) => block[name]);
    if (Array.isArray(pieces[0])) return /** @type {string[][]} */ (pieces).flat();
    const whole = new Int32Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
    let at = 0;
    for (const piece of /** @type {Int32Array[]} */ (pieces)) {
      whole.set(piece, at);
      at += piece.length;
    }
    return whole;
  };
  return Object.fromEntries(Object.keys(blocks[0]).map((name) => [name, column(name)]));
}

/** @param {string} packed */
async function inflate(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
