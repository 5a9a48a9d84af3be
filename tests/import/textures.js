// Small image files for textures, and those that kerf wrote.
import { deflateSync, gzipSync } from 'node:zlib';
import { readGlb, viewBytes } from '../gltf/files.js';
import { readPng } from '../support/picture.js';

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

/** A black PNG of one bit a pixel, which is small whatever its sides. */
export function flatPng(width, height) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    const crc = gzipSync(body).subarray(-8, -4).reverse();
    return Buffer.concat([word(body.length - 4), body, crc]);
  };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1A\n', 'latin1'),
    chunk('IHDR', word(width), word(height), Buffer.from([1, 0, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.alloc(height * (1 + Math.ceil(width / 8))))),
    chunk('IEND'),
  ]);
}

export function imagesOf(path) {
  const file = readGlb(path);
  return (file.json.images ?? []).map(({ bufferView }) => readPng(viewBytes(file, bufferView)));
}
