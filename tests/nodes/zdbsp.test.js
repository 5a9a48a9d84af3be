// kerf in ZDBSP's place, called as the editors call it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import {
  kerf,
  kerfFails,
  kerfPath,
  newPath,
  root,
  run,
  scratchFolder,
} from '../support/command.js';
import { lumpsByName, makeMap, saveLumps } from '../support/maps.js';
import { layoutOf } from './layout.js';

const UDB_PRESETS = [
  '-c -o%FO %FI',
  '-R -o%FO %FI',
  '-c -X -o%FO %FI',
  '-R -X -o%FO %FI',
  '-z -o%FO %FI',
  '-z -X -o%FO %FI',
  '-z -X -s016 -p128 -d032 -G -5 -o%FO %FI',
];
const SLADE_OPTIONS = `--no-prune --gl --gl-matching --gl-only --compress --compress-normal
  --empty-blockmap --empty-reject --zero-reject --no-reject --extended --comments`.split(/\s+/);
const OTHER_FLAGS = [
  '-g -X',
  '-gz',
  '-g -Z',
  '-x -X',
  '-xz',
  '-xZ',
  '-g5',
  '-Xz',
  '--ext --no-t',
  '-Pwt',
];

/** Runs in a temporary folder with bare file names, and applies that editor's test of failure. */
function saveInUdb(program, parameters, format) {
  const cwd = scratchFolder();
  makeMap(format, { path: join(cwd, 'a1error2.tmp') });
  const words = parameters.replace('%FO', 'b3c4d5e6.tmp').replace('%FI', 'a1error2.tmp').split(' ');
  const { status, stdout, stderr } = run(program, words, { cwd });
  assert.equal(status, 0, stderr);
  if (program === kerfPath) assert.doesNotMatch(stdout + stderr, /error/i);
  return join(cwd, 'b3c4d5e6.tmp');
}

/** ZDBSP leaves REJECT empty where kerf gives it its full size. */
function assertLikeZdbsp(ours, theirs, flags) {
  const wanted = /--empty-reject/.test(flags) ? 'REJECT=empty' : 'REJECT=data';
  assert.equal(layoutOf(ours), layoutOf(theirs).replace('REJECT=empty', wanted), flags);
  assert.deepEqual(Object.keys(lumpsByName(ours)), Object.keys(lumpsByName(theirs)), flags);
  kerf('check', ours);
}

for (const format of ['doom', 'hexen', 'udmf']) {
  test(`Ultimate Doom Builder's presets put the same lumps in a ${format} map`, () => {
    for (const preset of [...UDB_PRESETS, ...OTHER_FLAGS.map((flags) => `${flags} -o %FO %FI`)])
      assertLikeZdbsp(
        saveInUdb(kerfPath, preset, format),
        saveInUdb('zdbsp', preset, format),
        preset,
      );
  });

  test(`SLADE's options do the same in place, in a ${format} map`, () => {
    for (const option of SLADE_OPTIONS) {
      const [ours, theirs] = [makeMap(format), makeMap(format)];
      kerf(option, ours, `--output=${ours}`);
      run('zdbsp', [option, theirs, `--output=${theirs}`]);
      assertLikeZdbsp(ours, theirs, option);
    }
  });

  test(`kerf's own presets build a ${format} map`, () => {
    const text = readFileSync(join(root, 'editors/kerf.cfg'), 'utf8');
    const presets = [...text.matchAll(/parameters = "(.*)"/g)];
    assert.equal(presets.length, 4);
    for (const [, preset] of presets) kerf('check', saveInUdb(kerfPath, preset, format));
  });
}

test('a run that succeeds never prints the word that fails a save', () => {
  const { MAP01, LINEDEFS, ...rest } = lumpsByName(makeMap('doom'));
  const { THINGS, ...after } = rest;
  const input = saveLumps({ TERROR: MAP01, THINGS, LINEDEFS: LINEDEFS.subarray(14), ...after });
  const { stdout, stderr } = kerf('-o', newPath('wad'), input);
  assert.match(stderr, /TERR\*R: sector 0 is not closed/);
  assert.doesNotMatch(stdout + stderr, /error/i);
});

test('-N keeps the nodes, and -f and -m name the input and the map', () => {
  const [input, output] = [makeMap('doom'), newPath('wad')];
  kerf('nodes', input, '--format', 'xnod');
  kerf('-Nb', '-f', input, '-mmap01', '--output-file', output);
  assert.deepEqual(lumpsByName(output).NODES, lumpsByName(input).NODES);
  assert.equal(lumpsByName(output).BLOCKMAP.length, 0);
});

test('what ZDBSP passes over in silence is a failure', () => {
  const [input, output] = [makeMap('doom'), newPath('wad')];
  kerfFails(2, /unknown option -Q/, '-Q', '-o', output, input);
  kerfFails(2, /no input/, '-o', output);
  kerfFails(2, /one input/, '-o', output, input, input);
  kerfFails(1, /no map named E1M1/, '-m', 'E1M1', '-o', output, input);
  assert.ok(!existsSync(output));
});
