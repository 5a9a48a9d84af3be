// Maps whose checks would take the square of their size, and that stop at the limit of steps.
import assert from 'node:assert/strict';
import test from 'node:test';
import { capped } from '../support/command.js';
import { built, lumpsByName, saveLumps } from '../support/maps.js';
import { Drawing, words } from './maps.js';

const { kerf, kerfFails } = capped({ megabytes: 128, seconds: 15 });
const [NONE, SUBSECTOR] = [2 ** 32 - 1, 2 ** 31];

const drawing = new Drawing();
drawing.row([drawing.sector(), drawing.sector()], 256, 256);
const rooms = lumpsByName(built(drawing.save()));
const westWall = rooms.LINEDEFS.subarray(0, 14);

const copies = (count, bytes) => Buffer.alloc(count * bytes.length, bytes);
const numbers = (...values) => Buffer.from(Uint32Array.from(values.flat()).buffer);

function assertStops(lumps) {
  const path = saveLumps({ ...rooms, ...lumps });
  const { stdout } = kerfFails(1, /found \d+ fault/, 'check', path, '--all', '-j1');
  assert.match(
    stdout,
    /MAP01: fault: broken: the map was checked only in part.*limit of \d+ steps/,
  );
}

/** Extended nodes whose segs are all the same. */
function tree(signature, segCounts, seg, nodes = []) {
  const total = segCounts.reduce((sum, count) => sum + count);
  const counts = numbers(2, 0, segCounts.length, segCounts, total);
  const parts = [counts, copies(total, seg), numbers(nodes.length), ...nodes];
  return Buffer.concat([Buffer.from(signature), ...parts]);
}

const segOf = (second, line) => Buffer.concat([numbers(0, second), words(line), Buffer.alloc(1)]);

/** Each node has a subsector on its right, and the rest of the tree on its left. */
function chain(depth, partition) {
  const fields = words(partition, [256, 0, 0, 256], [256, 0, 0, 256]);
  const nodes = Array.from({ length: depth }, (_, i) =>
    Buffer.concat([fields, numbers(SUBSECTOR + i + 1, i ? i - 1 : SUBSECTOR)]),
  );
  return tree('XNOD', Array(depth + 1).fill(1), segOf(1, 0), nodes);
}

test('a long list in the blockmap', () => {
  const LINEDEFS = Buffer.concat([rooms.LINEDEFS, copies(1000, westWall)]);
  assertStops({
    LINEDEFS,
    BLOCKMAP: Buffer.concat([words(0, 0, 1, 1, 5), Buffer.alloc(1e8), words(-1)]),
  });
});

test('lines that lie on each other, and name the wrong sector', () => {
  const wall = Buffer.concat([westWall.subarray(0, 10), rooms.LINEDEFS.subarray(-4)]);
  assertStops({ LINEDEFS: Buffer.concat([rooms.LINEDEFS, copies(40000, wall)]) });
});

test('a deep tree with every seg astray', () => {
  assertStops({ NODES: chain(1e5, [-64, 0, 0, 64]) });
});

test('a deep tree that many lines must go down', () => {
  const LINEDEFS = Buffer.concat([rooms.LINEDEFS, copies(5000, westWall)]);
  assertStops({ LINEDEFS, NODES: chain(2e5, [600, 0, 0, 64]) });
});

test('a subsector of very many segs', () => {
  assertStops({ NODES: tree('XNOD', [1e6], segOf(1, 0)) });
});

test('a GL subsector of very many segs with no line and no partner', () => {
  assertStops({ NODES: words(), SSECTORS: tree('XGLN', [1e6], segOf(NONE - 1, -1)) });
});

test('a round pillar of 2,000 sides, which needs a tree as deep, is checked in full', () => {
  const map = new Drawing();
  const sector = map.sector();
  const ring = (count, radius) =>
    Array.from({ length: count }, (_, i) =>
      [Math.cos, Math.sin].map((part) => Math.round(radius * part((2 * Math.PI * i) / count))),
    );
  map.loop(ring(4, 16000).reverse(), sector);
  map.loop(ring(2000, 10000), sector);
  kerf('check', built(map.save(), '--effort', 'fast'), '-j1');
});
