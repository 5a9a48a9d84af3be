// Files that hold every kind of record, and the oddities of real exporters.
// As a program, it writes them into a folder for the C tests.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { floats, marked, NONE, repeat, textWords, writer } from './records.js';

const [OBJ, JOINT] = [0x00020000, 0x00250000];
export const NAMES = ['world', 'root', 'arm<&>"\\', 'four'];

function stage({ extended, record, numbered }, major) {
  const obj = (
    index,
    { name = NONE, type = 0, lods = [], children = [], roots = [], ...links },
  ) => {
    const node = `Obj ${index}`;
    const render = [0, 0xd00000, NONE, 0];
    const singles = ['parent', 'shape', 'mat', 'anim', 'coll'].map((field) =>
      marked(node, `${field}_link`, links[field] ?? NONE),
    );
    const head = [marked(node, 'name_index', name), 1, type, 7, 8, ...render, 0];
    const arrays = [
      ...lods.map(([distance]) => distance),
      ...lods.map(([, link]) => marked(node, 'lod_link', link)),
      ...children.map((link) => marked(node, 'child_link', link)),
    ];
    const externals = index ? [0, 0] : [1, 1, ...roots, ...floats(9), 0, 1, 0, 1];
    const of20 = [...render, roots.length, ...externals];
    return record(
      0x00020100,
      extended([...head, lods.length, children.length, ...singles], arrays, of20),
    );
  };
  const lamp = (tag, ...rest) => numbered([record(tag, floats(1, 0.5, 0.25, 0, 2, 0, ...rest))]);
  const light = (type, lamps) =>
    record(0x000f0100, extended([NONE, type, ...floats(0.1, 0.2, 0.3), 1], lamps), 48);
  const camLinks = ['lookat', 'eye', 'up'].map((field, i) =>
    marked('Cam 0', `${field}_obj`, [0, 5, NONE][i]),
  );
  const sceneLinks = [0, 5].map((link) => marked('Scene 0', 'obj_link', link));
  sceneLinks.push(...['env', 'cam', 'light'].map((kind) => marked('Scene 0', `${kind}_link`, 0)));
  const lods = [
    [floats(50)[0], 3],
    [NONE, 4],
  ];
  const lens = floats(1, 500, -10000, 10000, 3, -3, 40, 1.25, 100);
  const background = marked('Env 0', 'bg_sprite_img', 0);
  return {
    Scene: extended([0x18, 0, 2, 1, 1, 1], sceneLinks, [0, 1, 0, 0, 1, 0, 1, 0, 1]),
    Env: [
      record(
        0x00100100,
        extended([NONE, 1, 0x102030ff, 900, 990, 0x405060, NONE, background, NONE]),
      ),
    ],
    Cam: [record(0x000e0100, extended([NONE, 0, ...lens, ...camLinks], [], repeat(6, NONE)))],
    Light: [light(0, lamp(0x000f0101)), light(1, lamp(0x000f0102, 0.5, 0.125))],
    Obj: [
      obj(0, {
        name: 1,
        mat: 0,
        anim: 0,
        coll: 0,
        children: [1, 2],
        lods,
        roots: major === 2 ? [0] : [],
      }),
      obj(1, { name: 2, type: 1, shape: 0, anim: 1 }),
      obj(2, { name: 3, type: 1, shape: major === 2 ? 1 : 0x80000000, anim: 2 }),
      obj(3, { type: 1, shape: major === 2 ? 2 : 0, parent: 0 }),
      obj(4, { type: 2, shape: 0x80000000, anim: 3 }),
      obj(5, { anim: 4 }),
    ],
    Switch: [
      record(
        0x00130100,
        extended([0x00030000, marked('Switch 0', 'default_link_index', 0), 2, 77], [5, 6, 0, NONE]),
      ),
    ],
    Name: NAMES.map((name, i) => record(0x00110100, textWords(name, i % 2 ? i >> 1 : 0), 16)),
    ExternalName: ['other.niff', 'thing'].map((name) => record(0x00270100, textWords(name), 16)),
  };
}

