// The same bytes from other systems and CPUs. `make test-cross` builds them and runs this.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import test, { after } from 'node:test';
import { build, kerf, kerfPath, run } from '../support/command.js';
import { bytesOf, folder, makeMap, newPath } from './files.js';

const env = {
  ...process.env,
  WINEPREFIX: join(build, 'wine'),
  WINEDEBUG: '-all',
  LC_ALL: 'C.UTF-8',
};
after(() => run('wineserver', ['--wait'], { env }));

const turned = newPath();
run(join(build, 'make-map'), [turned, 'udmf', '3000', '1', '4', '37.3']);
const jobs = [
  ['/usr/share/games/doom/freedm.wad', '--format', 'gl5'],
  [turned, '--format', 'zgl'],
  [makeMap('hexen', 500), '--effort', 'best', '--format', 'znod'],
];

for (const [machine, cpu, command] of [
  ['Windows', /avx/, ['wine', join(build, 'windows/kerf.exe')]],
  ['ARM', /neon/, ['qemu-aarch64', join(build, 'arm/kerf')]],
  ['x86 without AVX2', /plain/, ['qemu-x86_64', '-cpu', 'Nehalem', kerfPath]],
]) {
  test(`${machine} gives the same bytes, in place and under a name that is not ASCII`, () => {
    for (const [input, ...options] of jobs) {
      const [expected, path] = [newPath(), join(folder, '城 château.wad')];
      kerf('nodes', input, '-o', expected, ...options);
      copyFileSync(input, path);
      const words = [...command.slice(1), 'nodes', path, '-o', path, '-j3', '--json', ...options];
      const result = run(command[0], words, { env });
      assert.equal(result.status, 0, result.stderr);
      assert.match(JSON.parse(result.stdout).cpu, cpu);
      assert.ok(bytesOf(path).equals(bytesOf(expected)), input);
    }
  });
}
