// Writes the seeds of the target level into the folder that is its argument.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { flatPng } from '../../import/textures.js';
import { kerf, newPath, run, scratchFolder } from '../../support/command.js';
import { lumpsByName, makeMap, saveLumps } from '../../support/maps.js';
import { Drawing, words } from '../../verify/maps.js';

const folder = join(process.argv[2], 'level');
mkdirSync(folder, { recursive: true });

/** A seed is of use only if every picture of its map is found and drawn. */
function save(name, path) {
  const { stderr } = kerf('scene', 'convert', path, '-o', newPath('glb'));
  assert.doesNotMatch(stderr, /not found/, name);
  copyFileSync(path, join(folder, name));
}

const longs = (...values) => Buffer.from(Int32Array.from(values).buffer);
const name8 = (text) => Buffer.from(text.padEnd(8, '\0'));
const ramp = (length) => Buffer.from(Array.from({ length }, (_, i) => i));
const NOTHING = Buffer.alloc(0);

/** The second post of the second column counts from the first, as in a tall patch. */
const PATCH = Buffer.concat([
  words(2, 8, 0, 0),
  longs(16, 24),
  Buffer.from([0, 3, 0, 1, 2, 3, 0, 255]),
  Buffer.from([2, 1, 0, 4, 0, 2, 2, 0, 5, 6, 0, 255]),
]);
const PNG = flatPng(4, 2);

/** Each texture is of both patches. Strife's entries are shorter. */
function table(names, { strife = false } = {}) {
  const [unused, rest] = strife
    ? [[], []]
    : [
        [0, 0],
        [1, 0],
      ];
  const fields = words(0, 0, 4, 8, unused, 2, 0, 0, 0, rest, 2, -1, 1, rest);
  const entries = names.map((name) => Buffer.concat([name8(name), fields]));
  const starts = entries.map(({ length }, i) => 4 + 4 * names.length + length * i);
  return Buffer.concat([longs(names.length, ...starts), ...entries]);
}

function rooms(flat) {
  const map = new Drawing();
  const sectors = [{}, { floor: 16, ceiling: 96, light: 96 }, { roof: 'F_SKY1' }];
  const row = sectors.map((sector) => map.sector({ flat, roof: flat, ...sector }));
  map.row(row, 96, 128, () => ({ middle: 'GRATE' })).thing(32, 32);
  return lumpsByName(map.save());
}

const patches = {
  PLAYPAL: ramp(768),
  PNAMES: Buffer.concat([longs(2), name8('posts'), name8('MODERN')]),
  POSTS: PATCH,
  MODERN: PNG,
};
const tables = { TEXTURE1: table(['STARTAN3', 'SKY1']), TEXTURE2: table(['GRATE']) };
const flats = { F_START: NOTHING, FLAT1: ramp(4096), F_END: NOTHING };

const doom = saveLumps({ ...rooms('FLAT1'), ...patches, ...tables, ...flats });
save('doom', doom);
writeFileSync(join(folder, 'iwad'), readFileSync(doom).fill('I', 0, 1));

const TEXTURE1 = table(['STARTAN3', 'SKY1', 'GRATE'], { strife: true });
save('strife', saveLumps({ ...rooms('GRATE'), ...patches, TEXTURE1 }));

const lone = { TX_START: NOTHING, STARTAN3: PATCH, GRATE: PNG, SKY1: PATCH, TX_END: NOTHING };
const modernFlats = { FF_START: NOTHING, FLAT1: PNG, FF_END: NOTHING };
save('lone', saveLumps({ ...rooms('FLAT1'), PLAYPAL: patches.PLAYPAL, ...lone, ...modernFlats }));

const udmf = lumpsByName(makeMap('udmf'));
const text = String(udmf.TEXTMAP).replace(/\s|\.000/g, '');
udmf.TEXTMAP = Buffer.from(text.replace(/(texture\w+=)"[^"-]+"/g, '$1"GRATE"'));
save('udmf', saveLumps({ ...udmf, ...patches, ...tables }));

const cwd = scratchFolder();
const members = {
  'maps/map01.wad': readFileSync(saveLumps(rooms('FLAT1'))),
  'playpal.lmp': patches.PLAYPAL,
  'pnames.lmp': patches.PNAMES,
  'texture1.lmp': tables.TEXTURE1,
  'patches/posts.lmp': PATCH,
  'textures/grate.png': PNG,
  'flats/flat1.png': PNG,
};
for (const [path, bytes] of Object.entries(members)) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), bytes);
}
assert.equal(run('zip', ['-qX0', 'level.zip', ...Object.keys(members)], { cwd }).status, 0);
save('pk3', join(cwd, 'level.zip'));