function geometry({ extended, record, numbered }, major) {
  const values = (tag, width, numbers) =>
    record(tag, [numbers.length / width, ...floats(...numbers)], 20);
  const points = (y) =>
    record(0x00040100, [NONE, 4, ...floats(0, y, 0, 0, y, 4, 4, y, 0, 4, y, 4)], 24);
  const index = (field, value) => marked('Tri 0', field, value);
  const corner = (i) => [
    index('vtx_index', i),
    index('st_index', i ? 0 : NONE),
    index('vtx_nv_index', 0),
    index('vtx_color_index', 1),
  ];
  const tri = (...corners) =>
    record(
      0x00080101,
      extended([index('tri_nv_index', 0), index('tri_color_index', 0), ...corners.flatMap(corner)]),
    );
  const groups = [
    2,
    0,
    2,
    index('vtx_group', 0),
    1,
    0,
    0,
    0,
    index('vtx_color_group', 0),
    0,
    0,
    index('st_group', 0),
  ];
  const shape = (i, kind, parts) =>
    record(
      0x00030100,
      extended([NONE, 0x17, marked(`Shape ${i}`, 'tri_link', 0), NONE, parts.length], parts, [
        kind,
        NONE,
        NONE,
      ]),
    );
  const part = (i, mat) =>
    record(0x00090100, extended([NONE, mat, 0, 1], [marked(`Part ${i}`, 'tri_index', i)]));
  const skins = major === 2 ? [shape(1, 0x00220100, []), shape(2, 0x00280100, [])] : [];
  return {
    Shape: [shape(0, 0x00080100, [marked('Shape 0', 'part_link', 0), 1]), ...skins],
    Vtx: [points(0), points(2)],
    Tri: [
      record(
        0x00080100,
        [NONE, 0x000102, 2, 2, ...groups, ...numbered([tri(0, 1, 2), tri(2, 1, 3)])],
        32,
      ),
    ],
    Color: [
      [0, 1, 2, 3].map((i) => values(0x00050100, 4, [i / 4, 0, 0, 1])),
      [0, 1, 2].map((i) => values(0x00050200, 4, [0, 0, i / 4, 1, 1, 1, 1, 0.5])),
    ],
    Vector: [
      [0, 1].map(() => values(0x00060100, 3, [0, 1, 0])),
      [values(0x00060200, 3, [0, 1.2, 0])],
    ],
    St: [values(0x00070100, 2, [-8.5, 9.5]), values(0x00070100, 2, [])],
    Part: [part(0, marked('Part 0', 'mat_index', 1)), part(1, 0x80000000)],
  };
}

function surfaces({ extended, record }, major) {
  const mat = (i, type, shade, color, light, keys) => {
    const combiner = [color, NONE, 0x80000, NONE, ...floats(1, 0.5, 0.25, 1)];
    const lighting = floats(...repeat(4, 1), ...repeat(4, 0.125), ...repeat(4, 0.75));
    const of20 = [
      ...lighting,
      ...repeat(9, 0xdeadbeef),
      NONE,
      NONE,
      1,
      keys.length / 6,
      0,
      0,
      1,
      ...keys,
    ];
    const fixed = [NONE, type, shade, ...combiner, ...repeat(8, 0), light, 1];
    return record(0x000a0100, extended(fixed, [marked(`Mat ${i}`, 'tex_index', i)], of20));
  };
  const tex = (format, wrapT, anim, data, palettes = []) => {
    const of20 = [1, 1, 0, palettes.length ? 1 : 0, 0, ...palettes];
    return record(
      0x000b0100,
      extended([NONE, format, 2, wrapT, anim, 4 * data.length, 0], data, of20),
      52,
    );
  };
  const still = [2, 2, 2, 2, 0, 0, marked('Tex 0', 'img_index', 0)];
  const flipbook = [
    2,
    2,
    1,
    2,
    2,
    0,
    2,
    2,
    0,
    4,
    0,
    2,
    0,
    0,
    0,
    1,
    0,
    marked('Tex 1', 'img_index', 1),
  ];
  const indexed = [2, 2, 2, 2, 0, 0, 0];
  const image = (pixels, mipmaps) => record(0x00120100, extended([], pixels, mipmaps), 24);
  const pixels = [0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffff80];
  const keys = [2, 0, ...floats(0, 0, 0, 1), 2, 60, ...floats(1, 1, 1, 1)];
  return {
    Mat: [
      mat(0, 0, 0x12, 8, 12345, []),
      mat(1, 0x01010101, 1, 0x010f040f, marked('Mat 1', 'local_light_index', 1), keys),
    ],
    Tex: [
      tex(0x205, 0x100, 0, still),
      tex(0x405, 1, 0x21, flipbook),
      ...(major === 2
        ? [tex(0x002, 0, 0, indexed, [marked('Tex 2', 'color_palette_index', 0), 0])]
        : []),
    ],
    TexImg: [image(pixels, [0]), image([...pixels, 0x808080ff], [1, 16])],
    CiImg: [record(0x00200100, extended([NONE, 2, 2, 4, ...repeat(12, 0)], [0x01230000]))],
    ColorPalette: [
      record(
        0x00210100,
        extended([NONE, 16, 0, ...repeat(13, 0)], [0xf80107c1, 0x003ffffe, ...repeat(6, 0)]),
      ),
    ],
  };
}

