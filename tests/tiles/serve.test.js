import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import test from 'node:test';
import { kerfFails } from '../support/command.js';
import { freshPath, makeGrid, scratch, tile } from './grids.js';
import { filesIn } from './reader.js';
import { serving } from './serving.js';

const grid = makeGrid({ x: 7, y: 46, cell: 1 / 1200, width: 20 });

/** Unlike fetch(), this sends the path as it is, and does not unpack the answer. */
async function get(port, path, method = 'GET') {
  const asked = request({ host: '127.0.0.1', port, path, method, agent: false }).end();
  const [answer] = await once(asked, 'response');
  return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
}

test('files come with their type, their encoding, and leave for other pages to use them', async () => {
  const types = {
    json: 'application/json',
    terrain: 'application/vnd.quantized-mesh',
    glb: 'model/gltf-binary',
  };
  for (const options of [[], ['--gzip'], ['--gzip', '--format', '3d-tiles']]) {
    const { folder } = tile(grid, ...options);
    await serving(folder, async (port) => {
      for (const file of filesIn(folder)) {
        const { status, headers, body } = await get(port, `/${file}?v=1.0.0`);
        const kind = file.split('.').at(-1);
        assert.equal(status, 200);
        assert.equal(headers['content-type'], types[kind]);
        assert.equal(
          headers['content-encoding'],
          options[0] && kind !== 'json' ? 'gzip' : undefined,
        );
        assert.equal(headers['access-control-allow-origin'], '*');
        assert.ok(body.equals(readFileSync(join(folder, file))));
      }
      assert.equal((await get(port, '/9/9/9.terrain')).status, 404);
      assert.equal((await get(port, '/kerf-job.json', 'HEAD')).body.length, 0);
      assert.equal((await get(port, '/kerf-job.json', 'OPTIONS')).status, 204);
      assert.equal((await get(port, '/kerf-job.json', 'DELETE')).status, 405);
    });
  }
});

test('no path leads outside the folder', async () => {
  const { folder } = tile(grid);
  const sibling = `${folder}-private`;
  const outside = join(sibling, 'outside.json');
  mkdirSync(sibling);
  writeFileSync(outside, 'outside');
  symlinkSync(outside, join(folder, 'link.json'));
  symlinkSync(sibling, join(folder, 'linked'));
  symlinkSync('layer.json', join(folder, 'inside.json'));
  const beside = `${basename(sibling)}/outside.json`;
  const paths = [
    ...['/../', '/0/../../', '/%2e%2e/', '/..%2f', '/%252e%252e/', '/..\\'].map(
      (up) => up + beside,
    ),
    ...[outside, `/${outside}`, `/.cesium/${'../'.repeat(20)}${outside}`, `/.cesium/${outside}`],
    ...['/link.json', '/linked/outside.json', '/0', '/0/', `/${'a'.repeat(5000)}`],
  ];
  await serving(folder, async (port) => {
    for (const path of paths) assert.equal((await get(port, path)).status, 404, path);
    assert.equal((await get(port, '/inside.json')).status, 200);
  });
});

test('it listens on loopback alone, and says when its port is taken', async () => {
  const { folder } = tile(grid);
  await serving(folder, async (port) => {
    const hex = port.toString(16).toUpperCase().padStart(4, '0');
    assert.match(readFileSync('/proc/net/tcp', 'utf8'), RegExp(` 0100007F:${hex} 0+:0000 0A `));
    kerfFails(
      1,
      /port \d+: Address already in use/,
      'terrain',
      'serve',
      folder,
      '--port',
      `${port}`,
    );
  });
});

test('a folder that is missing, or holds no tiles, is an error', () => {
  kerfFails(1, /cannot open/, 'terrain', 'serve', freshPath());
  kerfFails(1, /not a folder of tiles/, 'terrain', 'serve', scratch);
});

test('Ctrl-C ends the server with status 0', () => serving(tile(grid).folder, () => {}, 'SIGINT'));
