// Input files for the tests of the commands, and reading their output back.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, newPath as newPathOf, run, scratchFolder } from '../support/command.js';
import { lumpsByName as readLumps, saveLumps } from '../support/maps.js';

export { readLumps, saveLumps };
export const folder = scratchFolder();
export const newPath = () => newPathOf('wad');

/** Fell's room, or with `lines` a random map. */
export function makeMap(format, lines, path = newPath()) {
  run(join(build, 'make-map'), [path, format, ...(lines ? [String(lines)] : [])]);
  return path;
}

export const bytesOf = (path) => readFileSync(path);

/** What each lump of nodes holds: its signature, 'empty' or 'data'. */
export function layoutOf(path) {
  const describe = (bytes) => {
    const start = bytes.toString('latin1', 0, 4);
    return /^([XZ](NOD|GL[N23])|[gx]Nd\d)$/.test(start) ? start : bytes.length ? 'data' : 'empty';
  };
  return Object.entries(readLumps(path))
    .filter(([name]) => /^(SEGS|SSECTORS|Z?NODES|REJECT|BLOCKMAP|GL_.*)$/.test(name))
    .map(([name, bytes]) => `${name}=${describe(bytes)}`)
    .join(' ');
}
