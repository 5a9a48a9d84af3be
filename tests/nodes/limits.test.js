// Each stated limit of the builder and of what it writes: at it, and one past it. Those that
// need much memory are in large_limits.test.js.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, statSync, truncateSync } from 'node:fs';
import test from 'node:test';
import { repeated, room, saved, withText, zipped } from '../doom/inputs.js';
import { capped, newPath } from '../support/command.js';
import { built, lumpsByName, saveLumps } from '../support/maps.js';
import { Drawn, tried } from './drawn.js';
import { layoutOf } from './layout.js';

const small = capped({ megabytes: 96, seconds: 3 });
const oneCell = (options) => new Drawn(options).cells(1, 1);

function build(path, ...options) {
  const output = newPath('wad');
  const { stdout, stderr } = small.kerf('nodes', path, '-o', output, '-j1', '--json', ...options);
  return { ...JSON.parse(stdout).maps[0], stderr, output };
}

const nodesOf = (path, format) =>
  build(path, '--only', 'nodes', '--effort', 'fast', '--format', format);

function withSegs(count) {
  const rows = Math.floor(count / 512) - 1;
  return new Drawn().cells(128, rows, { extraSegs: count - 512 * rows }).save();
}

const withVertices = (count) => oneCell({ unusedVertices: count - 4 }).save();
const withLines = (count) => oneCell({ sidelessLines: count - 4 }).save();

/** Only an open map has so many with so few segs. */
function withSubsectors(count) {
  const map = new Drawn();
  for (let x = 1; x < count; x++) map.line([x - 16384, 0], [x - 16384, 64], x % 2, 1 - (x % 2));
  return map.save();
}

for (const [what, most, make, format, next, advice] of [
  ['segs', 65535, withSegs, 'vanilla', 'xnod', 'xnod'],
  ['vertices', 65535, withVertices, 'vanilla', 'xnod', 'xnod'],
  ['subsectors', 32767, withSubsectors, 'vanilla', 'xnod', 'xnod'],
  ['linedefs', 65535, withLines, 'vanilla', 'xgl', 'xgl'],
  ['linedefs', 65535, withLines, 'deep', null, 'xgl'],
  ['linedefs', 65535, withLines, 'znod', null, 'xgl'],
  ['linedefs', 65535, withLines, 'gl5', null, 'xgl'],
  ['GL segs', 65534, withSegs, 'gl2', null, 'gl5'],
  ['vertices', 32767, withVertices, 'gl2', null, 'gl5'],
]) {
  test(`${format} nodes hold ${most} ${what}`, () => {
    const [full, over] = [make(most), make(most + 1)];
    const atLimit = nodesOf(full, next ? 'auto' : format);
    assert.deepEqual([atLimit.format, atLimit.stepped_up], [format, false]);
    const [checked] = JSON.parse(small.kerf('check', atLimit.output, '-j1', '--json').stdout).maps;
    assert.deepEqual([checked.segs, checked.subsectors], [atLimit.segs, atLimit.subsectors]);
    const cause = `\\.wad: MAP01: it has ${most + 1} ${what}, past the ${most} that ${format} nodes hold`;
    const refusal = RegExp(`${cause}; use ${advice}`);
    small.kerfFails(1, refusal, ...tried(over, '--effort', 'fast', '--format', format));
    if (!next) return;
    const stepped = nodesOf(over, 'auto');
    assert.deepEqual([stepped.format, stepped.stepped_up], [next, true]);
    assert.match(stepped.stderr, RegExp(`notice: .*${cause}, so it gets ${next}`));
  });
}

test('GL nodes take wider numbers only when they must, and --strict forbids a step up', () => {
  assert.match(layoutOf(nodesOf(withLines(65535), 'xgl').output), /SSECTORS=XGLN/);
  assert.match(layoutOf(nodesOf(withLines(65536), 'xgl').output), /SSECTORS=XGL2/);
  const [output, over] = [newPath('wad'), withVertices(32768)];
  small.kerf('--gl', '-o', output, over);
  assert.match(layoutOf(output), /GL_VERT=gNd5/);
  small.kerfFails(1, /MAP01: --strict forbids the step up/, '--gl', '--strict', '-o', output, over);
});

test('the original engine reads 32,767 of anything', () => {
  for (const [what, make] of Object.entries({ segs: withSegs, vertices: withVertices })) {
    assert.equal(nodesOf(make(32767), 'vanilla').stderr, '');
    assert.match(
      nodesOf(make(32768), 'vanilla').stderr,
      RegExp(`warning: .*32768 ${what}, .*port`),
    );
  }
});

