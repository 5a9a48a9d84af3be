// What must hold for any folder of quantized-mesh.
import assert from 'node:assert/strict';
import { levelError, RADII, readLayer, SPAN, toCartesian } from './reader.js';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a, b) => a.map((part, i) => part - b[i]);

function checkTriangles({ name, u, v, indices, sides }) {
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = indices.slice(i, i + 3);
    const twice = (u[b] - u[a]) * (v[c] - v[a]) - (v[b] - v[a]) * (u[c] - u[a]);
    assert.ok(twice > 0, `${name}: a triangle is not counter-clockwise`);
    area += twice / 2;
  }
  assert.equal(area, SPAN * SPAN, `${name}: its triangles do not cover it once`);
  const where = (steps, value) => [...steps.keys()].filter((i) => steps[i] === value);
  const [west, south, east, north] = [where(u, 0), where(v, 0), where(u, SPAN), where(v, SPAN)];
  assert.deepEqual(sides, { west, south, east, north }, name);
}

/** Cesium's test, in the space where the ellipsoid is a unit sphere. */
function isHidden(point, camera) {
  const limb = dot(camera, camera) - 1;
  const toPoint = minus(point, camera);
  const along = -dot(toPoint, camera);
  return along > limb && along ** 2 / dot(toPoint, toPoint) > limb;
}

function checkBounds(tile) {
  const { name, sphere, horizon } = tile;
  const points = tile.u.map((_, i) => toCartesian(...tile.place(i)));
  const farthest = points.reduce((most, p) => Math.max(most, Math.hypot(...minus(p, sphere))), 0);
  assert.ok(farthest <= sphere[3] && farthest > sphere[3] - 0.1, `${name}: bounding sphere`);
  assert.ok(Math.hypot(...minus(tile.center, sphere)) < sphere[3], `${name}: centre`);
  if (tile.level === 0) return assert.ok(horizon.every(Number.isFinite));

  // Cameras for which the horizon point has just set, on four sides, must see no vertex.
  const length = Math.hypot(...horizon);
  const axis = horizon.map((part) => part / length);
  const east = [-axis[1], axis[0], 0].map((part) => part / Math.hypot(axis[0], axis[1]));
  const north = [-axis[2] * east[1], axis[2] * east[0], axis[0] * east[1] - axis[1] * east[0]];
  const scaled = points.map((point) => point.map((part, i) => part / RADII[i]));
  const angle = Math.acos(Math.min(1 / length, 1)) + Math.acos(1 / 1.01) + 1e-6;
  for (const aside of [east, north])
    for (const sine of [Math.sin(angle), -Math.sin(angle)]) {
      const camera = axis.map((part, i) => 1.01 * (part * Math.cos(angle) + aside[i] * sine));
      assert.ok(isHidden(horizon, camera));
      assert.ok(
        scaled.every((point) => isHidden(point, camera)),
        `${name}: it would be culled while in sight`,
      );
    }
  const lift = Math.acos(1 / (1 + (Math.max(tile.most, 0) + 1) / RADII[2]));
  const reach = (0.75 * Math.PI) / 2 ** tile.level + lift;
  assert.ok(reach > 1.5 || length <= 1 / Math.cos(reach), `${name}: needlessly high horizon point`);
}

function checkSharedSide(tile, side, other, otherSide, along) {
  const listed = (one, name) =>
    one.sides[name].slice().sort((a, b) => one[along][a] - one[along][b]);
  const [own, theirs] = [listed(tile, side), listed(other, otherSide)];
  const message = `${tile.name} and ${other.name}`;
  assert.deepEqual(
    own.map((i) => tile[along][i]),
    theirs.map((i) => other[along][i]),
    message,
  );
  // Heights are exact, but for a tile that is too tall for 15 bits to count its height steps.
  const step = Math.min(1, 2 ** (12 - tile.level));
  const [a, b] = [tile, other].map(({ least, most }) => (most - least) / SPAN);
  const allowed = 0.002 + (Math.max(a, b) > 1.001 * step ? (a + b) / 2 : 0);
  own.forEach((vertex, i) => {
    assert.ok(Math.abs(tile.heights[vertex] - other.heights[theirs[i]]) < allowed, message);
    assert.ok(dot(tile.normals[vertex], other.normals[theirs[i]]) > 0.999, message);
  });
}

/** Checks the format, the seams, and `samples` at every level. Returns what readLayer() does. */
export function checkLayer(folder, samples = []) {
  const layer = readLayer(folder);
  const { about, tiles, heightAt } = layer;
  assert.ok(tiles.has('0/0/0') && tiles.has('0/1/0'), 'both roots');
  assert.equal(about.maxzoom, about.available.length - 1);
  for (const tile of tiles.values()) {
    const { level, x, y } = tile;
    assert.ok(level === 0 || tiles.has(`${level - 1}/${x >> 1}/${y >> 1}`), 'its parent');
    checkTriangles(tile);
    checkBounds(tile);
    const east = tiles.get(`${level}/${(x + 1) % 2 ** (level + 1)}/${y}`);
    const north = tiles.get(`${level}/${x}/${y + 1}`);
    if (east) checkSharedSide(tile, 'east', east, 'west', 'v');
    if (north) checkSharedSide(tile, 'north', north, 'south', 'u');
  }
  for (let level = 0; level <= about.maxzoom; level++)
    for (const [longitude, latitude, height] of samples) {
      const found = heightAt(level, longitude, latitude);
      if (!(Math.abs(found - height) <= levelError(level)))
        assert.fail(`level ${level} has ${found}, not ${height}, at ${longitude}, ${latitude}`);
    }
  return layer;
}
