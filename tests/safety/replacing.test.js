// Replacing a file changes its content and nothing else, by whatever name it is reached.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { readRecord, recordPath } from '../promises/record.js';
import { kerf, kerfFails, kerfPath, run, scratchFolder } from '../support/command.js';
import { sampleBuiltRoom, sampleRoom } from '../support/samples.js';
import { assertSameFiles, filesBelow, lineOf, oldContentOf, WRITERS } from './writers.js';

const isRoot = process.getuid() === 0;
const needsRoot = { skip: isRoot ? false : 'needs root, to make files of other users' };
const [STRANGER, TEAM, USER] = [1234, 2345, 3456];
const [unbuilt, built] = [sampleRoom(), sampleBuiltRoom()].map((path) => fs.readFileSync(path));

function newMap(name = 'map.wad') {
  const path = join(scratchFolder(), name);
  fs.writeFileSync(path, unbuilt);
  return path;
}

function accessOf(path) {
  const { mode, uid, gid } = fs.statSync(path);
  return { mode: mode & 0o7777, uid, gid };
}

test('writers.js has every command that takes an output', () => {
  const flags = [...readRecord(recordPath('flags')).keys()];
  const commands = flags.flatMap((flag) => /^([^-]*) --(?:output|shot)$/.exec(flag)?.[1] ?? []);
  assert.deepEqual(WRITERS.map(({ command }) => command).sort(), commands.sort());
});

for (const writer of WRITERS.filter(({ isFolder }) => !isFolder)) {
  test(`${writer.command} follows links, keeps owner and mode, and tells of hard links`, () => {
    const folder = scratchFolder();
    const [link, middle, real, twin] = [writer.output, 'a/middle', 'a/b/real', 'twin'].map((name) =>
      join(folder, name),
    );
    fs.mkdirSync(dirname(real), { recursive: true });
    fs.writeFileSync(real, oldContentOf(writer));
    if (isRoot) fs.chownSync(real, STRANGER, TEAM);
    fs.chmodSync(real, 0o2751);
    fs.symlinkSync('../a/b/real', middle);
    fs.symlinkSync(middle, link);
    fs.linkSync(real, twin);
    const before = accessOf(real);
    if (!isRoot) before.mode &= 0o777; // The kernel drops set-group-ID on a user's write.

    const { stderr } = kerf(...lineOf(writer, link));
    assert.deepEqual([fs.readlinkSync(link), fs.readlinkSync(middle)], [middle, '../a/b/real']);
    assert.notDeepEqual(fs.readFileSync(real), oldContentOf(writer));
    assert.deepEqual(accessOf(real), before);
    assert.deepEqual(fs.readdirSync(dirname(real)), ['real']);
    assert.deepEqual(fs.readFileSync(twin), oldContentOf(writer));
    assert.match(stderr, /notice: .*hard links will keep the old content/);
  });
}

test('tiles go into the folder that a link leads to', () => {
  const [real, link] = [scratchFolder(), join(scratchFolder(), 'link')];
  fs.symlinkSync(real, link);
  kerf(
    ...lineOf(
      WRITERS.find(({ isFolder }) => isFolder),
      link,
    ),
  );
  assert.ok('layer.json' in filesBelow(real));
});

test('a dangling link gets its file, and one that leads nowhere is an error', () => {
  const folder = scratchFolder();
  const links = { dangling: 'next', next: 'new.wad', loop: 'loop', lost: 'absent/new.wad' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(folder, name));
  const line = (name) => ['nodes', sampleRoom(), '-o', join(folder, name)];
  kerf(...line('dangling'));
  kerfFails(1, /loop: cannot write: Too many levels/, ...line('loop'));
  kerfFails(1, /lost: cannot write: No such file/, ...line('lost'));
  assert.deepEqual(fs.readFileSync(join(folder, 'new.wad')), built);
  for (const name in links) assert.equal(fs.readlinkSync(join(folder, name)), links[name]);
});

test('a name may be as long as the system allows', () => {
  const map = newMap(`${'é'.repeat(125)}x.wad`);
  kerf('nodes', map);
  assert.deepEqual(Object.values(filesBelow(dirname(map))), [built]);
});

/** Runs a line of bash, in which $0 is kerf. */
const shell = (script, ...words) => run('bash', ['-c', script, kerfPath, ...words]);

test("the umask sets a new file's mode, and not an old one's", () => {
  const map = newMap();
  fs.chmodSync(map, 0o666);
  assert.equal(shell('umask 027; "$0" nodes "$1" && "$0" nodes "$1" -o "$1.new"', map).status, 0);
  assert.deepEqual([accessOf(map).mode, accessOf(`${map}.new`).mode], [0o666, 0o640]);
});

