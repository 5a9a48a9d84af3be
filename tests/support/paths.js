// Where the tests and the benchmarks find the sources, the build and the real data.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const build = process.env.KERF_BUILD ?? join(root, 'build');
export const kerfPath = join(build, 'kerf');
export const shared = process.env.KERF_SHARED ?? join(root, '..', 'shared');
