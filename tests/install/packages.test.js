// The Windows zip, and every Debian package. `make test-packages` runs this, and not CTest, since it
// needs a cross-compiler and lintian.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { build, root, scratchFolder } from '../support/command.js';
import { assertHoldsPages, filesBelow, succeed, version } from './outside.js';

test('the zip has a kerf.exe that needs only Windows, its presets, guides and notices', () => {
  const editor = scratchFolder();
  succeed('unzip', [join(build, `windows/kerf-${version}-windows-x64.zip`), '-d', editor]);
  assert.deepEqual(readdirSync(editor), ['kerf']);
  const folder = join(editor, 'kerf');
  const notices = ['emscripten', 'kerf', 'mingw-w64', 'zlib'].map((name) => `licences/${name}.txt`);
  const files = filesBelow(folder).filter((file) => !file.startsWith('docs/'));
  assert.deepEqual(files, ['README.txt', 'kerf.cfg', 'kerf.exe', ...notices]);
  assertHoldsPages(folder, ['docs/nodes.md', 'docs/check.md', 'docs/explain.md']);

  const read = (file) => readFileSync(join(folder, file), 'utf8');
  assert.match(read('kerf.cfg'), /program = "kerf.exe";\r\n/);
  assert.match(read('licences/zlib.txt'), /Jean-loup Gailly/);
  const tables = succeed('x86_64-w64-mingw32-objdump', ['-p', join(folder, 'kerf.exe')]);
  const imports = [...tables.matchAll(/DLL Name: (.*)/g)].map((match) => match[1].toLowerCase());
  assert.ok(imports.includes('kernel32.dll'));
  for (const name of imports) assert.match(name, /^(kernel32|msvcrt|advapi32|shell32)\.dll$/);
});

test('each part has a Debian package, in which lintian finds no error and no warning', () => {
  const folder = scratchFolder();
  const env = { DPKG_DEB_COMPRESSOR_LEVEL: '0' };
  succeed(join(root, 'scripts/make-debs'), [build, folder], { env });
  const debs = readdirSync(folder).sort();
  const names = debs.map((deb) => deb.split('_')[0]);
  assert.deepEqual(names, ['kerf-scene', 'kerf-terrain', 'kerf-view', 'kerf']);
  succeed('lintian', ['--fail-on', 'error,warning', ...debs], { cwd: folder });
});
