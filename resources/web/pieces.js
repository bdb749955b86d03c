// The page's recordings, each unpacked when it is first wanted.

/** @type {Map<number, Promise<unknown>>} */
const unpacked = new Map();

/** @param {number} number */
export function pieceData(number) {
  const text = atob(document.getElementById(`piece-${number}`)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Response(stream.pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @template T
 * @param {number} number
 * @returns {Promise<T>}
 */
export function piece(number) {
  if (!unpacked.has(number)) unpacked.set(number, pieceData(number).json());
  return /** @type {Promise<T>} */ (unpacked.get(number));
}
