// How `kerf nodes` finds RMB option files.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { kerf, kerfFails, scratchFolder } from '../support/command.js';
import { lumpsByName, makeMap } from '../support/maps.js';

/** A map of one sector, whose REJECT is one byte: 1 if the sector is blind. */
function makeRoom(name = 'my map.v2') {
  const stem = join(scratchFolder(), name);
  makeMap('doom', { path: `${stem}.wad` });
  return [`${stem}.wad`, stem];
}

function rejectAfter(wad, ...flags) {
  const { stderr } = kerf('nodes', wad, '-o', `${wad}.out`, ...flags);
  const table = lumpsByName(`${wad}.out`).REJECT;
  return { table: [...table], stderr };
}

test('--rmb asks for a real table, and wins over the file beside the WAD', () => {
  const [wad, stem] = makeRoom();
  writeFileSync(`${stem}.rej`, 'not even options!');
  writeFileSync(`${stem}.txt`, 'BLIND 0 0');
  const { table, stderr } = rejectAfter(wad, '--rmb', `${stem}.txt`, '--strict');
  assert.deepEqual(table, [1]);
  assert.match(stderr, /applied 1 option from .*my map\.v2\.txt/);
});

for (const extension of ['rej', 'REJ']) {
  test(`a .${extension} file beside the WAD shapes real tables alone`, () => {
    const [wad, stem] = makeRoom();
    writeFileSync(`${stem}.${extension}`, 'SAFE 0 0\r\n');
    assert.deepEqual(rejectAfter(wad, '--reject', 'real').table, [1]);
    assert.deepEqual(rejectAfter(wad, '--only', 'reject').table, [1]);
    assert.deepEqual(rejectAfter(wad, '--effort', 'best').table, [1]);
    assert.deepEqual(rejectAfter(wad).table, [0]);
    assert.deepEqual(rejectAfter(wad, '--reject', 'real', '--no-effects').table, [0]);
  });
}

test('at best, changed options replace the table that would else be kept', () => {
  const [wad, stem] = makeRoom();
  writeFileSync(`${stem}.rej`, 'BLIND 0 0');
  kerf('nodes', wad, '--effort', 'best');
  assert.deepEqual(rejectAfter(wad, '--effort', 'best', '--reject', 'keep', '--strict').table, [1]);
  writeFileSync(`${stem}.rej`, 'BLIND 1 0');
  assert.deepEqual(rejectAfter(wad, '--effort', 'best').table, [0]);
});

test('an empty options file changes nothing', () => {
  const [wad, stem] = makeRoom();
  writeFileSync(`${stem}.rej`, '');
  assert.deepEqual(rejectAfter(wad, '--reject', 'real'), { table: [0], stderr: '' });
});

test('bad options leave the WAD as it was', () => {
  const [wad, stem] = makeRoom();
  const before = readFileSync(wad);
  kerfFails(1, /my map\.v2\.rej/, 'nodes', wad, '--rmb', `${stem}.rej`);
  writeFileSync(`${stem}.rej`, '# first\nBLIND 0 7');
  kerfFails(1, /MAP01: .*\.rej line 2: BLIND names sector 7/, 'nodes', wad, '--reject', 'real');
  writeFileSync(`${stem}.rej`, 'LEFT 0');
  kerfFails(1, /LEFT is not supported/, 'nodes', wad, '--reject', 'real', '--strict');
  kerfFails(2, /--rmb/, 'nodes', wad, '--rmb', `${stem}.rej`, '--reject', 'zero');
  kerfFails(2, /--rmb/, 'nodes', wad, '--rmb', `${stem}.rej`, '--only', 'nodes');
  assert.deepEqual(readFileSync(wad), before);
});
