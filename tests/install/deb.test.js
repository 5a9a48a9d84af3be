// The node builder's Debian package, unpacked by itself in a scratch folder.
import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { build, newPath, root, run, scratchFolder } from '../support/command.js';
import { assertBuildsNodes, compileWithPkgConfig, configureConsumer } from './outside.js';
import { assertHoldsManual, buildConsumer, example, loadedLibraries, succeed } from './outside.js';

const folder = scratchFolder();
succeed(join(root, 'scripts/make-debs'), [build, folder, 'kerf']);
const deb = join(folder, readdirSync(folder)[0]);
succeed('dpkg-deb', ['--extract', deb, folder]);
const prefix = join(folder, 'usr');
const program = join(prefix, 'bin/kerf');

test('it depends on the C library and zlib alone', () => {
  const depends = succeed('dpkg-deb', ['--field', deb, 'Depends']).trim().split(', ');
  const names = depends.map((entry) => entry.split(' ')[0]);
  assert.deepEqual(names, ['libc6', 'zlib1g']);
  assert.deepEqual(loadedLibraries(program), ['libc', 'libm', 'libz']);
});

test('it holds the manual', () => assertHoldsManual(prefix));

test('its command builds nodes', () => {
  const built = newPath('wad');
  succeed(program, ['nodes', join(root, 'examples/room.wad'), '-o', built]);
  succeed(program, ['check', built]);
});

test('its libraries build nodes', () => {
  assertBuildsNodes(compileWithPkgConfig(prefix, example, ['kerf']));
  const flags = ['-static'];
  assertBuildsNodes(compileWithPkgConfig(prefix, example, ['--static', 'kerf'], { flags }));
});

test('find_package works where /lib is a link to /usr/lib', () => {
  symlinkSync('usr/lib', join(folder, 'lib'));
  assertBuildsNodes(join(buildConsumer(folder), 'nodes'));
});

test('a command that is not there names its package', () => {
  for (const command of ['terrain', 'scene', 'view']) {
    const { status, stderr } = run(program, [command, '--help']);
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`error: .*install the package kerf-${command}`));
  }
});

test('find_package names a component that is not there', () => {
  const { status, stderr } = configureConsumer(prefix, ['kerf', 'terrain']);
  assert.notEqual(status, 0);
  assert.match(stderr, /kerf is installed without the component 'terrain'/);
});
