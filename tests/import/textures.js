// Small image files for textures, and those that kerf wrote.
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

export function imagesOf(path) {
  const file = readGlb(path);
  return (file.json.images ?? []).map(({ bufferView }) => readPng(viewBytes(file, bufferView)));
}
