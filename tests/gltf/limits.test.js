// glTF at and past kerf's limits, and small files that stand for much, under caps on memory and time.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import test from 'node:test';
import { flatPng, imagesOf, tga } from '../import/textures.js';
import { capped, newPath } from '../support/command.js';
import { addAccessor, addView, blankGlb, writeGlb } from './files.js';

const { kerf, kerfFails } = capped({ megabytes: 256, seconds: 5 });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const ALLOWANCE = /limit of 1 GiB plus 64 times/;

const convert = (file) => [
  'scene',
  'convert',
  writeGlb(newPath('glb'), file),
  '-o',
  newPath('niff'),
];

/** Converts it, and counts the nodes of each kind. */
function converted(file) {
  const words = convert(file);
  const { stderr } = kerf(...words);
  const { nodes } = JSON.parse(kerf('scene', 'links', words.at(-1), '--json').stdout);
  const count = (wanted) => nodes.filter(({ kind }) => kind === wanted).length;
  return { stderr, count, path: words.at(-1) };
}

/** `nodes` all show one strip of triangles. */
function strip(vertexCount, nodes = [{}]) {
  const file = blankGlb({ nodes: nodes.map((node) => ({ mesh: 0, ...node })) });
  const positions = times(vertexCount, (i) => [i >> 1, 0, i & 1]).flat();
  file.primitive = { attributes: { POSITION: addAccessor(file, 'VEC3', positions) }, mode: 5 };
  file.json.meshes = [{ primitives: [file.primitive] }];
  return file;
}

/** Every node follows the same keys. */
function animate(file, path, seconds, values) {
  const input = addAccessor(file, 'SCALAR', seconds);
  const output = addAccessor(file, path === 'weights' ? 'SCALAR' : 'VEC3', values);
  const channels = file.json.nodes.map((_, node) => ({ sampler: 0, target: { node, path } }));
  file.json.animations = [{ samplers: [{ input, output }], channels }];
  return file;
}

/** A triangle for each of `images`. */
function textured(file, images) {
  const material = (index) => ({ pbrMetallicRoughness: { baseColorTexture: { index } } });
  file.json.images = images;
  file.json.textures = images.map((_, source) => ({ source }));
  file.json.materials = images.map((_, i) => material(i));
  file.json.meshes[0].primitives = images.map((_, i) => ({ ...file.primitive, material: i }));
  return file;
}

function withImages(...pictures) {
  const file = strip(3);
  return textured(
    file,
    pictures.map((bytes) => ({ bufferView: addView(file, bytes) })),
  );
}

const grey = () => [128, 128, 128];

test('a name has up to 1,024 characters, whatever their bytes', () => {
  const { stderr } = converted(strip(3, [{ name: '立'.repeat(1024) }]));
  assert.match(stderr, /changed to ASCII/);
  const long = strip(3, [{ name: 'n'.repeat(1025) }]);
  kerfFails(1, /nodes\[0\]: 'name' has more than 1024/, ...convert(long));
});

test('an image has up to 16,384 pixels a side', () => {
  const { stderr, count } = converted(withImages(tga(16384, 1, grey), tga(1, 16385, grey)));
  assert.match(stderr, /images\[1\] is left out: the image is 1 x 16385/);
  assert.equal(count('TexImg'), 1);
});

test('an image that would pass the allowance is left out before it is decoded', () => {
  const flat = (side) => {
    const header = tga(1, 1, grey).subarray(0, 18);
    header.set([10], 2); // In runs.
    header.set(Buffer.from(new Uint16Array([side, side]).buffer), 12);
    return header;
  };
  const runs = Buffer.alloc((5 * 1024 * 1024) / 128, Buffer.from([255, 9, 9, 9, 255]));
  const { stderr, count } = converted(withImages(Buffer.concat([flat(1024), runs]), flat(16384)));
  assert.match(stderr, /images\[1\] is left out: the pixels of all images would pass/);
  assert.equal(count('TexImg'), 1);
});

test('extras hold 1 MiB of pixels exactly, and glTF alone holds more', () => {
  const noise = (x, y) => [x, y, Math.imul(x * 512 + y, 0x9e3779b1) >>> 24];
  const sizes = [512, 513].map((height) => {
    const { path } = converted(withImages(tga(512, height, noise)));
    const [glb, back] = [newPath('glb'), newPath('niff')];
    kerf('scene', 'convert', path, '-o', glb);
    kerf('scene', 'convert', glb, '-o', back);
    assert.deepEqual(imagesOf(glb)[0].colorAt(7, 9), [...noise(7, 9), 255]);
    assert.ok(readFileSync(back).includes(readFileSync(path).subarray(2e5, 3e5)));
    return readFileSync(glb).readUInt32LE(12);
  });
  assert.ok(sizes[0] > 100000 && sizes[1] < 10000, `the JSON takes ${sizes} bytes`);
});

