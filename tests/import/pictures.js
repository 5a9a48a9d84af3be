// Small image files for textures.
import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { readGlb, viewBytes } from '../gltf/files.js';

/** A TGA of 32 bits a pixel; `colorAt(x, y)` gives R, G, B and A, with y from the top. */
export function tga(width, height, colorAt) {
  const file = Buffer.alloc(18 + 4 * width * height);
  file.set([2], 2);
  file.writeUInt16LE(width, 12);
  file.writeUInt16LE(height, 14);
  file.set([32, 0x28], 16);
  for (let i = 0; i < width * height; i++) {
    const [r, g, b, a = 255] = colorAt(i % width, Math.floor(i / width));
    file.set([b, g, r, a], 18 + 4 * i);
  }
  return file;
}

function unfilter(rows, stride, step) {
  for (let start = 0; start < rows.length; start += stride + 1) {
    for (let i = 1; i <= stride; i++) {
      const left = i > step ? rows[start + i - step] : 0;
      const above = start ? rows[start + i - stride - 1] : 0;
      const corner = start && i > step ? rows[start + i - step - stride - 1] : 0;
      const miss = (value) => Math.abs(left + above - corner - value);
      const paeth = [left, above, corner].sort((a, b) => miss(a) - miss(b))[0];
      rows[start + i] += [0, left, above, (left + above) >> 1, paeth][rows[start]];
    }
  }
}

/** Reads the two kinds of PNG that kerf writes for textures. */
export function readPng(source) {
  const file = typeof source === 'string' ? readFileSync(source) : source;
  const chunks = { IDAT: [], PLTE: [], tRNS: [] };
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at))
    chunks[file.toString('latin1', at + 4, at + 8)]?.push(
      file.subarray(at + 8, at + 8 + file.readUInt32BE(at)),
    );
  const [width, height, step] = [
    file.readUInt32BE(16),
    file.readUInt32BE(20),
    file[25] === 3 ? 1 : 4,
  ];
  const rows = inflateSync(Buffer.concat(chunks.IDAT));
  unfilter(rows, width * step, step);
  const colorAt = (x, y) => {
    const at = y * (width * step + 1) + 1 + x * step;
    if (step === 4) return [...rows.subarray(at, at + 4)];
    return [
      ...chunks.PLTE[0].subarray(3 * rows[at], 3 * rows[at] + 3),
      chunks.tRNS[0]?.[rows[at]] ?? 255,
    ];
  };
  return { width, height, colorAt };
}

export function imagesOf(path) {
  const file = readGlb(path);
  return (file.json.images ?? []).map(({ bufferView }) => readPng(viewBytes(file, bufferView)));
}
