// node delatin.js HEIGHTS SIDE ERROR: meshes a square of raw floats with Mapbox's Delatin, and
// prints the triangles and the seconds that the meshing alone took. It writes no mesh.
import { readFileSync } from 'node:fs';
// @ts-expect-error The package has no types.
import Delatin from 'delatin';

const [path, side, error] = process.argv.slice(2);
const heights = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
const start = process.hrtime.bigint();
const mesh = new Delatin(heights, Number(side));
mesh.run(Number(error));
console.log(mesh.triangles.length / 3, Number(process.hrtime.bigint() - start) / 1e9);
