// `kerf view` on terrain stores: pictures with no display, and a window on a virtual one.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { capped, kerf, kerfFails, kerfPath, run } from '../support/command.js';
import { asciiGrid, folder, translate, write } from '../terrain/files.js';

delete process.env.DISPLAY;
delete process.env.WAYLAND_DISPLAY;

const [WIDTH, HEIGHT] = [320, 240];
const [planet, cone] = [join(folder, 'planet.bin'), join(folder, 'cone.kerf')];
// Land in the northern hemisphere, and sea in the southern.
const halves = asciiGrid('halves.asc', (x, y) => (y < 18 ? 2000 : -4000) + 1500 * Math.sin(x * y), {
  width: 72,
  height: 36,
  x: -180,
  y: -90,
  cell: 5,
});
kerf('terrain', 'build', halves, '--sphere', '--tiers', '6', '-o', planet);
const peak = asciiGrid('cone.asc', (x, y) => 900 - 3 * Math.hypot(x - 100, y - 100), {
  width: 201,
  height: 201,
});
kerf('terrain', 'build', peak, '-o', cone);

/** A function from a pixel's column and row to its red, green and blue. */
function shot(store, ...options) {
  const png = join(folder, 'shot.png');
  kerf('view', store, '--shot', png, '--size', `${WIDTH}x${HEIGHT}`, ...options);
  const bytes = readFileSync(translate(png, 'shot.raw', '-of', 'ENVI', '-co', 'INTERLEAVE=BIP'));
  assert.equal(bytes.length, 3 * WIDTH * HEIGHT);
  return (x, y) => [...bytes.subarray(3 * (y * WIDTH + x), 3 * (y * WIDTH + x + 1))];
}

const brightness = ([red, green, blue]) => red + green + blue;
const pixels = Array.from({ length: WIDTH * HEIGHT }, (_, i) => [i % WIDTH, Math.floor(i / WIDTH)]);
const differing = (a, b) => pixels.filter((at) => String(a(...at)) !== String(b(...at))).length;

test('a planet is a disc of the right size, north up, with land and sea', () => {
  const picture = shot(planet, '--eye', '2e7,0,0', '--at', '0,0,0');
  const radius = (Math.tan(Math.asin(6378137 / 2e7)) / Math.tan(Math.PI / 6)) * (HEIGHT / 2);
  for (const [x, y] of pixels) {
    const off = Math.hypot(x + 0.5 - WIDTH / 2, y + 0.5 - HEIGHT / 2) - radius;
    if (Math.abs(off) > 2) assert.equal(String(picture(x, y)) === String(picture(0, 0)), off > 0);
  }
  const [land, sea] = [picture(160, 90), picture(160, 150)];
  assert.ok(land[0] > land[2] - 10 && sea[2] > 2 * sea[0], `${land} ${sea}`);
});

test('from near the ground no sky shows through the seams', () => {
  const picture = shot(planet, '--eye', '4550000,0,-4550000', '--at', '4500000,20000,-4500000');
  for (const [x, y] of pixels) assert.ok(picture(x, y)[2] > 1.5 * picture(x, y)[0]);
});

test('a mountain is tinted by height and shaded from the north-west', () => {
  const picture = shot(cone, '--eye', '0,0,2800', '--at', '0,0,0');
  assert.ok(brightness(picture(140, 100)) > 1.2 * brightness(picture(179, 139)));
  assert.ok(brightness(picture(157, 117)) > 1.3 * brightness(picture(90, 50)));
  assert.ok(picture(90, 50)[1] > picture(90, 50)[0]);
});

test('the first view holds the whole terrain, and wireframe and tiers change it', () => {
  const plain = shot(cone);
  const sky = () => plain(0, 0);
  assert.ok(differing(plain, sky) > pixels.length / 8);
  for (const [x, y] of pixels)
    if (x % (WIDTH - 1) === 0 || y % (HEIGHT - 1) === 0) assert.deepEqual(plain(x, y), sky());
  assert.equal(differing(plain, shot(cone)), 0);
  for (const flag of ['--wireframe', '--show-tiers'])
    assert.ok(differing(plain, shot(cone, flag)) > 2000);
});

test('a picture has up to 8,192 pixels a side', () => {
  const { kerf, kerfFails } = capped({ megabytes: 1024 });
  const png = join(folder, 'long.png');
  process.env.LP_NUM_THREADS = '2'; // Mesa's would be one a core, and each stack counts.
  for (const [width, height] of [
    [8192, 16],
    [16, 8192],
  ]) {
    kerf('view', cone, '--shot', png, '--size', `${width}x${height}`);
    assert.deepEqual(
      [16, 20].map((at) => readFileSync(png).readUInt32BE(at)),
      [width, height],
    );
    kerfFails(2, /up to 8192/, 'view', cone, '--shot', png, '--size', `${width + 1}x${height + 1}`);
  }
});

test('a damaged store, or a window with no display, gets an error', () => {
  const png = join(folder, 'never.png');
  const bytes = readFileSync(cone);
  const fails = (pattern, store) => kerfFails(1, pattern, 'view', store, '--shot', png);
  fails(/cut\.kerf: the store is cut off/, write('cut.kerf', bytes.subarray(0, 5000)));
  bytes[400] ^= 1;
  fails(/bad\.kerf: the chunk .* is damaged/, write('bad.kerf', bytes));
  kerfFails(1, /no display.*--shot/, 'view', cone);
  assert.ok(!existsSync(png));
});

test('the window loads in the background, obeys its keys, and flies from orbit to the ground', async (t) => {
  const server = spawn('Xvfb', [
    '-displayfd',
    '1',
    '-nolisten',
    'tcp',
    '-screen',
    '0',
    '320x240x24',
  ]);
  t.after(() => server.kill());
  const env = {
    ...process.env,
    DISPLAY: `:${String((await once(server.stdout, 'data'))[0]).trim()}`,
  };
  const viewer = spawn(kerfPath, ['view', planet, '--size', '160x120'], { env, stdio: 'inherit' });
  t.after(() => viewer.kill());
  const exited = once(viewer, 'exit');
  const xdotool = (...args) => run('xdotool', args, { env }).stdout;
  async function until(holds) {
    for (const end = Date.now() + 120000; ; await sleep(100)) {
      const title = xdotool('search', '--name', 'chunk', 'getwindowname').trim();
      if (title && holds(title, Number(/(\S+) m up/.exec(title)?.[1]))) return title;
      assert.ok(Date.now() < end && viewer.exitCode === null, `stuck at "${title}"`);
    }
  }
  await until((title, height) => height > 6e6 && !title.includes('loading'));
  xdotool('search', '--name', 'chunk', 'windowfocus', '--sync');
  xdotool('key', 'f', 't');
  await until((title) => title.endsWith('wireframe, tiers'));
  xdotool('key', 'f', 'keydown', 'shift', 'keydown', 'q');
  await until((title, height) => height < 8000 && !title.includes('wireframe'));
  xdotool('keyup', 'q', 'keyup', 'shift', 'key', 'Escape');
  assert.deepEqual(await exited, [0, null]);
});
