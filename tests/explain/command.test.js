// `kerf explain` as text and as SVG, and --picks on the command line.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { inflateSync } from 'node:zlib';
import { saved } from '../doom/inputs.js';
import { kerf, kerfFails, kerfJson, newPath, run, scratchFolder } from '../support/command.js';
import { built, lumpsByName, makeMap, saveLumps } from '../support/maps.js';
import { readLumps, writeLumps } from '../support/wad.js';
import { check } from '../verify/maps.js';
import { altered, explained, picksFile, renamed, stemPicks, totalsOf } from './maps.js';

const room = makeMap();
const large = makeMap('doom', { lines: 1500 });
const textOf = (...args) => kerf('explain', ...args).stdout;
const countOf = (text, pattern) => text.match(pattern)?.length ?? 0;

test("Fell's room: the stem's walls make 4 vertices and 5 subsectors, the bars' edges 0 and 3", () => {
  assert.match(textOf(room, '--picks', stemPicks()), /5 subsectors, 4 splits, 4 new vertices/);
  assert.match(
    textOf(room, '--picks', picksFile('root 2', 'L 4')),
    /3 subsectors, 0 splits, 0 new vertices/,
  );
});

test('the text has each node and subsector once on the map and once in the tree', () => {
  const text = readFileSync(explained(room, 'txt', '--picks', stemPicks()), 'utf8');
  const rows = text.split('\n').slice(3, -4);
  const width = rows[0].indexOf('3  south on linedef 3, 2 splits');
  const map = rows.map((row) => row.slice(0, width)).join('\n');
  const tree = rows.map((row) => row.slice(width).match(/s?\d+/)?.[0]).filter(Boolean);
  assert.deepEqual(tree, ['3', '2', 's4', 's3', '1', '0', 's2', 's1', 's0']);
  assert.deepEqual(map.match(/s?\d+/g).sort(), tree.sort());
  assert.equal(countOf(map, /\*/g), 4);
  assert.ok(countOf(map, /\./g) > 20);
});

test('it shows the stored tree, in every format, with the totals that check counts', () => {
  for (const format of ['vanilla', 'deep', 'xnod', 'znod', 'xgl', 'zgl', 'gl2']) {
    const wad = built(large, '--format', format, '--effort', 'fast');
    const { splits, subsectors } = check(wad);
    const shown = totalsOf(wad);
    assert.deepEqual([shown.splits, shown.subsectors], [splits, subsectors], format);
  }
});

test('picks and --rebuild build afresh; otherwise the stored tree stays', () => {
  const stem = built(room, '--picks', stemPicks());
  assert.match(textOf(stem), /its own vanilla nodes\n.* 5 subsectors/);
  assert.match(textOf(stem, '--rebuild'), /built by kerf\n.* 3 subsectors/);
  assert.match(textOf(stem, '--picks', picksFile('root 4')), /from 1 pick\n.* 3 subsectors/);
  assert.match(textOf(room), /as it has no nodes/);
});

