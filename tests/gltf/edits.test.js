// An edit made to kerf's glTF wins over the extras, and leaves the rest of the scene as it was.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { kerf, kerfJson, scratchFolder } from '../support/command.js';
import * as files from './files.js';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const TIMES = [0, 5, 14, 24].map((tick) => tick / 60);
const named = (list, name) => list.find((item) => item.name === name);
const countOf = (path, kind) =>
  kerfJson('scene', 'links', path).nodes.filter((node) => node.kind === kind).length;

/** Gives the NIFF that the edited file becomes, as plain glTF. */
function edit(source, change) {
  kerf('scene', 'convert', source, '-o', at('out.glb'));
  const file = files.readGlb(at('out.glb'));
  change(file.json, file);
  const edited = files.writeGlb(at('edited.glb'), file);
  const { stderr } = kerf('scene', 'convert', edited, '-o', at('back.niff'));
  kerf('scene', 'check', at('back.niff'));
  kerf('scene', 'convert', at('back.niff'), '-o', at('back.glb'), '--no-extras');
  return { file, stderr, back: files.readGlb(at('back.glb')) };
}

function sphere() {
  kerf('scene', 'example', '-o', at('sphere.niff'));
  return at('sphere.niff');
}

function detach(json, index) {
  for (const owner of [...json.nodes, ...json.scenes])
    for (const key of ['children', 'nodes']) owner[key] &&= owner[key].filter((i) => i !== index);
}

const isBone = (json, index) => json.skins?.some(({ joints }) => joints.includes(index));
const indexOf = (json, name) => json.nodes.findIndex((node) => node.name === name);

const hasBillboard = (path) => /billboard/.test(kerf('scene', 'links', path).stdout);
const scenes = Array.from({ length: 10 }, (_, i) => files.makeRandomScene(i, at(`${i}.niff`)));
// A billboard follows an edit to its target in NIFF, but not in glTF, where it is baked.
const scenesWithoutBillboards = scenes.filter((path) => !hasBillboard(path)).slice(0, 3);
assert.equal(scenesWithoutBillboards.length, 3);

// Each changes what is drawn in a way that three.js can judge.
const EDITS = {
  'a node is moved': (json) => {
    const node = named(json.nodes, 'Obj2');
    node.translation = [4, 5, 6];
    node.scale = [2, 1, 0.5];
  },
  'a node gets another parent': (json) => {
    const index = indexOf(json, 'Obj2');
    detach(json, index);
    json.nodes.push({ name: 'new', translation: [0, 9, 0], children: [index] });
    json.scenes[0].nodes.push(json.nodes.length - 1);
  },
  'a mesh is taken off its node': (json) => delete json.nodes.find((n) => n.mesh >= 0).mesh,
  'a node is copied': (json) => {
    const { mesh, extras } = json.nodes.find((n) => n.mesh >= 0 && n.skin === undefined);
    json.scenes[0].nodes.push(json.nodes.push({ mesh, extras, translation: [7, 0, 0] }) - 1);
  },
  'one vertex of each mesh is moved': (json, file) => {
    for (const mesh of json.meshes)
      files.numbersOf(file, mesh.primitives[0].attributes.POSITION)[1] += 0.5;
  },
  'one key of each track is changed': (json, file) => {
    for (const { sampler, target } of json.animations[0].channels) {
      const { output } = json.animations[0].samplers[sampler];
      if (target.path !== 'rotation') files.numbersOf(file, output)[0] += 0.25;
    }
  },
  'the animation is removed': (json) => delete json.animations,
  'a Joint is turned for good': (json) => {
    const index = Math.max(indexOf(json, 'Joint0'), 0);
    const [clip] = json.animations;
    clip.channels = clip.channels.filter(({ target }) => target.node !== index);
    json.nodes[index].rotation = [0, 0.6, 0, 0.8];
  },
  'a leaf is taken out of the scene': (json) => {
    const index = json.nodes.findIndex((n, i) => n.mesh >= 0 && !n.children && !isBone(json, i));
    detach(json, index);
  },
};

for (const [name, change] of Object.entries(EDITS)) {
  test(`${name}: the NIFF moves as the edited glTF does`, async () => {
    for (const source of scenesWithoutBillboards) {
      const { file } = edit(source, change);
      const theirs = await files.threePoses(file, TIMES);
      files.kerfPoses(at('back.niff'), TIMES).forEach((ours, i) => {
        files.assertSameTriangles(ours, theirs[i], 2e-3, `${source} at ${TIMES[i]}`);
      });
      assert.equal(countOf(at('back.niff'), 'Env'), 1);
    }
  });
}

test('a moved and renamed Obj keeps its Coll, which moves with it', () => {
  edit(sphere(), (json) => Object.assign(json.nodes[0], { name: 'ball', translation: [5, 0, 0] }));
  const { hits } = kerfJson('scene', 'hit', at('back.niff'), '--ray', '5,0,9,0,0,-1');
  assert.deepEqual(
    hits.map(({ object, distance }) => [object, distance]),
    [['ball', 8]],
  );
});

