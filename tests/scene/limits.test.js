// NIFF at and past kerf's limits, under caps on memory and time.
import assert from 'node:assert/strict';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import test from 'node:test';
import { readGlb } from '../gltf/files.js';
import { floats, NONE, repeat, textWords, writer } from '../niff/records.js';
import { capped, newPath } from '../support/command.js';

const { kerf, kerfFails } = capped({ megabytes: 256, seconds: 5 });
const { extended, record, numbered, file } = writer(2);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const [TRI, ENVELOPE] = [0x00080100, 0x00220100];

const obj = ({ name = NONE, shape = NONE, mat = NONE, coll = NONE, children = [] } = {}) => {
  const links = [NONE, shape, mat, NONE, coll];
  const fixed = [name, 1, 1, ...repeat(8, 0), children.length, ...links];
  return record(0x00020100, extended(fixed, children));
};
const shapeOf = (kind, parts = []) =>
  record(0x00030100, extended([NONE, 0x17, 0, NONE, parts.length], parts, [kind, NONE, NONE]));
const Vtx = [record(0x00040100, [NONE, 3, ...floats(0, 0, 0, 0, 0, 1, 1, 0, 0)], 24)];

/** So many copies of one triangle; with `frames`, a morph through the same positions. */
function triangles(count, frames = 0) {
  const corners = times(3, (i) => [i, NONE, NONE, NONE]).flat();
  const tris = numbered(times(count, () => record(0x00080101, extended([NONE, NONE, ...corners]))));
  const groups = [...repeat(frames + 1, 0), ...repeat(5, NONE)];
  return [record(TRI, [NONE, frames ? 1 : 0, frames, count, ...groups, ...tris], 32)];
}

function coll(count, type, tag, words) {
  const volume = record(0x000d0100, [NONE, type, ...numbered([record(tag, words)])], 24);
  const body = [...repeat(count, 4 * volume.length), ...numbered(times(count, () => volume))];
  return [record(0x000d1000, extended([NONE, count], body), 32 + 4 * count)];
}

/** All Objs are roots, unless `roots` says how many. */
function niff(lists, roots = lists.Obj?.length ?? 0) {
  const Scene = extended([0, NONE, roots, 0, 0, 0], times(roots, Number), repeat(5, 0));
  const path = newPath('niff');
  writeFileSync(path, file({ Scene, ...lists }).bytes);
  return path;
}

const convert = (path, ending) => ['scene', 'convert', path, '-o', newPath(ending)];
const hit = (path) => ['scene', 'hit', path, '--ray', '0.2,5,0.2,0,-1,0', '--json'];
const view = (path, ...flags) => ['view', path, '--shot', newPath('png'), ...flags];
const ALLOWANCE = /limit of 1 GiB plus 64 times/;

/** `make(most)` goes through glTF and comes back the same, and `make(most + 1)` is refused. */
function holdsUpTo(most, pattern, make) {
  const [path, glb, back] = [make(most), newPath('glb'), newPath('niff')];
  kerf('scene', 'convert', path, '-o', glb);
  kerf('scene', 'convert', glb, '-o', back);
  assert.deepEqual(readFileSync(back), readFileSync(path));
  const { stderr } = kerfFails(1, pattern, 'scene', 'links', make(most + 1));
  assert.match(stderr, /at byte [1-9]/);
}

test('a name has up to 1,024 characters', () => {
  holdsUpTo(1024, /at most 1024 characters/, (length) =>
    niff({
      Obj: [obj({ name: 0 })],
      Name: [record(0x00110100, textWords('n'.repeat(length)), 16)],
    }),
  );
});

test('a link goes through up to 16 Switches', () => {
  holdsUpTo(16, /more than 16/, (count) => {
    const next = (i) => (i + 1 < count ? 0x80000001 + i : 0);
    const Switch = times(count, (i) => record(0x00130100, extended([0x00030000, next(i), 0, 0])));
    const Obj = [obj({ shape: 0x80000000 })];
    return niff({ Obj, Switch, Shape: [shapeOf(TRI)], Tri: triangles(1), Vtx });
  });
});

test("a Shape's Parts list up to 16 times its triangles", () => {
  const Part = [record(0x00090100, extended([NONE, NONE, 0, 1], [0]))];
  holdsUpTo(16, /more than 16 times/, (count) => {
    const Shape = [shapeOf(TRI, repeat(count, 0))];
    return niff({ Obj: [obj({ shape: 0 })], Shape, Part, Tri: triangles(1), Vtx });
  });
});

