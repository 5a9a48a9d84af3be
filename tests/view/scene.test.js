import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { empty, everything } from '../niff/samples.js';
import { kerf, kerfFails, scratchFolder } from '../support/command.js';
import { readPng } from '../support/picture.js';
import { cardScene, FACE_COLOR, VERTEX_COLOR } from './cards.js';
import { openWindow } from './window.js';

delete process.env.DISPLAY;
delete process.env.WAYLAND_DISPLAY;
const folder = scratchFolder();
const [scene, shot, sphere] = ['scene.niff', 'shot.png', 'sphere.niff'].map((name) =>
  join(folder, name),
);
const SIZE = 64;
const BACKGROUND = [0x10 / 255, 0x20 / 255, 0x30 / 255];
const [RED, GREEN, BLUE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
kerf('scene', 'example', '-o', sphere);

function shoot(path, ...options) {
  kerf('view', path, '--shot', shot, '--size', `${SIZE}x${SIZE}`, ...options);
  return readPng(shot);
}

/** Gives a function that asserts the colour at a point of the cards' plane. */
function look(cards, setting, ...options) {
  writeFileSync(scene, cardScene(cards, setting));
  const picture = shoot(scene, ...options);
  return (x, y, expected) => {
    const seen = picture.colorAt(
      Math.floor(((x + 2) * SIZE) / 4),
      Math.floor(((2 - y) * SIZE) / 4),
    );
    const near = [0, 1, 2].every((i) => Math.abs(seen[i] - 255 * expected[i]) < 3);
    assert.ok(near, `${seen} at ${x}, ${y} is not ${expected.map((value) => 255 * value)}`);
  };
}

/** Small cards in a row along x, one unit apart, from -1.5. */
const inRow = (...cards) =>
  cards.map((card, i) => ({ at: [i - 1.5, 0, 0], scale: [0.4, 0.4, 1], ...card }));

function count(picture, isWanted) {
  const pixels = Array.from({ length: SIZE * SIZE }, (_, i) =>
    picture.colorAt(i % SIZE, Math.floor(i / SIZE)),
  );
  return pixels.filter(isWanted).length;
}

test('a texture is upright, and a cut-out shows the Env behind it', () => {
  const sees = look([{ color: 8, alpha: 0x80000, priority: 0x700000 }]);
  sees(-0.8, -0.8, RED);
  sees(0.8, -0.8, GREEN);
  sees(-0.8, 0.8, BLUE);
  sees(0.8, 0.8, BACKGROUND);
  sees(-1.2, 0, BACKGROUND);
});

test('sources of colour are multiplied or blended as the console does', () => {
  const prim = [0.5, 0.5, 1, 1];
  const sees = look(
    inRow(
      { color: 1 },
      { color: 2 },
      { color: 7, prim },
      { type: 0x01010101, color: 0x0e030403, alpha: 0x0f0f0f0e, prim },
    ),
  );
  const blend = (from, to) => [0, 1, 2].map((i) => from[i] + (to[i] - from[i]) * VERTEX_COLOR[i]);
  sees(-1.5, 0, VERTEX_COLOR);
  sees(-0.5, 0, FACE_COLOR);
  sees(0.5, 0, blend(FACE_COLOR, prim));
  sees(1.5, 0, blend(prim, [1, 1, 1]));
});

test("smooth Mats are lit by their vertices' normals, and flat ones by their faces", () => {
  const sees = look(
    inRow(
      { shade: 0x12, scale: [0.4, 0.4, 0.4] },
      { shade: 2 },
      { shade: 1, prim: [...RED, 1] },
      {},
    ),
  );
  sees(-1.5, 0, [0.4, 0.4, 0.4]);
  sees(-0.5, 0, [0.6, 0.6, 0.6]);
  sees(0.5, 0, [0.6, 0, 0]);
  sees(1.5, 0, [1, 1, 1]);
});

test('faces are culled by their flags, whatever a mirror does', () => {
  const sees = look(
    inRow({ flags: 0x20 }, { flags: 0x30 }, { flags: 0 }, { scale: [-0.4, 0.4, 1] }),
  );
  [BACKGROUND, BACKGROUND, [1, 1, 1], [1, 1, 1]].forEach((color, i) => sees(i - 1.5, 0, color));
});

test('translucent Objs are drawn last, from back to front, and decals on their surface', () => {
  const glass = (color, z) => ({
    prim: [...color, 0.5],
    alpha: 0x40000,
    priority: 0x500000,
    at: [0, 0, z],
  });
  const decal = { prim: [1, 1, 1, 1], priority: 0x900000, at: [1.5, 0, 0], scale: [0.3, 0.3, 1] };
  const sees = look([
    glass(RED, 0.2),
    glass(GREEN, 0.1),
    decal,
    { prim: [...BLUE, 1], scale: [2, 2, 1] },
  ]);
  sees(0, 0, [0.5, 0.25, 0.25]);
  sees(1.5, 0, [1, 1, 1]);
});

test('a decal shows on its surface in each of the three render modes', () => {
  const modes = [
    { priority: 0x900000 },
    { priority: 0x01000000, renderType: 0xc00 },
    { priority: 0x04000000, renderType: 0x102 },
    { priority: 0x04000000, renderType: 0x100 },
  ];
  const justBehind = (mode, i) => ({ ...mode, at: [i - 1.5, 0, -1e-6] });
  const sees = look([{ prim: [...BLUE, 1], scale: [2, 2, 1] }, ...inRow(...modes.map(justBehind))]);
  [[1, 1, 1], [1, 1, 1], [1, 1, 1], BLUE].forEach((color, i) => sees(i - 1.5, 0, color));
});

test('a Cam that looks at its own eye, and a Light that gives none, are stood in for', () => {
  look([{ prim: [...RED, 1] }], { eyeAt: [0, 0, 0], lookat: 0 })(0, 0, RED);
  const byCamera = 0.3 + (0.7 * 2) / Math.sqrt(5);
  look([{ shade: 2, prim: [...RED, 1] }], { dark: true })(0, 0, [byCamera, 0, 0]);
});

test('the Env gives fog and a background picture', () => {
  const sees = look([{}], { fog: true, background: 0 });
  sees(0, 0, [1, 0.5, 0.5]);
  sees(-1.8, 1.8, BLUE);
  sees(1.8, -1.8, GREEN);
});

test('--time poses the scene, and an orthographic Cam ignores distance', () => {
  const cards = [{ at: [-1, 0, -9], to: [1, 0, -9], scale: [0.2, 0.2, 1] }];
  const sees = look(cards, { orthographic: true }, '--time', '0.75');
  sees(1.3, 0.3, [1, 1, 1]);
  sees(0.4, 0, BACKGROUND);
});

test('the example is in full view, north up, and --colls outlines it', () => {
  const isGreen = ([r, g, b]) => g > r + 40 && g > b + 40;
  const picture = shoot(sphere, '--eye', '0,0,4', '--at', '0,0,0');
  const half = (top) => ({ colorAt: (x, y) => picture.colorAt(x, top ? y % 28 : 36 + (y % 28)) });
  const [isBlue, isOrange] = [([r, , b]) => b > r + 60, ([r, , b]) => r > b + 60];
  assert.ok(count(half(true), isBlue) > 200 && count(half(false), isOrange) > 200);
  assert.equal(count(half(true), isOrange), 0);
  const whole = shoot(sphere);
  const covered = count(whole, (color) => String(color) !== String(whole.colorAt(0, 0)));
  assert.ok(covered > SIZE ** 2 / 8 && covered < SIZE ** 2 / 2, `${covered} pixels`);
  assert.equal(count(whole, isGreen), 0);
  assert.ok(count(shoot(sphere, '--colls'), isGreen) > 40);
});

test('every kind of node draws, and the same each time', () => {
  writeFileSync(scene, everything(2).bytes);
  const options = ['--whole', '--colls', '--wireframe', '--time', '0.4'];
  const [first, second] = [shoot(scene, ...options), shoot(scene, ...options)];
  const plain = shoot(scene, '--whole');
  const differing = (other) =>
    count(
      { colorAt: (x, y) => String(first.colorAt(x, y)) !== String(other.colorAt(x, y)) },
      Boolean,
    );
  assert.equal(differing(second), 0);
  assert.ok(differing(plain) > 20);
});

test('an empty scene says so, and a damaged one leaves no picture', () => {
  writeFileSync(scene, empty(1).bytes);
  assert.match(kerf('view', scene, '--shot', shot).stderr, /no triangles/);
  writeFileSync(scene, everything(2).bytes.subarray(0, 999));
  const missing = join(folder, 'missing.png');
  kerfFails(1, /scene\.niff.*cut off/, 'view', scene, '--shot', missing);
  assert.ok(!existsSync(missing));
  writeFileSync(join(folder, 'hills.tif'), 'II*\0');
  kerfFails(1, /kerf terrain build/, 'view', join(folder, 'hills.tif'), '--shot', missing);
  kerfFails(2, /--time/, 'view', sphere, '--time', '-1');
});

test('the window plays, pauses, circles the scene and starts again', async (t) => {
  writeFileSync(scene, cardScene([{ prim: [...RED, 1] }]));
  const { xdotool, until, colorAt, exited } = await openWindow(t, 'triangles', scene);
  const showsFront = () => String(colorAt(0.5, 0.5)) === '255,0,0';
  await until((title) => showsFront() && /2 triangles, [1-9]/.test(title));
  xdotool('key', 'space');
  await until((title) => title.endsWith('paused'));
  xdotool('mousemove', '20', '60', 'mousedown', '1', 'mousemove', '140', '60', 'mouseup', '1');
  await until(() => !showsFront());
  xdotool('key', 'r', 'c');
  await until((title) => showsFront() && title.endsWith('0.00 s, paused, Colls'));
  xdotool('key', 'Escape');
  assert.deepEqual(await exited, [0, null]);
});
