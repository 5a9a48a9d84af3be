// Maps and picks files for the tests of `kerf explain`.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, kerf, run, scratchFolder } from '../support/command.js';

const folder = scratchFolder();
let files = 0;

export const freshPath = (ending) => join(folder, `${files++}.${ending}`);

/** Takes make-map's arguments. With none it is Fell's room: 384 units square, from (0, 0). */
export function makeMap(format = 'doom', ...numbers) {
  const path = freshPath('wad');
  assert.equal(run(join(build, 'make-map'), [path, format, ...numbers.map(String)]).status, 0);
  return path;
}

export function built(wad, ...options) {
  const path = freshPath('wad');
  kerf('nodes', wad, '-o', path, ...options);
  return path;
}

export function picksFile(...picks) {
  const path = freshPath('picks');
  writeFileSync(path, ['kerf-picks 1', 'map MAP01', ...picks].join('\n'));
  return path;
}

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
  const path = freshPath('wad');
  writeFileSync(path, file);
  return path;
}

export const renamed = (wad, name) =>
  altered(wad, (old, _, stored) => old === 'MAP01' && stored.fill(0).write(name, 'latin1'));

export function explained(wad, ending, ...options) {
  const path = freshPath(ending);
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
