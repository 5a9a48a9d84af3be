// Facts of the shared libraries: which of them exports each name.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build, run } from '../support/command.js';

export function libraryFacts() {
  const folder = join(build, 'lib');
  const libraries = readdirSync(folder).filter((name) => /\.so\.\d+$/.test(name));
  const facts = libraries.sort().flatMap((library) => {
    const listed = run('nm', ['-D', '--defined-only', '--no-sort', join(folder, library)]);
    assert.equal(listed.status, 0, listed.stderr);
    // Type A is the name of a symbol version, which each of its symbols also has after an "@".
    return [...listed.stdout.matchAll(/^\w+ [^A] (\w+)@*(.*)$/gm)]
      .map(([, name, version]) => [`${library} ${name}`, `exported ${version}`.trim()])
      .sort();
  });
  return new Map(facts);
}