function motion({ extended, record, numbered }) {
  const moved = (x) => [...floats(x, 0, 0, 0, 0, 0), 0, ...floats(1, 1, 1)];
  const unused = [...repeat(9, 0), ...repeat(28, NONE)];
  const anim = (type, rate, records, of20 = unused, headerSize = 48) =>
    record(
      0x000c0100,
      extended([NONE, type, rate, records.length, 0, 0x010203], numbered(records), of20),
      headerSize,
    );
  const channels = [
    ...[
      0x2ff,
      ...repeat(8, 1),
      NONE,
      NONE,
      OBJ,
      marked('Anim 4', 'constraint_node', 0),
      ...repeat(24, NONE),
    ],
    ...[4, 1, 1, 1, 6, 3, 3, 3].flatMap((width, c) => [
      0,
      1,
      ...floats(...repeat(width, c + 1), ...repeat(width, 0)),
    ]),
  ];
  const volumes = [
    [0x10, 1, [4, 4, marked('Coll 0', 'shape_index', 0)]],
    [0x20, 2, floats(10, 0, 0)],
    [0x21, 3, floats(20, 0, 0, 0, 1, 0, 2)],
    [0x22, 4, floats(30, 0, 0, 3)],
    [0x23, 5, floats(40, 0, 0, 2, 4)],
    [0x24, 6, floats(50, 0, 0, 2, 10, 4)],
  ].map(([type, tag, words]) =>
    record(0x000d0100, [NONE, type, ...numbered([record(0x000d0100 + tag, words)])], 24),
  );
  volumes.push(record(0x000d0100, [NONE, 0], 24));
  const sizes = volumes.map((words) => 4 * words.length);
  return {
    Anim: [
      anim(0, 30, [record(0x000c0101, moved(0))], unused, 196),
      anim(
        2,
        2,
        [0, 3, 0].map((x) => record(0x000c0103, moved(x))),
      ),
      anim(3, 1, [
        record(0x000c0104, [0, 60, 1, ...moved(0)]),
        record(0x000c0104, [60, NONE, 1, ...moved(6)]),
      ]),
      anim(4, 0, [record(0x000c0105, [marked('Anim 3', 'lookat_obj_index', 5), NONE])]),
      anim(0, 1, [], channels),
      anim(1, 1, [record(0x000c0102, [1, 2, 3])]),
    ],
    Coll: [record(0x000d1000, extended([NONE, 7], [...sizes, ...numbered(volumes)]), 60)],
  };
}

