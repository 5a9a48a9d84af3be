// The real grids, against the check values of their publishers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { kerf, kerfJson, shared, skipFileWithoutShared } from '../support/command.js';
import {
  assertNear,
  assertWatertight,
  folder,
  objTriangles,
  readObj,
  selectedMesh,
  stlTriangles,
  translate,
} from './files.js';

skipFileWithoutShared();
const data = (name) => join(shared, 'data/terrain', name);
const [store, output] = [join(folder, 'real.kerf'), join(folder, 'real.obj')];
const meshOf = (file, error, ...options) =>
  kerfJson('terrain', 'mesh', file, '--max-error', String(error), ...options);

/** The greatest error of a mesh made with --grid. It must cover every sample. */
function greatestError(mesh, heights, side) {
  const errors = new Float64Array(side * side).fill(NaN);
  const cross = (a, b, x, y) => (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
  for (const [a, b, c] of objTriangles(mesh))
    for (let y = Math.min(a[1], b[1], c[1]); y <= Math.max(a[1], b[1], c[1]); y++)
      for (let x = Math.min(a[0], b[0], c[0]); x <= Math.max(a[0], b[0], c[0]); x++) {
        const [u, v, w] = [cross(b, c, x, y), cross(c, a, x, y), cross(a, b, x, y)];
        if (u >= 0 && v >= 0 && w >= 0)
          errors[y * side + x] = Math.abs(
            (u * a[2] + v * b[2] + w * c[2]) / (u + v + w) - heights[y * side + x],
          );
      }
  return errors.reduce((most, error) => Math.max(most, error));
}

test("the White Mountains take fewer triangles than Delatin's 179,251 and 403,051", () => {
  const cut = ['-of', 'ENVI', '-srcwin', '176', '176', '1025', '1025'];
  const window = translate(data('white_mountains_srtm3.tif'), 'window.bin', ...cut);
  const heights = new Int16Array(new Uint8Array(readFileSync(window)).buffer);
  for (const [error, effort, most] of [
    [10, 'normal', 179251],
    [5, 'normal', 403051],
    [10, 'best', 0.85 * 179251],
  ]) {
    meshOf(window, error, '--grid', '--effort', effort, '-o', output);
    const mesh = readObj(output);
    assert.ok(mesh.faces.length <= most);
    assert.ok(greatestError(mesh, heights, 1025) <= error);
  }
});

test("Andorra's voids are filled, and make no pit", () => {
  const built = meshOf(data('N42E001.hgt.gz'), 20, '-o', output);
  assert.ok(built.filled_samples > 7500 && built.filled_samples <= 7652);
  const { min, max } = readObj(output);
  assertNear([min[2], max[2]], [349 + 10, 3100 - 10], 10);
});

test("Mount St. Helens's slanted edges are left out, and it prints as a solid", () => {
  meshOf(data('st_helens_utm10.tif'), 8, '-o', join(folder, 'helens.stl'));
  assertWatertight(stlTriangles(join(folder, 'helens.stl')));
  kerf('terrain', 'build', data('st_helens_utm10.tif'), '-o', store);
  const { min, max } = selectedMesh(store, '0,0,3000', '--no-cull', '--pixels', '0.01');
  assertNear([min[2], max[2]], [682, 2543], 1);
});

for (const [name, radius, latitude, longitude, height, tolerance] of [
  ['mars_mola_4ppd.tif', 3396000, 17.375, 226.875, 21134, 300],
  ['earth_etopo5.tif', 6378137, 11.3333, 142.3333, -10376, 400],
])
  test(`${name} is a watertight planet with its extreme in its place`, () => {
    assert.equal(kerfJson('terrain', 'build', data(name), '--sphere', '-o', store).radius, radius);
    const [north, east] = [latitude, longitude].map((degrees) => (degrees * Math.PI) / 180);
    const up = [
      Math.cos(north) * Math.cos(east),
      Math.cos(north) * Math.sin(east),
      Math.sin(north),
    ];
    const eye = up.map((k) => k * (radius + 30000));
    const mesh = selectedMesh(store, eye, '--no-cull', '--pixels', '16');
    assertWatertight(objTriangles(mesh));
    const near = mesh.vertices.filter(
      (v) => Math.hypot(...v.map((at, k) => at - up[k] * (radius + height))) < 20000,
    );
    const misses = near.map((vertex) => Math.abs(Math.hypot(...vertex) - radius - height));
    assert.ok(Math.min(...misses) < tolerance);
  });
