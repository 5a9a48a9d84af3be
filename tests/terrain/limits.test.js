// Each limit of elevation data, stores and meshes, at it and past it, in bounded memory and time.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { capped, kerfPath, newPath, runCapped } from '../support/command.js';
import { asciiGrid, folder, write } from './files.js';

const SIDE = 2 ** 28;
const small = capped({ megabytes: 256, seconds: 5 });
const large = capped({ megabytes: 768, seconds: 10 }); // The plan of a full tree takes 330 MB.
const speck = asciiGrid('speck.asc', (x, y) => x + y, {
  width: 3,
  height: 3,
  x: 10,
  y: 40,
  cell: 5e-6,
});
const build = (output, ...args) => ['terrain', 'build', ...args, '-j', '1', '-o', output];
const mesh = (file) => [
  'terrain',
  'mesh',
  file,
  '--max-error',
  '1',
  '-j',
  '1',
  '-o',
  newPath('obj'),
];

/** A grid that is void but for the patches, each [file, column, row]. */
function sparseGrid(width, height, ...patches) {
  const sources = patches.map(
    ([file, x, y]) => `<SimpleSource><SourceFilename>${file}</SourceFilename>
      <SrcRect xOff="0" yOff="0" xSize="3" ySize="3"/>
      <DstRect xOff="${x}" yOff="${y}" xSize="3" ySize="3"/></SimpleSource>`,
  );
  return write(
    'sparse.vrt',
    `<VRTDataset rasterXSize="${width}" rasterYSize="${height}">
      <VRTRasterBand dataType="Float32" band="1">
        <NoDataValue>-9999</NoDataValue>${sources.join('')}
      </VRTRasterBand>
    </VRTDataset>`,
  );
}

test('a file of 2^28 samples a side opens, though its only heights are its last', () => {
  const largest = sparseGrid(SIDE, SIDE, [speck, SIDE - 3, SIDE - 3]);
  small.kerfFails(1, /268435456 by 268435456 samples are too many for one mesh/, ...mesh(largest));
  large.kerfFails(1, /more than 1500000 nodes/, ...build(newPath('kerf'), largest));
  small.kerfFails(1, /only voids/, ...mesh(sparseGrid(SIDE, SIDE)));
  for (const size of [
    [SIDE + 1, 3],
    [3, SIDE + 1],
  ])
    small.kerfFails(
      1,
      /sparse\.vrt: it has more than 268435456 samples a side/,
      ...mesh(sparseGrid(...size)),
    );
});

test('files that span more than 2^28 of the finest cells do not lie on one plane', () => {
  const fine = asciiGrid('fine.asc', () => 1, { cell: 1 });
  const far = (cells) => asciiGrid('far.asc', () => 1, { cell: 2, x: 500000 + cells - 40.5 });
  const meshBoth = (cells) => [...mesh(fine), far(cells)];
  large.kerfFails(1, /more than 1500000 nodes/, ...build(newPath('kerf'), fine, far(SIDE)));
  small.kerfFails(1, /far\.asc: it reaches too far/, ...meshBoth(SIDE + 1));
});

test('a mesh of 2^34 cells is begun, and a larger one is refused', () => {
  const side = 2 ** 17 + 1;
  // All of it would take minutes; a missing source stops it early.
  const patches = [
    [speck, 0, 0],
    [join(folder, 'absent.asc'), 3000, 0],
  ];
  small.kerfFails(
    1,
    /cannot read the heights from row 0/,
    ...mesh(sparseGrid(side, side, ...patches)),
  );
  small.kerfFails(1, /too many for one mesh/, ...mesh(sparseGrid(side + 1, side, ...patches)));
});

test('a tree has 24 tiers at most', () => {
  const store = newPath('kerf');
  small.kerfFails(2, /--tiers .*24/, ...build(store, speck, '--sphere', '--tiers', '25'));
  assert.ok(!existsSync(store));
  small.kerf(...build(store, speck, '--sphere', '--tiers', '24'));
  const { stdout } = small.kerf(
    'terrain',
    'trace',
    store,
    '--player',
    '1,1,1',
    '--exact',
    '--json',
  );
  assert.equal(JSON.parse(stdout).leaf.tier, 23);
});

test('11 full tiers are planned, and begun', () => {
  // All of it would take minutes; a cap on the file's size stops it early.
  const script = 'trap "" XFSZ; ulimit -f 64; exec "$0" "$@"';
  const line = [kerfPath, ...build(newPath('kerf'), '--sphere', '--tiers', '11')];
  const { status, stderr } = runCapped({ megabytes: 768 }, 'bash', ['-c', script, ...line]);
  assert.equal(status, 1);
  assert.match(stderr, /cannot write: File too large/);
});

test('12 full tiers are too many nodes, and the old file stays', () => {
  const store = write('old.kerf', 'old');
  large.kerfFails(
    1,
    /more than 1500000 nodes; ask for at most 11/,
    ...build(store, '--sphere', '--tiers', '12'),
  );
  assert.equal(readFileSync(store, 'utf8'), 'old');
});

test('a fill and a cell size stay under a million kilometres', () => {
  for (const flag of ['--fill', '--cell-size']) {
    small.kerf(...build(newPath('kerf'), speck, flag, '999999999'));
    small.kerfFails(2, /less than 1e9 m/, ...build(newPath('kerf'), speck, flag, '1e9'));
  }
});
