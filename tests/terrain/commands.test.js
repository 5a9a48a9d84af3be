// `kerf terrain` build, trace, select and mesh, as the contract has them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import validator from 'gltf-validator';
import { kerf, kerfFails, kerfJson, kerfPath } from '../support/command.js';
import {
  asciiGrid,
  assertNear,
  assertWatertight,
  folder,
  objTriangles,
  readObj,
  selectedMesh,
  stlTriangles,
  translate,
  write,
} from './files.js';

const json = (...args) => kerfJson('terrain', ...args);
const fails = (status, pattern, ...args) => kerfFails(status, pattern, 'terrain', ...args);

const sphere = join(folder, 'sphere.kerf');
const built = json('build', '--sphere', '--tiers', '7', '-o', sphere);
const hills = asciiGrid(
  'hills.asc',
  (x, y) => Math.round(300 + 80 * Math.sin(x / 7) * Math.cos(y / 5)),
  { width: 150, height: 120 },
);

function degreesBetween(a, b) {
  const dot = a.reduce((sum, value, k) => sum + value * b[k], 0);
  return (Math.acos(dot / Math.hypot(...a) / Math.hypot(...b)) * 180) / Math.PI;
}

async function readGlb(path) {
  const bytes = readFileSync(path);
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(
    issues.messages.filter((message) => message.severity === 0),
    [],
  );
  const size = bytes.readUInt32LE(12);
  const gltf = JSON.parse(bytes.toString('utf8', 20, 20 + size));
  const origin = gltf.nodes?.[0].translation ?? [0, 0, 0];
  const vertices = Array.from({ length: gltf.accessors?.[0].count ?? 0 }, (_, i) => {
    const [x, y, z] = origin.map((at, k) => at + bytes.readFloatLE(28 + size + 12 * i + 4 * k));
    return [x, -z, y];
  });
  return { vertices, triangles: (gltf.accessors?.at(-1).count ?? 0) / 3 };
}

test('the unit sphere has 1, 4, 16 ... 4096 nodes', () => {
  assert.deepEqual(built.tiers, [1, 4, 16, 64, 256, 1024, 4096]);
  assert.equal(built.radius, 1);
});

test('a flat terrain has as many tiers as are asked for, even more than its samples need', () => {
  const tiny = asciiGrid('tiny.asc', (x, y) => x * y, { width: 4, height: 3 });
  const store = join(folder, 'tiny.kerf');
  const { tiers, tier_errors: errors } = json('build', tiny, '--tiers', '5', '-o', store);
  assert.deepEqual(tiers, [1, 4, 16, 64, 256]);
  assert.ok(errors[4] < 0.02);
});

test('trace prints the descent, which ends under the player', () => {
  for (const player of ['0.000000 0.000000 109.447815', '-54.272717 1.153820 82.365593']) {
    const args = ['terrain', 'trace', sphere, '--player', player.replaceAll(' ', ',')];
    const lines = kerf(...args).stdout.split('\n');
    assert.deepEqual(
      [lines.shift(), lines.pop(), lines.pop(), lines.length],
      ['START', '', 'END', 18],
    );
    for (let tier = 0; tier < 6; tier++) {
      assert.match(lines[3 * tier], new RegExp(`^Subdividing Node ID: [0-3] At Tier: ${tier}$`));
      assert.equal(lines[3 * tier + 1], `Player Position: ${player}`);
      assert.match(lines[3 * tier + 2], /^Node Center Point:( -?\d\.\d{6}){3}$/);
    }
    const position = player.split(' ').map(Number);
    // A node of tier 5 is about 6 degrees wide, and a leaf 3.
    assert.ok(degreesBetween(lines[17].split(' ').slice(3).map(Number), position) < 3.5);
    const { leaf, checks } = kerfJson(...args);
    assert.deepEqual([leaf.tier, checks], [6, 24]);
    assert.match(lines[15], new RegExp(`ID: ${((leaf.x >> 1) & 1) + 2 * ((leaf.y >> 1) & 1)} `));
    const nearest = kerfJson(...args, '--exact').leaf;
    assert.ok(degreesBetween(nearest.center, position) < 2.5);
    // Four leaves meet at the pole, so there the two may differ and still be equally near.
    const [greedy, exact] = [leaf, nearest].map(({ center }) => degreesBetween(center, position));
    assert.ok(greedy - exact < 0.001);
  }
});