test('a large map shows its top, and any subtree by number or by path', () => {
  const top = textOf(large);
  assert.match(top, /the top 4 levels/);
  assert.ok(top.split('\n').length < 70);
  const [, node, leaves] = top.match(/-[LR] (\d+)# {2}(\d+) subsectors below/);
  const subtree = textOf(large, '--node', node, '--depth', '99');
  assert.equal(countOf(subtree, /-[LR] s\d+/g), Number(leaves));
  assert.equal(textOf(large, '--node', 'l'), textOf(large, '--node', top.match(/-L (\d+)/)[1]));
  assert.equal(
    countOf(textOf(large, '--depth', '999'), /s\d+ {2}sector/g),
    totalsOf(large).subsectors,
  );
});

test('the SVG labels each node and subsector twice, and holds a name as text', () => {
  const svg = readFileSync(explained(room, 'svg', '--picks', stemPicks()), 'utf8');
  for (const label of ['0', '1', '2', '3', 's0', 's1', 's2', 's3', 's4'])
    assert.equal(countOf(svg, new RegExp(`>${label}</text>`, 'g')), 2, label);
  assert.equal(countOf(svg, /class="split"/g), 4);
  assert.match(
    readFileSync(explained(renamed(room, '<B>&"'), 'svg'), 'utf8'),
    /<title>&#60;B&#62;&#38;&#34;:/,
  );
  assert.match(textOf(renamed(room, 'A\x1b[2J')), /^A\?\[2J/);
});

test('damaged nodes are an error that offers --rebuild; wild ones are still drawn', () => {
  const wad = built(large);
  const looped = altered(
    wad,
    (name, bytes) => name === 'NODES' && bytes.writeUInt16LE(bytes.length / 28 - 1, 24),
  );
  kerfFails(1, /MAP01: .*--rebuild/, 'explain', looped);
  kerf('explain', looped, '--rebuild');
  for (const byte of [0, 0x7f, 0x80]) {
    const wild = altered(wad, (name, bytes) => {
      for (let at = 0; name === 'NODES' && at < bytes.length; at += 28)
        bytes.fill(byte, at, at + 24);
    });
    for (const ending of ['txt', 'svg', 'html'])
      assert.doesNotMatch(
        readFileSync(explained(wild, ending, '--no-limits'), 'utf8').split('<script type="app')[0],
        /\bnan\b|\binf\b/i,
      );
  }
});

test('a wrong request says what is wrong, and writes nothing', () => {
  const out = newPath('svg');
  kerfFails(2, /\.html, \.htm, \.svg or \.txt/, 'explain', room, '-o', newPath('png'));
  kerfFails(2, /names no node/, 'explain', room, '-o', out, '--node', 'middle');
  kerfFails(1, /no node 77: it has 2/, 'explain', room, '-o', out, '--node', '77');
  kerfFails(1, /no node LLLL: .* is subsector/, 'explain', room, '-o', out, '--node', 'LLLL');
  kerfFails(1, /no map named E1M1/, 'explain', room, '-o', out, '--map', 'E1M1');
  kerfFails(1, /\.picks/, 'explain', room, '-o', out, '--picks', newPath('picks'));
  kerfFails(
    2,
    /--picks steers/,
    'nodes',
    room,
    '-o',
    out,
    '--picks',
    stemPicks(),
    '--only',
    'reject',
  );
  for (const command of ['explain', 'nodes'])
    kerfFails(
      1,
      /\.picks line 3: linedef 0 divides nothing.*would do: 2 /,
      command,
      room,
      '-o',
      out,
      '--picks',
      picksFile('root 0'),
    );
  assert.ok(!existsSync(out));
});

test('nodes and explain make the same tree of the same picks', () => {
  const refusal = kerfFails(1, /would do/, 'explain', large, '--picks', picksFile('root 999999'));
  const picks = picksFile(`root ${refusal.stderr.match(/(\d+) \(\d+ splits?\) and/)[1]}`);
  const [{ nodes, subsectors, splits, depth }] = kerfJson(
    'nodes',
    large,
    '-o',
    newPath('wad'),
    '--picks',
    picks,
  ).maps;
  assert.deepEqual(totalsOf(large, '--picks', picks), { nodes, subsectors, splits, depth });
});

function wadOf(lumps) {
  const path = newPath('wad');
  writeLumps(path, lumps);
  return path;
}

/** The stem's picks, under the name that a page of this map would save. */
function picksOfPage(wad, ...options) {
  const page = readFileSync(explained(wad, 'html', '--no-limits', ...options), 'utf8');
  const { picksName } = JSON.parse(page.match(/id="about">(.*?)<\/script>/s)[1]);
  return saved(
    'picks',
    readFileSync(stemPicks(), 'utf8').replace('MAP01', () => picksName),
  );
}

test("a page's picks find their map again, whatever its name", () => {
  for (const name of ['', '"A" B', 'A#(,', 'A\nL 2', '\xc9T\xc9', '\\41 \\']) {
    const wad = renamed(room, name);
    assert.equal(totalsOf(wad, '--picks', picksOfPage(wad)).splits, 4, name);
  }
});

test("a page's picks steer only its own WAD, where those of a pk3 share a marker", () => {
  const members = { 'maps/map01.wad': large, 'maps/château two.wad': room, 'maps/x.wad': room };
  const [cwd, pk3] = [scratchFolder(), newPath('pk3')];
  mkdirSync(join(cwd, 'maps'));
  for (const [name, wad] of Object.entries(members)) copyFileSync(wad, join(cwd, name));
  assert.equal(run('zip', ['-q', pk3, ...Object.keys(members).reverse()], { cwd }).status, 0);
  const splitsWith = (picks) =>
    kerfJson('nodes', pk3, '-o', newPath('pk3'), '--picks', picks).maps.map(({ splits }) => splits);
  assert.deepEqual(splitsWith(picksOfPage(pk3, '--map', 'château two')), [
    0,
    4,
    totalsOf(large).splits,
  ]);
  assert.deepEqual(splitsWith(picksOfPage(pk3)), [4, 0, totalsOf(large).splits]);
  assert.deepEqual(totalsOf(pk3), totalsOf(room));
});

test("a page holds none of the map's scripts", () => {
  const SCRIPTS = Buffer.from('the secret');
  const wad = saveLumps({ ...lumpsByName(makeMap('hexen')), BEHAVIOR: SCRIPTS, SCRIPTS });
  const page = readFileSync(explained(wad, 'html', '--no-limits'), 'utf8');
  const packed = [...page.matchAll(/octet-stream" id="\w+">([^<]+)/g)];
  assert.ok(packed.length >= 2);
  for (const [, text] of packed)
    assert.ok(!inflateSync(Buffer.from(text, 'base64')).includes(SCRIPTS));
});

test('of several maps, the one with picks is shown, and unused picks get a warning', () => {
  const both = wadOf([...readLumps(renamed(room, 'E1M1')), ...readLumps(room)]);
  const picks = saved('picks', 'kerf-picks 1\nmap E1M1\nmap MAP01\nroot 3');
  assert.match(textOf(both, '--picks', picks), /^MAP01: built by kerf from 1 pick/);
  const warnings = (map) =>
    kerf('nodes', both, '-o', newPath('wad'), '--picks', picks, '--map', map).stderr;
  assert.match(warnings('E1M1'), /warning: .*has no pick for the chosen maps/);
  assert.equal(warnings('MAP01'), '');
});

test('a map that has lost its NODES gets a tree, though its segs are left', () => {
  for (const lost of [['NODES'], ['NODES', 'SSECTORS']]) {
    const stripped = wadOf(readLumps(built(room)).filter(({ name }) => !lost.includes(name)));
    assert.match(textOf(stripped), /^MAP01: built by kerf, as it has no nodes/);
  }
});

test('the output never replaces the picks or the map', () => {
  const picks = saved('txt', readFileSync(stemPicks()));
  kerfFails(2, /replace the input/, 'explain', room, '--picks', picks, '-o', picks);
  assert.deepEqual(readFileSync(picks), readFileSync(stemPicks()));
  const link = newPath('svg');
  symlinkSync(room, link);
  kerfFails(2, /replace the input/, 'explain', room, '-o', link);
});

test('an option that the chosen output has no use for gets a notice', () => {
  const notices = (...words) => kerf('explain', makeMap(), ...words).stderr;
  assert.match(notices('--spacing', '64'), /notice: --spacing has no effect on text or SVG/);
  assert.match(notices('--no-limits', '-o', newPath('svg')), /notice: --no-limits has no effect/);
  assert.match(notices('--depth', '2', '-o', newPath('html')), /notice: --depth has no effect/);
  assert.equal(notices('--depth', '2'), '');
});
