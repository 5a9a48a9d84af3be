import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { NONE, writer } from '../niff/records.js';
import { everything, NAMES } from '../niff/samples.js';
import { kerf, kerfFails, kerfJson, kerfPath, run, scratchFolder } from '../support/command.js';

const folder = scratchFolder();
const sphere = join(folder, 'sphere.niff');
const sample = join(folder, 'sample.niff');
kerf('scene', 'example', '-o', sphere);
writeFileSync(sample, everything(2).bytes);

const idOf = ({ kind, index }) => `${kind}${index}`;

test("the example links as the format's manual has it", () => {
  const { nodes } = kerfJson('scene', 'links', sphere);
  const links = Object.fromEntries(nodes.map((node) => [idOf(node), node.links.map(idOf).sort()]));
  assert.deepEqual(links.Scene0, ['Light0', 'Obj0']);
  assert.deepEqual(links.Obj0, ['Anim0', 'Coll0', 'Mat0', 'Shape0']);
  assert.deepEqual(links.Shape0, ['Mat0', 'Tri0']);
  assert.deepEqual(links.Tri0, ['Color0', 'Color1', 'St0', 'Vector0', 'Vector1', 'Vtx0']);
  assert.deepEqual([links.Mat0, links.Tex0, links.Part0], [['Tex0'], ['TexImg0'], undefined]);
  assert.deepEqual(kerfJson('scene', 'check', sphere), { faults: [] });
});

test('every node is listed once, and every link leads to one', () => {
  const { nodes } = kerfJson('scene', 'links', sample);
  const ids = new Set(nodes.map(idOf));
  assert.equal(ids.size, nodes.length);
  assert.equal(new Set(nodes.map(({ kind }) => kind)).size, 27);
  for (const link of nodes.flatMap(({ links }) => links)) assert.ok(ids.has(idOf(link)));
  assert.equal(nodes.find((node) => idOf(node) === 'Obj1').name, NAMES[2]);
  const lines = kerf('scene', 'links', sample).stdout.split('\n');
  const listed = lines.filter((line) => /\w \d/.test(line) && !line.includes('(shared)'));
  assert.equal(listed.length, nodes.length);
});

