// Input files that no editor would save.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { newPath, run } from '../support/command.js';
import { lumpsByName, makeMap, saveLumps } from '../support/maps.js';

export const room = makeMap('doom');
const textRoom = lumpsByName(makeMap('udmf'));

/** The arguments to build a file on one thread, and leave it as it is. */
export function nodes(path, ...options) {
  return ['nodes', path, '-o', newPath('wad'), '-j1', ...options];
}

export function saved(extension, bytes) {
  const path = newPath(extension);
  writeFileSync(path, bytes);
  return path;
}

/** A UDMF room with this before its own text. */
export function withText(text) {
  return saveLumps({ ...textRoom, TEXTMAP: Buffer.concat([Buffer.from(text), textRoom.TEXTMAP]) });
}

/** A WAD whose directory names the same lumps `count` times. */
export function repeated(path, count) {
  const file = readFileSync(path);
  const directory = file.subarray(file.readUInt32LE(8));
  file.writeUInt32LE(count * file.readUInt32LE(4), 4);
  return saved('wad', Buffer.concat([file, ...Array(count - 1).fill(directory)]));
}

export function zipped(...paths) {
  const path = newPath('pk3');
  const names = paths.map((each) => basename(each));
  assert.equal(run('zip', ['-qX1', path, ...names], { cwd: dirname(paths[0]) }).status, 0);
  return path;
}