/** Each attribute gets a group of another number, so that a wrong order shows. */
function skins({ extended, record, numbered }) {
  const groups = (node, count) => [
    marked(node, 'vtx_group', 1),
    ...repeat(count - 1, 1),
    ...[0, 1, 2, 3].flatMap((i) => repeat(count, i)),
  ];
  const rigid = (node) => [
    NONE,
    OBJ,
    marked(node, 'node_index', 1),
    NONE,
    NONE,
    ...groups(node, 1),
    0,
  ];
  const envelope = (field, value) => marked('Envelope 0', field, value);
  const weighted = extended(
    [NONE, 2, 0, 1],
    [
      JOINT,
      JOINT,
      0,
      envelope('node_index', 1),
      0,
      1,
      envelope('weight_group', 0),
      1,
      1,
      ...groups('Envelope 0', 3),
    ],
  );
  const morph = extended(
    [NONE, JOINT, 0, NONE, NONE, JOINT, 1, NONE, NONE, 0, 9],
    groups('Envelope 0', 9),
  );
  const parts = [
    [0x110, extended(rigid('Envelope 0'))],
    [0x120, weighted],
    [0x130, morph],
  ].map(([tag, words]) => record(0x00220000 + tag, words));
  const empty = record(0x00220120, extended([NONE, 0, 1, 0]));
  const corners = [0x110, 0x120, 0x130].flatMap((tag, i) => [
    0x00220000 + tag,
    envelope('part_index', 0),
    envelope('vtx_index', i),
    0,
    0,
    0,
    i === 1 ? envelope('weight_index', 1) : NONE,
  ]);
  const envelopeTri = record(0x00220180, [0x00220120, 0, 0, 0, NONE, ...corners]);
  const clusterCorners = [0, 1, 2].flatMap((i) => [
    0x00280110,
    0,
    marked('Cluster 0', 'vtx_index', i),
    NONE,
    0,
    0,
  ]);
  const clusterTri = record(0x00280180, [0x00280110, 0, 0, 0, ...clusterCorners]);
  const envelopeBody = [[parts[0]], [parts[1], empty], [parts[2]], [envelopeTri]].flatMap(numbered);
  const clusterBody = [[record(0x00280110, rigid('Cluster 0'))], [clusterTri]].flatMap(numbered);
  const joint = (i, type, next, effector) =>
    record(
      0x00250100,
      extended([
        NONE,
        type,
        ...floats(3 + i, 0, 0, 1),
        0,
        0,
        marked(`Joint ${i}`, 'joint_index', next),
        effector,
        NONE,
      ]),
    );
  return {
    Envelope: [record(0x00220100, extended([NONE, 0, 1, 2, 1, 1], envelopeBody))],
    Cluster: [record(0x00280100, extended([NONE, 0, 1, 1], clusterBody))],
    Weight: [60, 20].map((weight) =>
      record(0x00230100, extended([NONE, 4], floats(...repeat(4, weight)))),
    ),
    ChainRoot: [
      record(
        0x00240100,
        extended([NONE, 0, 0, 1, marked('ChainRoot 0', 'anim_index', NONE), 0], [0, 1]),
      ),
    ],
    Joint: [joint(0, 0, 1, NONE), joint(1, 0x10001, NONE, 0)],
    Effector: [record(0x00260100, extended([NONE, 1, 0, 0, 2]))],
  };
}

/** With a seed other than 0, extension blocks of random lengths and contents abound. */
export function everything(major, seed = 0) {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
  const w = writer(major, () => (seed ? Array.from({ length: random() >>> 30 }, random) : []));
  const parts = [stage, geometry, surfaces, motion, skins].map((part) => part(w, major));
  return w.file(Object.assign({}, ...parts));
}

export function empty(major, absent = []) {
  const w = writer(major);
  const lists = Object.fromEntries(absent.map((name) => [name, null]));
  return w.file({ Scene: w.extended([0x18, NONE, 0, 0, 0, 0], [], repeat(5, 0)), ...lists });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const save = (name, { bytes }) => writeFileSync(join(process.argv[2], `${name}.niff`), bytes);
  save('sparse', empty(2, ['Cluster', 'ExternalName']));
  for (const major of [1, 2]) {
    save(`empty-${major}`, empty(major));
    for (let seed = 0; seed < 20; seed++)
      save(`everything-${major}-${seed}`, everything(major, seed));
  }
}
