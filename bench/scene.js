// Loading and converting a large NIFF file, and casting rays beside Embree.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, cpuName, kerfPath, output, printTable, race, scratch } from './support/measure.js';

const FREEDOOM = '/usr/share/games/doom/freedoom2.wad';
const MAPS = ['MAP01', 'MAP12', 'MAP28'];

/** @param {number} seconds */
const milliseconds = (seconds) => `${(seconds * 1000).toFixed(0)} ms`;

function benchLargeFile() {
  const [niff, glb, ours, theirs] = ['.niff', '.glb', '-kerf.glb', '-assimp.glb'].map((ending) =>
    join(scratch, `ground${ending}`),
  );
  const { triangles, bytes, load, copy } = JSON.parse(
    output([join(build, 'bench-niff-load'), niff]),
  );
  output([kerfPath, 'scene', 'convert', niff, '-o', glb]);
  const [convert, assimp] = race(
    [
      [kerfPath, 'scene', 'convert', niff, '-o', ours],
      ['assimp', 'export', glb, theirs, '-fglb2'],
    ],
    3,
  );
  const size = `${triangles.toLocaleString('en-US')} triangles, ${(bytes / 1e6).toFixed(0)} MB`;
  printTable(`A NIFF file of ${size} (${cpuName()})`, [
    ['task', 'kerf', 'beside', 'its time', "kerf's time over that", 'target'],
    [
      'load',
      milliseconds(load),
      'reading its bytes into memory',
      milliseconds(copy),
      (load / copy).toFixed(2),
      'under 3',
    ],
    [
      'to .glb',
      milliseconds(convert),
      'assimp export, .glb to .glb',
      milliseconds(assimp),
      (convert / assimp).toFixed(2),
      '0.5 or less',
    ],
  ]);
  for (const path of [niff, glb, ours, theirs]) rmSync(path);
}

/** @param {string} map */
function raysRow(map) {
  const level = join(scratch, `${map}.niff`);
  output([kerfPath, 'scene', 'convert', FREEDOOM, '--map', map, '-o', level]);
  const result = JSON.parse(output([join(build, 'bench-rays'), level]));
  return [
    map,
    result.triangles,
    (result.kerf / 1e6).toFixed(2),
    (result.embree / 1e6).toFixed(2),
    (result.kerf / result.embree).toFixed(2),
    `${result.differing} of ${result.rays.toLocaleString('en-US')}`,
  ];
}

benchLargeFile();
printTable(
  'Millions of single rays a second on one thread, in freedoom2.wad (target: a ratio of 0.5)',
  [['map', 'triangles', 'kerf', 'Embree', 'ratio', 'distances that differ'], ...MAPS.map(raysRow)],
);
