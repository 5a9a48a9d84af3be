// Each stated limit of `kerf explain`: at it, and one past it.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import test from 'node:test';
import { words } from '../nodes/drawn.js';
import { capped, newPath } from '../support/command.js';
import { built, lumpsByName, makeMap, saveLumps } from '../support/maps.js';

const { kerf, kerfFails } = capped({ megabytes: 96, seconds: 3 });
const room = built(makeMap());

/** The room under a tree in which every node has a subsector on its right. */
function withDepth(depth) {
  const lumps = lumpsByName(room);
  const each = (count, record) => words(Array.from({ length: count }, (_, i) => record(i)).flat());
  const boxes = [384, 0, 0, 384, 384, 0, 0, 384];
  return saveLumps({
    ...lumps,
    SEGS: Buffer.alloc(12 * (depth + 1), lumps.SEGS.subarray(0, 12)),
    SSECTORS: each(depth + 1, (i) => [1, i]),
    NODES: each(depth, (i) => [i, 0, 0, 64, ...boxes, 0x8001 + i, i ? i - 1 : 0x8000]),
  });
}

test('a tree may be 4,096 levels deep', () => {
  const [full, over] = [withDepth(4096), withDepth(4097)];
  assert.match(kerf('explain', full, '--depth', '2147483647', '-j1').stdout, /\(depth 4096\) /);
  kerf('explain', full, '-o', newPath('html'), '--no-limits', '-j1');
  const output = newPath('svg');
  kerfFails(1, /\.wad: MAP01: .*limit of 4096 levels/, 'explain', over, '-o', output, '-j1');
  assert.ok(!existsSync(output));
});

test('a tree of up to 128 subsectors is shown whole', () => {
  assert.doesNotMatch(kerf('explain', withDepth(127), '-j1').stdout, /Shown/);
  assert.match(kerf('explain', withDepth(128), '-j1').stdout, /Shown: the top 4 levels/);
});

test("a heat map's spots may be 4 to 1,024 units apart", () => {
  const page = (spacing) => ['explain', room, '-o', newPath('html'), '-j1', '--spacing', spacing];
  for (const spacing of ['4', '1024']) kerf(...page(spacing));
  for (const spacing of ['3', '1025']) kerfFails(2, /--spacing .*4 to 1024/, ...page(spacing));
});