test('a file that is named many times counts as input once', () => {
  const path = newPath('bin');
  writeFileSync(path, Buffer.alloc(1 << 22));
  const file = textured(
    strip(3),
    times(400, () => ({ uri: basename(path) })),
  );
  kerfFails(1, /images\[\d+\]: .*limit of 1 GiB/, ...convert(file));
});

test('the pixels of a small file do not count as input', () => {
  const nodes = times(4500, () => ({}));
  const file = strip(4500, nodes);
  textured(file, [{ bufferView: addView(file, flatPng(2048, 2048)) }]);
  const words = ['scene', 'convert', writeGlb(newPath('glb'), file), '-o', newPath('obj')];
  kerfFails(1, ALLOWANCE, ...words);
  kerfFails(1, ALLOWANCE, ...words, '--quantize', '256');
});

test('instances share one Shape and the fitting of their Colls, even with morph targets', () => {
  const file = strip(
    20000,
    times(3000, () => ({ name: 'coll sphere' })),
  );
  file.primitive.targets = [{ POSITION: 0 }];
  const { count } = converted(file);
  assert.deepEqual([count('Shape'), count('Coll')], [1, 3000]);
});

test('instances that each morph in their own way are refused at once', () => {
  const file = strip(
    20000,
    times(3000, (i) => ({ weights: [i] })),
  );
  file.primitive.targets = [{ POSITION: 0 }];
  kerfFails(1, ALLOWANCE, ...convert(file));
});

test('so is a morph with very many keys', () => {
  const file = strip(20000);
  file.primitive.targets = [{ POSITION: 0 }];
  animate(
    file,
    'weights',
    times(9000, (i) => i / 60),
    times(9000, (i) => i % 2),
  );
  kerfFails(1, ALLOWANCE, ...convert(file));
});

test('primitives that share one long run of vertices cost only what they use', () => {
  const file = strip(400000, [{ name: 'coll' }]);
  const indices = addAccessor(file, 'SCALAR', new Uint16Array([60000, 60001, 60002]));
  file.json.meshes[0].primitives = times(20000, () => ({ ...file.primitive, indices }));
  const { path } = converted(file);
  assert.match(kerf('scene', 'hit', path, '--ray', '30000.2,1,0.2,0,-1,0').stdout, /coll/);
});

test('a long timeline, or many nodes on few keys, take longer frames', () => {
  const slide = (nodeCount, seconds) => {
    const file = strip(
      3,
      times(nodeCount, () => ({ name: 'coll' })),
    );
    return converted(animate(file, 'translation', [0, seconds], [0, 0, 0, 0, seconds, 0]));
  };
  assert.doesNotMatch(slide(1, 65535 / 60).stderr, /less often/);
  for (const [nodeCount, seconds] of [
    [1, 65537 / 60],
    [3000, 1000],
  ]) {
    const { stderr, path } = slide(nodeCount, seconds);
    assert.match(stderr, /less often than every frame/);
    const ray = ['--ray', '0.2,2000,0.2,0,-1,0', '--time', '500', '--json'];
    const [{ point }] = JSON.parse(kerf('scene', 'hit', path, ...ray).stdout).hits;
    assert.ok(Math.abs(point[1] - 500) < 1, String(point));
  }
});

test('a flicker is thinned in good time', () => {
  const file = strip(
    3,
    times(8, () => ({})),
  );
  const values = times(60000, (i) => [i % 2, 0, 0]).flat();
  animate(
    file,
    'translation',
    times(60000, (i) => i / 60),
    values,
  );
  kerf(...convert(file));
});

test('an object of very many members is not searched again for each of very many users', () => {
  const file = strip(
    3,
    times(30000, () => ({})),
  );
  file.json.meshes[0].extras = Object.fromEntries(times(30000, (i) => [`key${i}`, 0]));
  kerfFails(1, ALLOWANCE, ...convert(file));
});

test('JSON that is nested very deeply is refused', () => {
  const path = newPath('gltf');
  writeFileSync(path, `{"asset":{"version":"2.0"},"extras":${'['.repeat(1e6)}}`);
  kerfFails(1, /nested too deeply/, 'scene', 'links', path);
});
