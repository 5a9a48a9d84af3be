// `kerf nodes` as a person or a script runs it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout } from 'node:timers/promises';
import {
  kerf,
  kerfFails,
  kerfJson,
  kerfPath,
  newPath,
  run,
  scratchFolder,
} from '../support/command.js';
import { built, lumpsByName, makeMap, saveLumps } from '../support/maps.js';
import { writeLumps } from '../support/wad.js';
import { layoutOf } from './layout.js';

const withZeroLengthLine = () => {
  const lumps = lumpsByName(makeMap('doom'));
  const line = Buffer.from(lumps.LINEDEFS.subarray(0, 14)).fill(0, 0, 4);
  return saveLumps({ ...lumps, LINEDEFS: Buffer.concat([lumps.LINEDEFS, line]) });
};

test('it prints a table, or with --json only JSON', () => {
  const input = makeMap('doom');
  const { stdout, stderr } = kerf('nodes', input, '-o', newPath('wad'));
  assert.match(stdout, /^map +format +lines +segs +splits +subsectors +depth +time\n/);
  assert.match(stdout, /\nMAP01 +vanilla +12 +12 +0 +3 +2 +[\d.]+ ms\n$/);
  assert.equal(stderr, '');
  const { seconds, ...figures } = kerfJson('nodes', input, '-o', newPath('wad')).maps[0];
  const expected = { lines: 12, segs: 12, splits: 0, subsectors: 3, nodes: 2, depth: 2 };
  assert.deepEqual(figures, { name: 'MAP01', format: 'vanilla', stepped_up: false, ...expected });
  assert.ok(seconds > 0);
});

