// What each file of record/ is about, and how its facts are taken from the product.
import { join } from 'node:path';
import { root } from '../support/command.js';
import { flagFacts } from './flags.js';
import { headerFacts } from './headers.js';
import { libraryFacts } from './libraries.js';
import { resultFacts } from './results.js';
import { serverFacts } from './server.js';

export const SUBJECTS = {
  headers: () => headerFacts(join(root, 'include')),
  libraries: libraryFacts,
  flags: flagFacts,
  results: resultFacts,
  server: serverFacts,
};