test("BLOCKMAP's offsets reach 32,767 in silence and 65,534 with a warning, and never wrap", () => {
  const reaching = (blocks, offset) => {
    const withLinesInFirstBlock = (count) => {
      const map = new Drawn().cells(1, 1, { size: 128 * blocks - 1 });
      for (let i = 0; i < count; i++) map.line([1, 1], [2, 2], 0, 0);
      const { output, stderr } = build(map.save(), '--only', 'blockmap');
      const lump = lumpsByName(output).BLOCKMAP;
      let last = 0;
      for (let i = 0; lump.length && i < blocks ** 2; i++)
        last = Math.max(last, lump.readUInt16LE(8 + 2 * i));
      return { last, said: stderr.replace(/.*no nodes.*\n/, '') };
    };
    return withLinesInFirstBlock(offset - withLinesInFirstBlock(0).last);
  };
  assert.deepEqual(reaching(180, 32767), { last: 32767, said: '' });
  assert.match(reaching(180, 32768).said, /warning: .*MAP01: .*reach 32768/);
  assert.equal(reaching(255, 65534).last, 65534);
  const over = reaching(255, 65535);
  assert.match(over.said, /notice: .*MAP01: .*merged lists/);
  assert.ok(over.last > 255 ** 2 && over.last <= 65534);
});

test('a BLOCKMAP that nothing could fit is left empty', () => {
  const crossed = new Drawn();
  for (let i = 0; i < 12000; i++) crossed.line([0, 0], [20000, 20000], 0, 0);
  for (const [path, cause] of [
    [withLines(65536), /too many lines/],
    [oneCell().line([-32768, -32768], [32767, 32767], 0, 0).save(), /covers too many blocks/],
    [crossed.save(), /cross too many blocks/],
  ]) {
    const { output, stderr } = build(path, '--only', 'blockmap');
    assert.match(stderr, cause);
    assert.equal(lumpsByName(output).BLOCKMAP.length, 0);
  }
  assert.ok(lumpsByName(build(withLines(65535), '--only', 'blockmap').output).BLOCKMAP.length > 0);
});

const mostSectors = oneCell({ sectors: 65536 }).save();

test('a map of over 65,536 sectors gets no REJECT, and all else', () => {
  const refusal = /\.wad: MAP01: it has 65537 sectors, .*limit of 65536/;
  const over = oneCell({ sectors: 65537 }).save();
  small.kerfFails(1, refusal, ...tried(over));
  small.kerf(...tried(over, '--reject', 'empty'));
  small.kerf('explain', over, '-j1');
  const overInText = withText('sector{}'.repeat(65536));
  small.kerfFails(1, refusal, ...tried(overInText, '--reject', 'real'));
  small.kerf(...tried(overInText));
});

test('REJECT tables that no file could hold are refused before any is built', () => {
  const refusal = /\.(wad|pk3): .*REJECT tables would take the new file past the limit/;
  small.kerfFails(1, refusal, ...tried(repeated(mostSectors, 4)));
  small.kerfFails(1, refusal, ...tried(zipped(repeated(mostSectors, 3))));
  const lastStraw = zipped(withText(''), repeated(mostSectors, 2));
  small.kerfFails(1, refusal, ...tried(lastStraw, '--reject', 'zero'));
});

const ballasted = zipped(room, saved('bin', ''));

// In both, the last lump or member is a hole in the file, which takes no room and is never read.
for (const [kind, withBallast] of Object.entries({
  WAD(size) {
    const file = readFileSync(saveLumps({ ...lumpsByName(room), BALLAST: Buffer.alloc(0) }));
    file.writeUInt32LE(file.length, file.length - 16);
    file.writeUInt32LE(size, file.length - 12);
    const path = saved('wad', file);
    truncateSync(path, file.length + size);
    return path;
  },
  archive(size) {
    const file = readFileSync(ballasted);
    const start = file.readUInt32LE(file.length - 6);
    const entry = file.lastIndexOf('PK\x01\x02');
    file.writeUInt32LE(size, entry + 20);
    file.writeUInt32LE(size, entry + 24);
    file.writeUInt16LE(99, entry + 10); // A method that kerf cannot unpack.
    file.writeUInt32LE(start + size, file.length - 6);
    const path = saved('pk3', file.subarray(0, start));
    truncateSync(path, start + size);
    appendFileSync(path, file.subarray(start));
    return path;
  },
})) {
  test(`a new ${kind} may have 2 GB`, () => {
    const spare = 2 ** 31 - 1 - statSync(built(withBallast(0))).size;
    small.kerf(...tried(withBallast(spare)));
    const refusal = RegExp(`\\.(wad|pk3): the new ${kind} would have ${2 ** 31} bytes`);
    small.kerfFails(1, refusal, ...tried(withBallast(spare + 1)));
  });
}

test('100 warnings of a kind are told, and the rest counted', () => {
  const told = (count) =>
    build(withLines(count + 4))
      .stderr.trim()
      .split('\n');
  assert.equal(told(100).length, 100);
  assert.match(told(101).slice(100).join('\n'), /^kerf: warning: .*MAP01: and 1 more [^\n]*$/);
});

test('--budget takes 1 to a million', () => {
  for (const budget of ['1', '1000000']) small.kerf(...tried(room, '--budget', budget));
  for (const budget of ['0', '1000001'])
    small.kerfFails(2, /--budget .*1 to 1000000/, ...tried(room, '--budget', budget));
});