test('a deleted node takes its Shape, Mat, Tex and Coll with it', () => {
  const { stderr } = edit(sphere(), (json) => {
    json.nodes.shift();
    json.scenes[0].nodes = [0];
  });
  assert.match(stderr, /no longer has are removed \('sphere'\)/);
  const kinds = kerfJson('scene', 'links', at('back.niff')).nodes.map(({ kind }) => kind);
  assert.deepEqual(
    kinds.filter((kind) => kind !== 'Name'),
    ['Scene', 'Light'],
  );
});

test("a material's colour, sides, blending and wrapping are taken", () => {
  const { back } = edit(sphere(), (json) => {
    Object.assign(json.materials[0], { doubleSided: true, alphaMode: 'BLEND', name: 'glass' });
    json.materials[0].pbrMetallicRoughness.baseColorFactor = [0.5, 0.25, 1, 0.75];
    json.samplers[0].wrapS = 33648;
  });
  const [material] = back.json.materials;
  material.pbrMetallicRoughness.baseColorFactor.forEach((value, i) =>
    assert.ok(Math.abs(value - [0.5, 0.25, 1, 0.75][i]) < 1e-5),
  );
  assert.deepEqual(
    [material.name, material.doubleSided, material.alphaMode],
    ['glass', true, 'BLEND'],
  );
  assert.ok(material.pbrMetallicRoughness.baseColorTexture && !material.extensions);
  assert.equal(back.json.samplers[0].wrapS, 33648);
  for (const kind of ['Mat', 'Tex', 'TexImg', 'Coll'])
    assert.equal(countOf(at('back.niff'), kind), 1);
});

test('a repainted image is taken, and a removed one goes', () => {
  kerf('scene', 'convert', scenes[0], '-o', at('other.glb'));
  const other = files.readGlb(at('other.glb'));
  const png = files.viewBytes(other, other.json.images[0].bufferView);
  const { back } = edit(sphere(), (json, file) => {
    json.images[0].bufferView = files.addView(file, png);
  });
  assert.ok(files.viewBytes(back, back.json.images[0].bufferView).equals(png));
  edit(sphere(), (json) => delete json.materials[0].pbrMetallicRoughness.baseColorTexture);
  assert.equal(countOf(at('back.niff'), 'Tex') + countOf(at('back.niff'), 'TexImg'), 0);
});

test("a light's colour and a camera's lens and place are taken", () => {
  const lit = edit(sphere(), (json) => {
    json.extensions.KHR_lights_punctual.lights[0].color = [1, 0, 0];
  });
  assert.deepEqual(lit.back.json.extensions.KHR_lights_punctual.lights[0].color, [1, 0, 0]);
  const { back } = edit(files.makeRandomScene(2, at('random.niff')), (json) => {
    const index = json.nodes.findIndex((node) => node.camera === 0);
    const [clip] = json.animations;
    clip.channels = clip.channels.filter(({ target }) => target.node !== index);
    json.nodes[index].translation = [10, 20, 30];
    json.cameras[0] = { type: 'perspective', perspective: { yfov: 0.5, znear: 2, zfar: 64 } };
  });
  assert.equal(back.json.cameras.length, 1);
  assert.deepEqual(back.json.nodes.find((node) => node.camera === 0).translation, [10, 20, 30]);
  const { yfov, znear, zfar } = back.json.cameras[0].perspective;
  assert.deepEqual([yfov.toFixed(5), znear, zfar], ['0.50000', 2, 64]);
});

test('nodes may be listed in another order, which changes nothing', () => {
  const source = files.makeRandomScene(5, at('random.niff'));
  edit(source, (json) => {
    const flip = (i) => json.nodes.length - 1 - i;
    for (const owner of [...json.nodes, ...json.scenes, ...(json.skins ?? [])])
      for (const key of ['children', 'nodes', 'joints']) owner[key] &&= owner[key].map(flip);
    for (const { extensions } of json.nodes)
      if (extensions?.MSFT_lod) extensions.MSFT_lod.ids = extensions.MSFT_lod.ids.map(flip);
    for (const { target } of json.animations[0].channels) target.node = flip(target.node);
    json.nodes.reverse();
  });
  assert.ok(readFileSync(at('back.niff')).equals(readFileSync(source)));
});

test('a node that lost its extras is known by its name', () => {
  edit(sphere(), (json) => delete json.nodes[0].extras);
  assert.ok(readFileSync(at('back.niff')).equals(readFileSync(at('sphere.niff'))));
});

test('a shifted billboard stays a billboard', () => {
  edit(scenes.find(hasBillboard), (json) => {
    for (const node of json.nodes) if (node.mesh >= 0) node.translation ??= [1, 2, 3];
  });
  assert.ok(hasBillboard(at('back.niff')));
});

test('damaged extras are reported and the plain glTF is used', () => {
  for (const damage of [(text) => text.slice(0, 200), () => 'not base64!']) {
    const { stderr } = edit(
      sphere(),
      ({ scenes: [{ extras }] }) => (extras.niff = damage(extras.niff)),
    );
    assert.match(stderr, /warning.*extras is ignored/);
    assert.equal(files.kerfPoses(at('back.niff'), [0])[0].length, 960 * 9);
  }
});