test('select writes a watertight planet, of as many triangles as it lists', () => {
  const output = join(folder, 'planet.obj');
  const camera = ['terrain', 'select', sphere, '--eye', '0.1,0,-1.02', '--at', '0,0,0'];
  const whole = kerfJson(...camera, '--no-cull', '-o', output);
  const triangles = objTriangles(readObj(output));
  assertWatertight(triangles);
  assert.equal(whole.triangles, triangles.length);
  assert.equal(
    whole.triangles,
    whole.chunks.reduce((sum, chunk) => sum + chunk.triangles, 0),
  );
  assert.equal(
    whole.chunks.reduce((sum, chunk) => sum + 4 ** -chunk.tier, 0),
    1,
  );
  assert.ok(new Set(whole.chunks.map((chunk) => chunk.tier)).size >= 3);
  assert.ok(whole.chunks.every((chunk) => chunk.pixels <= 2 || chunk.tier === 6));
  assert.ok(kerfJson(...camera).triangles < whole.triangles / 4);
  assert.ok(kerfJson(...camera, '--no-cull', '--pixels', '8').triangles < whole.triangles / 2);
  kerf(...camera, '--no-cull', '--morph', '-o', output);
  assertWatertight(objTriangles(readObj(output)));
  assert.ok(readObj(output).vertices.some((vertex) => Math.hypot(...vertex) < 0.9999));
});

test('a selection on an Earth keeps centimetres: all of an OBJ, and a glb near the eye', async () => {
  const level = asciiGrid('level.asc', () => 1234.56, { width: 36, height: 18, x: 0, y: -90 });
  const store = join(folder, 'level.kerf');
  const globe = translate(level, 'level.tif', '-a_srs', 'EPSG:4326');
  kerf('terrain', 'build', globe, '--sphere', '--tiers', '6', '-o', store);
  const eye = [3683200, 3683200, 3683200];
  const camera = ['--eye', String(eye), '--at', '0,0,0', '--no-cull'];
  json('select', store, ...camera, '-o', join(folder, 'level.glb'));
  const { vertices } = await readGlb(join(folder, 'level.glb'));
  const near = vertices.filter((v) => Math.hypot(...v.map((at, k) => at - eye[k])) < 1e5);
  assert.ok(near.length > 3);
  for (const vertex of [...near, ...selectedMesh(store, eye, '--no-cull').vertices])
    assertNear(Math.hypot(...vertex), 6378137 + 1234.56, 0.01);
});

test('a camera that looks away gets an empty list, and a valid file with a warning', async () => {
  const output = join(folder, 'nothing.glb');
  const away = ['terrain', 'select', sphere, '--eye', '0,0,5', '--at', '0,0,9'];
  assert.deepEqual(kerfJson(...away), { triangles: 0, chunks: [] });
  assert.equal(kerf(...away).stderr, '');
  assert.match(kerf(...away, '-o', output).stderr, /warning: .*nothing\.glb: it is empty/);
  assert.equal((await readGlb(output)).triangles, 0);
});

test('one chunk is counted in the singular', () => {
  const { stdout } = kerf('terrain', 'select', sphere, '--eye', '0,0,1e6', '--at', '0,0,0');
  assert.match(stdout, /^1 chunk, \d+ triangles$/m);
});

test('mesh writes the same surface as glb and OBJ, and a closed solid as STL', async () => {
  const mesh = (name, ...more) =>
    json('mesh', hills, '--max-error', '2', '-o', join(folder, name), ...more);
  const { triangles, max_error: reached } = mesh('hills.obj');
  assert.ok(reached <= 2 && reached > 1.9);
  mesh('hills.GLB');
  const glb = await readGlb(join(folder, 'hills.GLB'));
  assert.equal(glb.triangles, triangles);
  assertNear(glb.vertices.flat(), readObj(join(folder, 'hills.obj')).vertices.flat(), 0);
  mesh('hills.stl');
  assertWatertight(stlTriangles(join(folder, 'hills.stl')));
  assert.ok(mesh('best.obj', '--effort', 'best').triangles < 0.85 * triangles);
});

