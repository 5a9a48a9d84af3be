// Reading the PNG files that kerf writes: 8 bits a sample, as RGB, RGBA or a palette.
import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';

const BYTES_PER_PIXEL = { 2: 3, 3: 1, 6: 4 };

function paeth(left, above, corner) {
  const [a, b, c] = [above - corner, left - corner, left + above - 2 * corner].map(Math.abs);
  return a <= b && a <= c ? left : b <= c ? above : corner;
}

/** `rowSize` counts the byte that names the row's filter. */
function unfilter(rows, rowSize, step) {
  for (let start = 0; start < rows.length; start += rowSize) {
    for (let at = start + 1; at < start + rowSize; at++) {
      const left = at - start > step ? rows[at - step] : 0;
      const above = rows[at - rowSize] ?? 0;
      const corner = at - start > step ? (rows[at - rowSize - step] ?? 0) : 0;
      rows[at] += [0, left, above, (left + above) >> 1, paeth(left, above, corner)][rows[start]];
    }
  }
}

/** Takes a path or the bytes. `colorAt(x, y)` gives R, G, B and A, with y from the top. */
export function readPng(source) {
  const file = typeof source === 'string' ? readFileSync(source) : source;
  const chunks = { IDAT: [], PLTE: [], tRNS: [] };
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const content = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    chunks[file.toString('latin1', at + 4, at + 8)]?.push(content);
  }
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const step = BYTES_PER_PIXEL[file[25]];
  const rows = inflateSync(Buffer.concat(chunks.IDAT));
  unfilter(rows, width * step + 1, step);
  function colorAt(x, y) {
    const at = y * (width * step + 1) + 1 + x * step;
    if (step > 1) return [...rows.subarray(at, at + 3), step === 4 ? rows[at + 3] : 255];
    const entry = rows[at];
    return [...chunks.PLTE[0].subarray(3 * entry, 3 * entry + 3), chunks.tRNS[0]?.[entry] ?? 255];
  }
  return { width, height, colorAt };
}
