// WADs inside a pk3, as Info-ZIP writes and reads them.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { kerf, kerfFails, kerfJson, run, scratchFolder } from '../support/command.js';
import { bytesOf, makeMap, newPath } from './files.js';

const cwd = scratchFolder();
mkdirSync(join(cwd, 'maps'));
makeMap('udmf', 300, join(cwd, 'maps/château.WAD'));
makeMap('doom', 300, join(cwd, 'maps/no-extension'));
writeFileSync(join(cwd, 'mapinfo.txt'), 'IWAD { Name = "Entryway" }\n'.repeat(50));

function archive(command) {
  const path = newPath();
  assert.equal(run('sh', ['-c', command, path], { cwd }).status, 0);
  return path;
}
const member = (path, name) => run('unzip', ['-p', path, name], { encoding: 'buffer' }).stdout;
const listing = (path) => run('unzip', ['-v', path]).stdout.split('\n').slice(1);

for (const [kind, command] of Object.entries({
  deflated: 'echo note | zip -qrz9 "$0" maps mapinfo.txt',
  stored: 'zip -qr0 "$0" maps mapinfo.txt',
  streamed: 'zip -qr - maps mapinfo.txt | cat >"$0"',
  zip64: 'zip -qr -fz "$0" maps mapinfo.txt',
})) {
  test(`in a ${kind} archive the WADs are built and the rest is untouched`, () => {
    const [input, output, bare] = [archive(command), newPath(), newPath()];
    assert.equal(kerfJson('nodes', input, '-o', output).maps.length, 2);
    assert.equal(run('unzip', ['-tq', output]).status, 0);
    kerf('nodes', join(cwd, 'maps/no-extension'), '-o', bare);
    assert.deepEqual(member(output, 'maps/no-extension'), bytesOf(bare));
    const others = (path) => listing(path).filter((row) => /mapinfo|maps\/$|note/.test(row));
    assert.deepEqual(others(output), others(input));
    kerf('nodes', output, '-o', bare);
    assert.deepEqual(bytesOf(bare), bytesOf(output));
  });
}

test('a map in an archive also answers to its file name', () => {
  const { maps } = kerfJson('nodes', archive('zip -qr "$0" maps'), '--map', 'château');
  assert.deepEqual(
    maps.map(({ name }) => name),
    ['maps/château.WAD: MAP01'],
  );
});

test('an IWAD in an archive needs -o', () => {
  const iwad = makeMap('doom', 0, join(cwd, 'game.wad'));
  writeFileSync(iwad, bytesOf(iwad).fill('I', 0, 1));
  const input = archive('zip -qr "$0" maps game.wad');
  const before = bytesOf(input);
  kerfFails(2, /game\.wad is an IWAD.*-o/, 'nodes', input);
  assert.deepEqual(bytesOf(input), before);
  assert.equal(kerfJson('nodes', input, '-o', newPath()).maps.length, 3);
  kerf('nodes', input, '--map', 'château');
});

test('archives that cannot be built say why', () => {
  kerfFails(1, /no WAD in the archive/, 'nodes', archive('zip -q "$0" mapinfo.txt'));
  kerfFails(1, /WAD: it is encrypted/, 'nodes', archive('zip -q -P secret "$0" maps/*.WAD'));
  const good = bytesOf(archive('zip -qX "$0" maps/*.WAD'));
  const damaged = (change) => {
    const [path, bytes] = [newPath(), Buffer.from(good)];
    writeFileSync(path, change(bytes) ?? bytes);
    return path;
  };
  kerfFails(
    1,
    /cut short/,
    'nodes',
    damaged((bytes) => bytes.subarray(0, 500)),
  );
  kerfFails(
    1,
    /WAD: .*damaged/,
    'nodes',
    damaged((bytes) => bytes.fill(0, 900, 950)),
  );
  const claimTwoGigabytes = (bytes) =>
    void bytes.writeUInt32LE(2 ** 31, bytes.indexOf('PK\x01\x02') + 24);
  kerfFails(1, /unpack to more than the limit/, 'nodes', damaged(claimTwoGigabytes));
});