test('a name from the file stays text', () => {
  const { MAP01, ...rest } = lumpsByName(makeMap('doom'));
  const input = saveLumps({ '"\x1b\\\xe9': MAP01, ...rest });
  assert.equal(kerfJson('nodes', input, '-o', newPath('wad')).maps[0].name, '"\x1b\\é');
  assert.match(kerf('nodes', input).stdout, /\n"\?\\é/);
});

test('each format goes where the contract says', () => {
  const input = makeMap('doom');
  const tail = 'REJECT=data BLOCKMAP=data';
  const vanilla = `SEGS=data SSECTORS=data NODES=data ${tail}`;
  const gl = (n) => `GL_MAP01=empty GL_VERT=gNd${n} GL_SEGS=data GL_SSECT=data GL_NODES=data`;
  for (const [format, layout] of Object.entries({
    auto: vanilla,
    vanilla,
    deep: `SEGS=data SSECTORS=data NODES=xNd4 ${tail}`,
    xnod: `SEGS=empty SSECTORS=empty NODES=XNOD ${tail}`,
    znod: `SEGS=empty SSECTORS=empty NODES=ZNOD ${tail}`,
    xgl: `SEGS=empty SSECTORS=XGLN NODES=empty ${tail}`,
    zgl: `SEGS=empty SSECTORS=ZGLN NODES=empty ${tail}`,
    gl2: `${vanilla} ${gl(2)}`,
    gl5: `${vanilla} ${gl(5)}`,
  })) {
    kerf('nodes', input, '--format', format);
    assert.equal(layoutOf(input), layout, format);
  }
  kerfFails(
    1,
    /vanilla nodes cannot hold a UDMF map/,
    'nodes',
    makeMap('udmf'),
    '--format=vanilla',
  );
});

test('in place, it takes any name and leaves nothing beside the file', () => {
  const folder = scratchFolder();
  const input = makeMap('doom', { path: join(folder, 'замок 1.wad') });
  kerf('nodes', input);
  assert.equal(lumpsByName(input).SSECTORS.length, 12);
  assert.deepEqual(fs.readdirSync(folder), ['замок 1.wad']);
});

test('a forgotten or empty output makes no file', () => {
  const [input, cwd] = [makeMap('doom'), scratchFolder()];
  for (const [words, cause] of [
    [['-o', '--json'], /--output needs a value/],
    [['-o', ''], /--output needs a value/],
    [['--output='], /--output needs a value/],
    [['-o', '-'], /write \/dev\/stdout/],
  ]) {
    const { status, stderr } = run(kerfPath, ['nodes', input, ...words], { cwd });
    assert.deepEqual([status, cause.test(stderr), fs.readdirSync(cwd)], [2, true, []], stderr);
  }
  assert.equal(run(kerfPath, ['nodes', input, '--output=--odd'], { cwd }).status, 0);
  assert.deepEqual(fs.readdirSync(cwd), ['--odd']);
});

test('options with no command are told what they lack, and help takes a command', () => {
  kerfFails(2, /command must come before '-X'.*ZDBSP.*-o/, '-X', makeMap('doom'));
  assert.equal(kerf('help', 'nodes').stdout, kerf('nodes', '--help').stdout);
  assert.equal(kerf('help').stdout, kerf('--help').stdout);
});

test('a CPU path that the machine lacks is named', () => {
  const absent = process.arch === 'arm64' ? 'avx2' : 'neon';
  kerfFails(2, RegExp(`cannot run the CPU path ${absent}`), 'nodes', makeMap(), '--cpu', absent);
});

test('an IWAD needs -o, and stays an IWAD', () => {
  const [input, output] = [makeMap('doom'), newPath('wad')];
  fs.writeFileSync(input, fs.readFileSync(input).fill('I', 0, 1));
  kerfFails(2, /IWAD.*-o/, 'nodes', input);
  kerf('nodes', input, '-o', output);
  assert.equal(fs.readFileSync(output).toString('latin1', 0, 4), 'IWAD');
});

test('bad input gets one line that names the file, and no output', () => {
  const good = fs.readFileSync(makeMap('doom'));
  for (const [bytes, cause] of [
    ['hello, world!', /not a WAD/],
    ['', /the file is empty/],
    [good.subarray(0, 300), /cut short/],
    [fs.readFileSync(saveLumps({ PLAYPAL: Buffer.alloc(9) })), /holds no map/],
  ]) {
    const [input, output] = [newPath('wad'), newPath('wad')];
    fs.writeFileSync(input, bytes);
    const { stderr } = kerfFails(1, cause, 'nodes', input, '-o', output);
    assert.ok(stderr.includes(input) && stderr.trim().split('\n').length === 1, stderr);
    assert.ok(!fs.existsSync(output));
  }
  kerfFails(1, /missing\.wad: cannot open/, 'nodes', 'missing.wad');
  kerfFails(1, /no map named MAP02, only MAP01/, 'nodes', makeMap('doom'), '--map', 'MAP02');
});

test('when one map fails, none is written', () => {
  const broken = {
    MAP02: Buffer.alloc(0),
    TEXTMAP: Buffer.from('vertex {'),
    ENDMAP: Buffer.alloc(0),
  };
  const input = saveLumps({ ...lumpsByName(makeMap('doom')), ...broken });
  const before = fs.readFileSync(input);
  kerfFails(1, /MAP02: TEXTMAP line 1, column 9/, 'nodes', input);
  assert.deepEqual(fs.readFileSync(input), before);
  assert.equal(kerfJson('nodes', input, '--map', 'map01').maps.length, 1);
});

test('an option for a part that --only leaves out gets a notice', () => {
  const input = built(makeMap());
  const only = (...options) => kerf('nodes', input, '--only', ...options);
  assert.match(only('nodes', '--reject', 'real').stderr, /notice: --reject has no effect/);
  assert.match(only('reject', '--format', 'xgl').stderr, /notice: --format has no effect/);
  const { stdout, stderr } = only('blockmap', '--reject', 'keep', '--vanilla-tricks');
  assert.match(stdout, /MAP01 +kept +12 +- +- +- +- /);
  assert.equal(stderr, '');
});

test('a WAD builds alike whatever its gaps, letter case and order of lumps', () => {
  const input = makeMap('hexen');
  const expected = Object.values(lumpsByName(built(input)));
  const { MAP01, THINGS, BEHAVIOR, ...middle } = lumpsByName(input);
  const odd = Object.entries({ MAP01, ...middle, THINGS, BEHAVIOR }).flatMap(([name, bytes]) => [
    { name: name.toLowerCase(), bytes: Buffer.concat([bytes, Buffer.from('gap')]) },
  ]);
  const path = newPath('wad');
  writeLumps(path, odd);
  const file = fs.readFileSync(path);
  for (let at = file.readUInt32LE(8) + 4; at < file.length; at += 16)
    file.writeUInt32LE(file.readUInt32LE(at) - 3, at);
  fs.writeFileSync(path, Buffer.concat([file, Buffer.from('trailer')]));
  assert.deepEqual(Object.values(lumpsByName(built(path))), expected);
});

test("a Hexen map without its BEHAVIOR is told so, though its lines would fit Doom's format", () => {
  const lumps = lumpsByName(makeMap('hexen'));
  delete lumps.BEHAVIOR;
  lumps.LINEDEFS = lumps.LINEDEFS.subarray(0, 14 * 8);
  kerfFails(
    1,
    /MAP01: LINEDEFS entry \d+ names vertex .*needs a BEHAVIOR/,
    'nodes',
    saveLumps(lumps),
  );
});

test('a wrong command line exits 2', () => {
  const input = makeMap('doom');
  kerfFails(2, /no input/, 'nodes');
  kerfFails(2, /unknown option --fast/, 'nodes', input, '--fast');
  kerfFails(2, /takes normal, fast or best, not 'more'/, 'nodes', input, '--effort', 'more');
  kerfFails(2, /not 'segs'/, 'nodes', input, '--only', 'nodes,segs');
  kerfFails(2, /whole number/, 'nodes', input, '-j0');
  kerfFails(2, /--log needs a file of its own/, 'nodes', input, '--log', input);
  const rules = newPath('wad');
  fs.writeFileSync(rules, 'LENGTH 9');
  kerfFails(2, /--log needs a file of its own/, 'nodes', input, '--rmb', rules, '--log', rules);
  kerfFails(2, /would replace the input/, 'nodes', input, '--rmb', rules, '-o', rules);
  kerfFails(2, /run: kerf nodes .*\.wad\n.*kerf --help/, input);
  assert.match(kerf('nodes', '--help').stdout, /examples:/);
  assert.match(kerf('--version').stdout, /^kerf \d+\.\d+\.\d+\n$/);
});

test('--strict fails on a warning, and --log appends', () => {
  const [input, log] = [withZeroLengthLine(), newPath('wad')];
  const before = fs.readFileSync(input);
  kerfFails(1, /--strict forbids the 1 warning/, 'nodes', input, '--strict', '--log', log);
  assert.deepEqual(fs.readFileSync(input), before);
  kerf('nodes', input, '--log', log);
  assert.equal(fs.readFileSync(log, 'utf8').match(/linedef 12.*zero length/g).length, 2);
});

test('a kill or Ctrl-C in a long search leaves the old file, and nothing else', async () => {
  for (const signal of ['SIGKILL', 'SIGINT']) {
    const folder = scratchFolder();
    const input = makeMap('doom', { lines: 20000, path: join(folder, 'map.wad') });
    const before = fs.readFileSync(input);
    const child = spawn(kerfPath, ['nodes', input, '--budget', '10000'], { stdio: 'ignore' });
    await setTimeout(500);
    child.kill(signal);
    assert.notEqual((await once(child, 'exit'))[0], 0);
    assert.deepEqual(fs.readFileSync(input), before);
    assert.deepEqual(fs.readdirSync(folder), ['map.wad']);
  }
});

test('it never waits for the keyboard', async () => {
  const input = saveLumps({ ...lumpsByName(makeMap('doom')), THINGS: Buffer.alloc(0) });
  const child = spawn(kerfPath, ['nodes', input], { stdio: ['pipe', 'ignore', 'ignore'] });
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