test("an ACL and extended attributes are kept, and the folder's default ACL is not gained", (t) => {
  const [shared, plain] = [newMap(), newMap()];
  const mark = `setfacl -m u:${STRANGER}:rw "$1" && setfattr -n user.origin -v editor "$1" &&
    setfacl -d -m u:${USER}:rw "$(dirname "$2")"`;
  const { status, stderr } = shell(mark, shared, plain);
  if (/not supported/.test(stderr)) return t.skip('the file system has no ACLs or attributes');
  assert.equal(status, 0, stderr);
  const marks = () => run('getfattr', ['--dump', '--match=-', shared, plain]).stdout;
  const before = marks();
  assert.match(before, /posix_acl_access[^]*user.origin/);
  for (const map of [shared, plain]) kerf('nodes', map);
  assert.equal(marks(), before);
});

/** `kerf nodes` as USER, who is also in TEAM, unless this is an ordinary user already. */
function nodesAsUser(map) {
  if (!isRoot) return run(kerfPath, ['nodes', map]);
  const program = join(scratchFolder(), 'kerf'); // The build may lie in root's home.
  fs.copyFileSync(kerfPath, program);
  for (const folder of [dirname(program), dirname(dirname(program))]) fs.chmodSync(folder, 0o755);
  const user = [`--reuid=${USER}`, `--regid=${USER}`, `--groups=${TEAM}`];
  return run('setpriv', [...user, program, 'nodes', map]);
}

test('a file or a folder that the user may not write is left alone', () => {
  for (const [fileMode, folderMode, message] of [
    [0o444, 0o777, /map.wad: cannot write: Permission denied/],
    [0o666, 0o555, /map.wad: cannot make its replacement in its folder: Permission denied/],
  ]) {
    const map = newMap();
    fs.chmodSync(map, fileMode);
    fs.chmodSync(dirname(map), folderMode);
    const { status, stderr } = nodesAsUser(map);
    fs.chmodSync(dirname(map), 0o755);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assertSameFiles(filesBelow(dirname(map)), { 'map.wad': unbuilt });
  }
});

test(
  "another's file keeps a group that the user is in; a new group gains nothing",
  needsRoot,
  () => {
    for (const [uid, gid, expected] of [
      [STRANGER, TEAM, { mode: 0o664, uid: USER, gid: TEAM }],
      [USER, STRANGER, { mode: 0o644, uid: USER, gid: USER }],
    ]) {
      const map = newMap();
      fs.chownSync(map, uid, gid);
      fs.chmodSync(map, 0o664);
      fs.chmodSync(dirname(map), 0o777);
      assert.equal(nodesAsUser(map).status, 0);
      assert.deepEqual(accessOf(map), expected);
    }
  },
);

test('standard output gets the file alone, after what it holds', () => {
  const path = newMap();
  const { status, stderr } = shell('"$0" nodes "$1" -o /dev/stdout >> "$2"', sampleRoom(), path);
  assert.equal(status, 0);
  assert.match(stderr, /MAP01/);
  assert.deepEqual(fs.readFileSync(path), Buffer.concat([unbuilt, built]));
});

test('a named pipe is written to, not replaced', () => {
  const pipe = join(scratchFolder(), 'pipe');
  const script = 'mkfifo "$2"; timeout 60 cat "$2" > "$2.copy" & "$0" nodes "$1" -o "$2" && wait';
  assert.equal(shell(script, sampleRoom(), pipe).status, 0);
  assert.ok(fs.statSync(pipe).isFIFO());
  assert.deepEqual(fs.readFileSync(`${pipe}.copy`), built);
});

test('what cannot be replaced whole is not rebuilt in place', () => {
  for (const script of [
    '"$0" nodes /dev/fd/3 3<> "$1"',
    '"$0" nodes "$1" -o /dev/stdout 1<> "$1"',
    '"$0" -o /dev/stdout "$1" >> "$1"',
    'cat "$1" | "$0" nodes /dev/stdin',
    'mkfifo "$1.pipe"; timeout -s KILL 60 "$0" nodes "$1.pipe"',
  ]) {
    const map = newMap();
    const { status, stderr } = shell(script, map);
    assert.equal(status, 2, script);
    assert.match(stderr, /cannot be rewritten in place; name another output/);
    assert.deepEqual(fs.readFileSync(map), unbuilt);
  }
});

test('with the standard streams closed, no message lands in the file', () => {
  const [map, copy] = [newMap(), newMap()];
  fs.writeFileSync(`${map}.picks`, 'kerf-picks 1\nmap MAP01\nroot 7 240 288 240 96\n');
  assert.match(kerf('nodes', copy, '--picks', `${map}.picks`).stderr, /notice|warning/);
  assert.equal(shell('"$0" nodes "$1" --quiet --picks "$1.picks" 2>&-', map).status, 0);
  assert.deepEqual(fs.readFileSync(map), fs.readFileSync(copy));
});

test('a report that cannot be written is an error', () => {
  for (const words of ['check "$1" --json', '--help', 'nodes --version']) {
    const { status, stderr } = shell(`"$0" ${words} > /dev/full`, sampleBuiltRoom());
    assert.equal(status, 1);
    assert.match(stderr, /error: standard output: cannot write: No space left/);
  }
});
