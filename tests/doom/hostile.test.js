// Small files that ask the readers for a great deal of memory or time.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { constants, deflateSync } from 'node:zlib';
import { capped } from '../support/command.js';
import { built, lumpsByName, saveLumps } from '../support/maps.js';
import { nodes, repeated, room, saved, withText, zipped } from './inputs.js';

const { kerf, kerfFails } = capped({ megabytes: 128, seconds: 5 });

test('lumps that maps share count each time', () => {
  const large = saveLumps({ ...lumpsByName(room), THINGS: Buffer.alloc(1e6) });
  kerfFails(1, /share lumps .* limit of 2147483647 bytes/, ...nodes(repeated(large, 2200)));
});

test('members of an archive that share a header are not copied over and over', () => {
  const archive = readFileSync(zipped(room));
  const end = Buffer.from(archive.subarray(-22));
  const start = end.readUInt32LE(16);
  const header = Buffer.alloc(30 + 0xffff);
  header.write('PK\x03\x04');
  header.writeUInt16LE(0xffff, 26);
  const entry = Buffer.alloc(46);
  entry.write('PK\x01\x02');
  entry.writeUInt32LE(start, 42);
  end.writeUInt16LE(10001, 10);
  end.writeUInt32LE(start + header.length, 16);
  const directory = [archive.subarray(start, -22), ...Array(10000).fill(entry)];
  const path = saved('pk3', Buffer.concat([archive.subarray(0, start), header, ...directory, end]));
  kerfFails(1, /entry \d+ of the archive's directory.* is damaged/, ...nodes(path));
});

test('compressed nodes are not unpacked without end', () => {
  const packed = deflateSync(Buffer.alloc(150e6), { strategy: constants.Z_RLE });
  const NODES = Buffer.concat([Buffer.from('ZNOD'), packed]);
  const path = saveLumps({ ...lumpsByName(built(room, '--format', 'znod')), NODES });
  const { stdout } = kerfFails(1, /found 1 fault/, 'check', path, '-j1');
  assert.match(stdout, /broken: NODES: it unpacks to more than the limit of 100 times its size/);
});

test('UDMF values that are passed over cost no more than others', () => {
  kerf(...nodes(withText('thing{type=none;}'.repeat(1e5))));
});

test('a line of millions of words in a picks file is read in one pass', () => {
  const picks = saved('picks', `kerf-picks 1\nmap MAP01\nroot${' 1'.repeat(4e6)}`);
  kerfFails(1, /line 3: .* not 4000001/, ...nodes(room, '--picks', picks));
});

test('long names in a picks file are not compared with each other', () => {
  const maps = Array.from({ length: 4000 }, (_, i) => `map ${'M'.repeat(4000)}${i}\n`);
  const picks = saved('picks', `kerf-picks 1\n${maps.join('')}`);
  kerfFails(
    1,
    /line 2: the map's name is longer than the limit of 255/,
    ...nodes(room, '--picks', picks),
  );
});

test('a million unknown RMB options are counted, not listed', () => {
  const { stderr } = kerf(...nodes(room, '--rmb', saved('rej', 'A\n'.repeat(1e6))));
  assert.match(stderr, /line 100: the option A is unknown.*\n.*and 999900 more ignored options/);
});