test('a store that is cut off, or is none, gets an error', () => {
  const cut = write('cut.kerf', readFileSync(sphere).subarray(0, 100000));
  fails(1, /cut\.kerf: the store is cut off/, 'trace', cut, '--player', '0,0,1');
  fails(1, /none\.kerf: the file is empty/, 'trace', write('none.kerf', ''), '--player', '0,0,1');
  fails(1, /hills\.asc: it is not a terrain store/, 'trace', hills, '--player', '0,0,1');
});

test('no command replaces elevation data, as "-o *.tif" would have it', () => {
  const [first, second] = ['a1.tif', 'a2.tif'].map((name) => translate(hills, name));
  const before = readFileSync(first);
  fails(2, /a1\.tif, which is not a terrain store/, 'build', '-o', first, second);
  fails(2, /\.glb, \.obj or \.stl/, 'mesh', '--max-error', '1', '-o', first, second);
  fails(2, /\.glb or \.obj/, 'select', sphere, '--eye', '0,0,5', '--at', '0,0,0', '-o', first);
  const placed = translate(hills, 'a3.tif', '-a_srs', 'EPSG:32610');
  fails(1, /a1\.tif.*Not a directory/, 'tiles', '--overwrite', '-o', first, placed);
  assert.ok(readFileSync(first).equals(before));
});

test('build replaces an empty file, and a store however damaged', () => {
  const whole = readFileSync(sphere);
  for (const store of [
    write('empty', ''),
    write('whole.store', whole),
    write('cut.store', whole.subarray(0, 20)),
    write('zeroed.kerf', Buffer.alloc(4096)),
  ]) {
    json('build', '--sphere', '--tiers', '2', '-o', store);
    assert.equal(json('trace', store, '--player', '0,0,1').leaf.tier, 1);
  }
});

test('a store does not take the name of a mesh', () => {
  for (const name of ['g.glb', 'g.gltf', 'g.OBJ', 'g.stl']) {
    fails(2, /kerf terrain mesh/, 'build', hills, '-o', join(folder, name));
    assert.ok(!existsSync(join(folder, name)));
  }
});

test('a store is not written to a stream', () => {
  for (const stream of ['/dev/null', '/dev/stdout'])
    assert.equal(fails(1, /needs a file/, 'build', hills, '-o', stream).stdout, '');
});

test('a build that is killed leaves the old store, and nothing else', async () => {
  mkdirSync(join(folder, 'killed'));
  const store = write('killed/store.kerf', 'old');
  const options = ['--sphere', '--tiers', '11', '-j', '1', '-o', store];
  const child = spawn(kerfPath, ['terrain', 'build', ...options]);
  const written = () =>
    Number(/wchar: (\d+)/.exec(readFileSync(`/proc/${child.pid}/io`, 'utf8'))[1]);
  while (written() < 100000) await sleep(20);
  child.kill('SIGKILL');
  await once(child, 'exit');
  assert.deepEqual(readdirSync(join(folder, 'killed')), ['store.kerf']);
  assert.equal(readFileSync(store, 'utf8'), 'old');
});

test('a wrong command line exits with 2, and each command has help with examples', () => {
  const output = join(folder, 'x.obj');
  fails(2, /--sphere/, 'build', '-o', output);
  fails(2, /replace the input/, 'build', hills, '-o', hills);
  const store = join(folder, 'store.obj');
  kerf('terrain', 'build', hills, '-o', join(folder, 'store.kerf'));
  renameSync(join(folder, 'store.kerf'), store);
  const camera = ['--eye', '0,0,999', '--at', '0,0,0'];
  fails(2, /replace the input/, 'select', store, ...camera, '-o', store);
  fails(2, /--morph .* -o/, 'select', sphere, ...camera, '--morph');
  fails(2, /--player/, 'trace', sphere, '--player', '1,2');
  fails(2, /other than its eye/, 'select', sphere, '--eye', '0,0,2', '--at', '0,0,2');
  fails(2, /--max-error/, 'mesh', hills, '--max-error', '-1', '-o', output);
  fails(2, /\.glb, \.obj or \.stl/, 'mesh', hills, '--max-error', '1', '-o', 'x.ply');
  for (const name of ['build', 'trace', 'select', 'mesh'])
    assert.match(
      kerf('terrain', name, '--help').stdout,
      new RegExp(`examples:\n  kerf terrain ${name}`),
    );
});
