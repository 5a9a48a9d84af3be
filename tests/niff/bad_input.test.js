import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { kerfFails, scratchFolder } from '../support/command.js';
import { everything } from './samples.js';

const path = join(scratchFolder(), 'damaged.niff');
const { bytes, marks } = everything(2, 7);

function refuses(content, pattern) {
  writeFileSync(path, content);
  const { stderr, stdout } = kerfFails(1, pattern, 'scene', 'links', path, '--json');
  assert.match(stderr, /damaged\.niff/);
  assert.equal(stdout, '');
}

function changed(offset, value) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32BE(value, offset);
  return copy;
}

const offsetOf = (node, field) => marks.find((m) => m.node === node && m.field === field).offset;
const place = (node, field, offset) =>
  `${node.split(' ')[0]} list, ${node}, field ${field} at byte ${offset}: `;

test('a link out of range names its list, node, field and offset', () => {
  const distinct = new Map(marks.map((mark) => [mark.node.split(' ')[0] + mark.field, mark]));
  distinct.delete('Switchdefault_link_index'); // The link that goes through it is met first.
  distinct.delete('Objparent_link'); // Exporters get it wrong, so kerf never looks at it.
  assert.ok(distinct.size > 40);
  for (const { node, field, offset } of distinct.values())
    refuses(changed(offset, 999), new RegExp(`${place(node, field, offset)}.*999.*out of range`));
});

test('cycles of Objs, Joints and Switches are named', () => {
  for (const [node, field, value] of [
    ['Obj 0', 'child_link', 0],
    ['Obj 0', 'lod_link', 0],
    ['Joint 1', 'joint_index', 0],
  ]) {
    const offset = offsetOf(node, field);
    refuses(changed(offset, value), new RegExp(`${place(node, field, offset)}.*cycle`));
  }
  refuses(changed(offsetOf('Switch 0', 'default_link_index'), 0x80000000), /cycle of Switches/);
});

test('a wrong size or count is named', () => {
  const size = offsetOf('Obj 1', 'name_index') - 4;
  for (const value of [0, bytes.readUInt32BE(size) + 4, 0xfffffff0])
    refuses(changed(size, value), new RegExp(place('Obj 1', 'size', size)));
  const count = offsetOf('Tri 0', 'vtx_group') - 16;
  refuses(changed(count, 0x7fffffff), new RegExp(place('Tri 0', 'tri_num', count)));
  refuses(changed(32, 24), /Obj list, field obj_list_num_byte at byte 32: is 24/);
  refuses(changed(4, bytes.length + 4), /file header, field file_size at byte 4/);
  refuses(Buffer.concat([bytes, Buffer.alloc(4)]), /file_size at byte 4.*the file has/);
});

test('a cut-off file names the node at the cut', () => {
  const offset = offsetOf('Obj 2', 'mat_link');
  const cause = `the file is cut off at byte ${offset + 1}, of ${bytes.length}`;
  refuses(bytes.subarray(0, offset + 1), new RegExp(place('Obj 2', 'mat_link', offset) + cause));
});

test('other versions, and other formats called .nif, are named', () => {
  refuses(changed(0, 0x03000120), /version at byte 0: is 1\.20/);
  refuses('Gamebryo File Format, Version 20.2.0.7\n\x07\0\x02\x14', /Gamebryo/);
  refuses('NetImmerse File Format, Version 4.0.0.2\n\x02\0\0\x04', /Gamebryo/);
});