function skinned(boneCount, triangleCount, objCount) {
  const columns = [0x00020000, 0, 0, 0, NONE, NONE, NONE, NONE];
  const bones = columns.flatMap((word) => repeat(boneCount, word));
  const part = record(0x00220120, extended([NONE, boneCount, NONE, 0], bones));
  const corners = times(3, (i) => [0x00220120, 0, i, NONE, NONE, NONE, 0]).flat();
  const tri = record(0x00220180, [0x00220120, 0, NONE, NONE, NONE, ...corners]);
  const body = [...numbered([part]), ...numbered(times(triangleCount, () => tri))];
  return niff({
    Obj: times(objCount, () => obj({ shape: 0, coll: 0 })),
    Shape: [shapeOf(ENVELOPE)],
    Envelope: [record(ENVELOPE, extended([NONE, 0, 0, 1, 0, triangleCount], body))],
    Weight: [record(0x00230100, extended([NONE, 1], floats(1)))],
    Coll: coll(1, 0x10, 0x000d0101, [1, 1, 0]),
    Vtx,
  });
}

test('a weighted part has up to 256 bones', () => {
  holdsUpTo(256, /257 bones, of at most 256/, (count) => skinned(count, 1, 1));
});

test('a skin for each of very many Objs is refused at once', () => {
  const crowd = skinned(1, 2500, 2500);
  for (const words of [convert(crowd, 'glb'), convert(crowd, 'obj'), hit(crowd), view(crowd)])
    kerfFails(1, ALLOWANCE, ...words);
  kerf(...convert(crowd, 'niff'));
  assert.equal(JSON.parse(kerf(...hit(skinned(1, 100, 100))).stdout).hits.length, 100);
});

test('instances of a still Shape stay instances, but in OBJ', () => {
  const forest = niff({
    Obj: times(5000, () => obj({ shape: 0, coll: 0 })),
    Shape: [shapeOf(TRI)],
    Tri: triangles(5000),
    Coll: coll(1, 0x10, 0x000d0101, [1, 1, 0]),
    Vtx,
  });
  kerf(...convert(forest, 'glb'));
  assert.equal(kerf('scene', 'hit', forest, '--sphere', '9,9,9,1').stdout, 'no hits\n');
  kerfFails(1, ALLOWANCE, ...convert(forest, 'obj'));
});

test('a view draws up to about 250 million triangles of instances', () => {
  const Obj = times(20000, () => obj({ shape: 0 }));
  const forest = niff({ Obj, Shape: [shapeOf(TRI)], Tri: triangles(20000), Vtx });
  kerfFails(1, ALLOWANCE, ...view(forest));
});

test('many volumes on each of many Objs are refused at once', () => {
  const Coll = coll(2000, 0x22, 0x000d0104, floats(0, 0, 0, 1));
  const path = niff({ Obj: times(2000, () => obj({ coll: 0 })), Coll });
  kerfFails(1, ALLOWANCE, ...hit(path));
  // OpenGL has been started by then.
  capped({ megabytes: 2048 }).kerfFails(1, ALLOWANCE, ...view(path, '--colls'));
});

test('an Obj that is linked twice at each of 64 levels is met once', () => {
  const Obj = times(64, (i) => obj({ children: i < 63 ? [i + 1, i + 1] : [] }));
  const words = convert(niff({ Obj }, 1), 'glb');
  kerf(...words);
  assert.equal(readGlb(words.at(-1)).json.nodes.length, 64);
});

test('a morph keeps 512 targets, and a longer one is thinned', () => {
  for (const frames of [512, 513]) {
    const lists = {
      Obj: [obj({ shape: 0 })],
      Shape: [shapeOf(TRI)],
      Tri: triangles(1, frames),
      Vtx,
    };
    const words = convert(niff(lists), 'glb');
    assert.equal(/thinned to 512/.test(kerf(...words).stderr), frames > 512);
    assert.equal(readGlb(words.at(-1)).json.meshes[0].primitives[0].targets.length, 512);
  }
});

test('extras hold 32,768 triangles exactly', () => {
  for (const count of [32768, 32769]) {
    const lists = { Obj: [obj({ shape: 0 })], Shape: [shapeOf(TRI)], Tri: triangles(count), Vtx };
    const [path, glb, back] = [niff(lists), newPath('glb'), newPath('niff')];
    const { stderr } = kerf('scene', 'convert', path, '-o', glb);
    kerf('scene', 'convert', glb, '-o', back);
    assert.equal(/past 32,768/.test(stderr), count > 32768);
    assert.equal(readFileSync(back).equals(readFileSync(path)), count === 32768);
  }
});

test('a file past 4 GiB is refused unread', () => {
  const path = niff({});
  truncateSync(path, 2 ** 32 + 4);
  kerfFails(1, /file_size.*the file has 4294967300 bytes/, 'scene', 'links', path);
});

test('a stream ends at 1 GiB', () => {
  const { kerfFails } = capped({ megabytes: 2600, seconds: 30 });
  const limit = /^kerf: error: \/dev\/zero: larger than the limit of 1073741824 bytes/;
  kerfFails(1, limit, 'scene', 'links', '/dev/zero');
});