test('Graphviz reads the graph, and names stay text there and in the figure', () => {
  const [dot, svg] = ['links.dot', 'links.svg'].map((name) => join(folder, name));
  const { nodes } = kerfJson('scene', 'links', sample, '-o', dot);
  const drawn = run('dot', ['-Tjson', dot]);
  assert.equal(drawn.stderr, '');
  const { objects, edges } = JSON.parse(drawn.stdout);
  assert.equal(objects.length, nodes.length);
  assert.equal(edges.length, nodes.flatMap(({ links }) => links).length);
  kerf('scene', 'links', sample, '-o', svg);
  const figure = readFileSync(svg, 'utf8');
  assert.equal(figure.match(/<g transform/g).length, nodes.length);
  assert.match(figure, /arm&#60;&#38;&#62;/);
});

test('the tree of a very deep file stays in proportion', () => {
  const depth = 30000;
  const { extended, record, file } = writer(1);
  const Obj = Array.from({ length: depth }, (_, i) => {
    const children = i + 1 < depth ? [i + 1] : [];
    const fixed = [NONE, 1, ...Array(9).fill(0), children.length, ...Array(5).fill(NONE)];
    return record(0x00020100, extended(fixed, children));
  });
  const deep = join(folder, 'deep.niff');
  writeFileSync(deep, file({ Scene: extended([0, NONE, 1, 0, 0, 0], [0]), Obj }).bytes);
  const { stdout } = kerf('scene', 'links', deep);
  assert.match(stdout, /\[depth 30000\] Obj 29999\n$/);
  assert.ok(stdout.length < 150 * depth);
});

test('hit lists every kind of Coll along a ray, nearest first', () => {
  const { hits } = kerfJson('scene', 'hit', sample, '--ray', '60,0,0,-2,0,0');
  assert.deepEqual(
    hits.map(({ object, kind, distance }) => [object, kind, distance]),
    [
      ['root', 'box', 9],
      ['root', 'cylinder', 18],
      ['root', 'sphere', 27],
      ['root', 'circle', 38],
      ['root', 'point', 50],
    ],
  );
  assert.deepEqual(
    [hits[0].point, hits[0].normal],
    [
      [51, 0, 0],
      [1, 0, 0],
    ],
  );
});

test('hit follows the time, and says when there is nothing', () => {
  const height = (time) =>
    kerfJson('scene', 'hit', sample, '--sphere', '1,5,1,6', '--time', time).hits[0].point[1];
  assert.deepEqual([height('0'), height(String(1 / 60))], [0, 1]);
  assert.deepEqual(kerfJson('scene', 'hit', sphere, '--ray', '0,0,5,0,0,1'), { hits: [] });
  assert.equal(kerf('scene', 'hit', sphere, '--sphere', '-3,0,0,1').stdout, 'no hits\n');
});

test('check fails on a broken rule that other commands let pass', () => {
  const bytes = readFileSync(sphere);
  bytes.write(' ', bytes.indexOf('sphere_mat') + 6);
  const spaced = join(folder, 'spaced.niff');
  writeFileSync(spaced, bytes);
  const check = (...flags) => kerfFails(1, /found 1 fault$/m, 'scene', 'check', spaced, ...flags);
  const [{ kind, field, message }] = JSON.parse(check('--json').stdout).faults;
  assert.deepEqual([kind, field], ['Name', 'characters']);
  assert.match(message, /^Name list, Name \d+, field characters: "sphere mat" holds a space/);
  assert.equal(check().stdout, `${message}\n`);
  assert.match(kerf('scene', 'links', spaced).stdout, /"sphere mat"/);
});

test('an option that has no effect on the input is warned of', () => {
  const [store, out, shot] = ['ball.kerf', 'out.niff', 'out.png'].map((name) => join(folder, name));
  kerf('terrain', 'build', '--sphere', '--tiers', '1', '-o', store);
  const ignored = (...words) => kerf(...words).stderr.match(/\S+(?= is ignored)/g) ?? [];
  const aim = ['--eye', '0,-3,1', '--at', '0,0,0'];
  const convert = (...words) => ignored('scene', 'convert', '-o', out, ...words);
  assert.deepEqual(convert(sphere, ...aim, '--clip', '0'), ['--eye', '--at', '--clip']);
  assert.deepEqual(convert(sphere, '--map', 'E1M1', '--no-extras'), ['--map', '--no-extras']);
  assert.deepEqual(convert(store, ...aim, '--no-cull'), []);
  const flags = ['--shot', shot, '--size', '8x8', ...aim, '--show-tiers', '--colls', '--colls'];
  assert.deepEqual(ignored('view', sphere, ...flags), ['--show-tiers']);
  assert.deepEqual(ignored('view', store, ...flags), ['--colls']);
});

test('a scene may come through a pipe, but a terrain store may not', () => {
  const [store, shot] = ['piped.kerf', 'piped.png'].map((name) => join(folder, name));
  kerf('terrain', 'build', '--sphere', '--tiers', '1', '-o', store);
  const line = 'cat "$1" | "$0" view /dev/stdin --size 8x8 --shot "$2"';
  const view = (path) => run('sh', ['-c', line, kerfPath, path, shot]);
  assert.equal(view(sphere).status, 0);
  assert.match(view(store).stderr, /must be a file and not a pipe/);
});

test('wrong command lines exit with 2 and write nothing', () => {
  kerfFails(2, /no output was given/, 'scene', 'example');
  kerfFails(2, /input/, 'scene', 'convert', sphere, '-o', sphere);
  kerfFails(2, /\.svg/, 'scene', 'links', sphere, '-o', join(folder, 'links.png'));
  assert.ok(!existsSync(join(folder, 'links.png')));
  kerfFails(2, /--ray or --sphere/, 'scene', 'hit', sphere);
  kerfFails(2, /direction/, 'scene', 'hit', sphere, '--ray', '1,2,3,0,0,0');
  kerfFails(2, /radius/, 'scene', 'hit', sphere, '--sphere', '0,0,0,-1');
  for (const command of ['example', 'links', 'check', 'hit'])
    assert.match(kerf('scene', command, '--help').stdout, /example/);
});
