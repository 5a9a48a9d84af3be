// The node builder's commands, on jobs that are large enough to be shared among threads. Under
// ThreadSanitizer, a report of a race fails them. tests/tiles/threads.c tries terrain and tiles.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { kerf, scratchFolder } from '../support/command.js';
import { built, makeMap } from '../support/maps.js';
import { assertSameFiles, filesBelow } from './writers.js';

/** With an `output`, compares the files; without, what is printed. */
function assertSameOnThreads(words, output) {
  const [alone, shared] = ['-j1', '-j4'].map((threads) => {
    const folder = scratchFolder();
    const { stdout } = kerf(...words, threads, ...(output ? ['-o', join(folder, output)] : []));
    return output ? filesBelow(folder) : { stdout: Buffer.from(stdout) };
  });
  assert.notDeepEqual(alone, {});
  assertSameFiles(shared, alone);
}

const small = makeMap('doom', { lines: 120 });

test('kerf nodes', () => {
  const large = makeMap('udmf', { lines: 3000, degrees: 13 });
  assertSameOnThreads(['nodes', large, '--format', 'zgl'], 'out.wad');
  for (const favour of ['segs', 'visplanes'])
    assertSameOnThreads(
      ['nodes', small, '--effort=best', '--budget=10', '--favour', favour],
      'out.wad',
    );
});

test('kerf check and kerf explain', () => {
  const map = built(small, '--reject', 'real');
  assertSameOnThreads(['check', map, '--spacing', '128', '--json']);
  assertSameOnThreads(['explain', map, '--spacing', '128'], 'page.html');
});
