// NIFF scenes of square cards that face +z, from -1 to 1, for tests of how surfaces look.
import { floats, NONE, repeat, writer } from '../niff/records.js';

const { extended, record, numbered, file } = writer(1);

export const VERTEX_COLOR = [0.2, 0.4, 0.6, 0.5];
export const FACE_COLOR = [0.8, 0.6, 0, 1];
/** From the bottom left: red and green, then blue and a clear white. */
const PIXELS = [0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffff00];

function square() {
  const values = (tag, count, numbers) => [record(tag, [count, ...floats(...numbers)], 20)];
  const tri = (...corners) =>
    record(0x00080101, extended([0, 0, ...corners.flatMap((i) => [i, i, 0, 0])]));
  const tris = numbered([tri(0, 1, 2), tri(2, 1, 3)]);
  return {
    Vtx: [record(0x00040100, [NONE, 4, ...floats(-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0)], 24)],
    Tri: [record(0x00080100, [NONE, 0, 0, 2, ...repeat(6, 0), ...tris], 32)],
    Color: [values(0x00050100, 1, FACE_COLOR), values(0x00050200, 1, VERTEX_COLOR)],
    Vector: [values(0x00060100, 1, [0, 0, 1]), values(0x00060200, 1, [0.8, 0, 0.6])],
    St: values(0x00070100, 4, [0, 0, 1, 0, 0, 1, 1, 1]),
  };
}

function mat({ type = 0, shade = 0x10, color = 4, alpha = 0, prim = [1, 1, 1, 1] }) {
  const combiner = [color, NONE, alpha, NONE, ...floats(...prim)];
  return record(0x000a0100, extended([NONE, type, shade, ...combiner, ...repeat(9, 0), 1], [0]));
}

/** Moves from `at` to `to` in a second. */
function anim({ at = [0, 0, 0], to = at, scale = [1, 1, 1] }) {
  const key = (frame, next, place) =>
    record(0x000c0104, [frame, next, 1, ...floats(...place, 0, 0, 0), 0, ...floats(...scale)]);
  const keys = numbered([key(0, 60, at), key(60, NONE, to)]);
  return record(0x000c0100, extended([NONE, 3, 1, 2, 0, 0x010203], keys), 48);
}

function obj(index, shape, { priority = 0xd00000, renderType = 0 } = {}) {
  const links = [NONE, shape, shape, index, NONE];
  const render = [0, priority, renderType, 0];
  return record(0x00020100, extended([NONE, 1, 1, 0, 0, ...render, 0, 0, 0, ...links]));
}

/** A Cam at z = 2 sees from -2 to 2 in the cards' plane. A lamp of 0.5 shines along -z. */
export function cardScene(cards, setting = {}) {
  const { fog = false, background = NONE, orthographic = false } = setting;
  const { dark = false, eyeAt = [0, 0, 2], lookat = NONE } = setting;
  const eye = cards.length;
  const lens = floats(1, 1e6, 1, -1, 1, -1, 90, 1, 1);
  const lamp = numbered([record(0x000f0101, floats(0.5, 0.5, 0.5, 0, 0, 3))]);
  const light = dark
    ? extended([NONE, 0, ...floats(0, 0, 0), 0])
    : extended([NONE, 0, ...floats(0.1, 0.1, 0.1), 1], lamp);
  const env = [NONE, Number(fog), 0xff0000ff, 0, 1000, 0x102030, NONE, background, NONE];
  const tex = [NONE, 0x405, 1, 0x100, 0, 28, 0];
  return file({
    ...square(),
    Scene: extended([0, NONE, eye + 1, 1, 1, 1], [...cards.keys(), eye, 0, 0, 0]),
    Env: [record(0x00100100, extended(env))],
    Cam: [record(0x000e0100, extended([NONE, Number(orthographic), ...lens, lookat, eye, NONE]))],
    Light: [record(0x000f0100, light, 48)],
    Obj: [...cards.map((card, i) => obj(i, i, card)), obj(eye, NONE)],
    Shape: cards.map(({ flags = 0x15 }) => record(0x00030100, extended([NONE, flags, 0, NONE, 0]))),
    Mat: cards.map(mat),
    Tex: [record(0x000b0100, extended(tex, [2, 2, 2, 2, 0, 0, 0]), 52)],
    TexImg: [record(0x00120100, extended([], PIXELS), 24)],
    Anim: [...cards, { at: eyeAt }].map(anim),
  }).bytes;
}
