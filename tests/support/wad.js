// Just enough of the WAD format for the tests and benchmarks.
import { readFileSync, writeFileSync } from 'node:fs';

const MAP_LUMP =
  /^(THINGS|LINEDEFS|SIDEDEFS|VERTEXES|SEGS|SSECTORS|NODES|SECTORS|REJECT|BLOCKMAP)$/;

/** @typedef {{name: string, bytes: Buffer}} Lump */

/**
 * @param {string} path
 * @returns {Lump[]}
 */
export function readLumps(path) {
  const file = readFileSync(path);
  return Array.from({ length: file.readUInt32LE(4) }, (_, i) => {
    const entry = file.subarray(file.readUInt32LE(8) + 16 * i);
    const start = entry.readUInt32LE(0);
    const name = entry.toString('latin1', 8, 16).split('\0')[0];
    return { name, bytes: file.subarray(start, start + entry.readUInt32LE(4)) };
  });
}

/**
 * @param {string} path
 * @param {Lump[]} lumps
 */
export function writeLumps(path, lumps) {
  const header = Buffer.from('PWAD'.padEnd(12));
  const directory = Buffer.alloc(16 * lumps.length);
  let offset = header.length;
  lumps.forEach(({ name, bytes }, i) => {
    directory.writeUInt32LE(offset, 16 * i);
    directory.writeUInt32LE(bytes.length, 16 * i + 4);
    directory.write(name, 16 * i + 8, 'latin1');
    offset += bytes.length;
  });
  header.writeUInt32LE(lumps.length, 4);
  header.writeUInt32LE(offset, 8);
  writeFileSync(path, Buffer.concat([header, ...lumps.map(({ bytes }) => bytes), directory]));
}

/**
 * The lumps of Doom-format maps alone, so that no builder is timed copying graphics and music.
 * @param {Lump[]} lumps
 * @returns {Lump[]}
 */
export function mapsOnly(lumps) {
  return lumps.filter(({ name }, i) => MAP_LUMP.test(name) || lumps[i + 1]?.name === 'THINGS');
}
