// Maps and picks files for the tests of `kerf explain`.
import { readFileSync } from 'node:fs';
import { saved } from '../doom/inputs.js';
import { kerf, newPath } from '../support/command.js';

export const picksFile = (...picks) =>
  saved('picks', ['kerf-picks 1', 'map MAP01', ...picks].join('\n'));

/** Every node is picked, so that no test depends on the builder's own choices. */
export const stemPicks = () => picksFile('root 3', 'L 2', 'R 9', 'RL 8');

/** A copy in which `change` has been given each lump's name, its bytes, and its name's bytes. */
export function altered(wad, change) {
  const file = readFileSync(wad);
  for (let i = 0, at = file.readUInt32LE(8); i < file.readUInt32LE(4); i++, at += 16) {
    const [start, name] = [file.readUInt32LE(at), file.subarray(at + 8, at + 16)];
    const bytes = file.subarray(start, start + file.readUInt32LE(at + 4));
    change(name.toString('latin1').replace(/\0.*/s, ''), bytes, name);
  }
  return saved('wad', file);
}

export const renamed = (wad, name) =>
  altered(wad, (old, _, stored) => old === 'MAP01' && stored.fill(0).write(name, 'latin1'));

export function explained(wad, ending, ...options) {
  const path = newPath(ending);
  kerf('explain', wad, '-o', path, ...options);
  return path;
}

/** The totals in the heading of the text form. */
export function totalsOf(wad, ...options) {
  const [, nodes, subsectors, splits, , depth] = kerf('explain', wad, ...options)
    .stdout.split('\n')[1]
    .match(/\d+/g)
    .map(Number);
  return { nodes, subsectors, splits, depth };
}
