// Rewrites the man pages, the completion and the reference. `make manual` runs it.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCommands } from './commands.js';
import { DERIVED_FOLDERS, derivedFiles } from './derived.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const kerf = join(process.env.KERF_BUILD ?? join(root, 'build'), 'kerf');
const files = await derivedFiles(root, readCommands(kerf));

for (const folder of DERIVED_FOLDERS) {
  rmSync(join(root, folder), { recursive: true, force: true });
  mkdirSync(join(root, folder));
}
for (const [path, text] of files) writeFileSync(join(root, path), text);
