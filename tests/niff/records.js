// A NIFF writer that shares nothing with kerf's. A record is an array of words.
export const NONE = 0xffffffff;

export const floats = (...values) =>
  values.map((value) => new Uint32Array(new Float32Array([value]).buffer)[0]);

export const repeat = (count, ...words) => Array(count).fill(words).flat();

/** A word whose place in the file is reported, with what a message about it must name. */
export const marked = (node, field, value) => ({ node, field, value });

const size = (words) => 4 * words.length;

/** The lists in the order of the file, with their tags. */
const LISTS_OF_1_0 = Object.entries({
  Scene: 0x01,
  Env: 0x10,
  Cam: 0x0e,
  Light: 0x0f,
  Obj: 0x02,
  Shape: 0x03,
  Vtx: 0x04,
  Tri: 0x08,
  Color: 0x05,
  Vector: 0x06,
  St: 0x07,
  Part: 0x09,
  Mat: 0x0a,
  Tex: 0x0b,
  TexImg: 0x12,
  Anim: 0x0c,
  Coll: 0x0d,
  Switch: 0x13,
  Name: 0x11,
});
const LISTS_OF_2_0 = Object.entries({
  CiImg: 0x20,
  ColorPalette: 0x21,
  Envelope: 0x22,
  Cluster: 0x28,
  Weight: 0x23,
  ChainRoot: 0x24,
  Joint: 0x25,
  Effector: 0x26,
  ExternalName: 0x27,
});

/** `unknown()` gives the words, maybe none, that each extension block gains. */
export function writer(major, unknown = () => []) {
  /** `fixed`, the sizes of the blocks, `body`, and the blocks. */
  function extended(fixed, body = [], fieldsOf20 = []) {
    const nintendo = [...(major === 2 ? fieldsOf20 : []), ...unknown()];
    const user = unknown();
    return [...fixed, size(nintendo), size(user), ...body, ...nintendo, ...user];
  }

  /** Leaves the index open, for `numbered`. */
  function record(tag, words, headerSize) {
    const head = headerSize ? [tag, null, headerSize] : [tag, null];
    return [...head, size(head) + 4 + size(words), ...words];
  }

  const numbered = (records) =>
    records.flatMap((words, index) => words.map((word) => word ?? index));

  function list(tag, ...halves) {
    const sizes = halves.flat().map(size);
    const counts = halves.map((half) => half.length);
    const words = extended(counts, [...sizes, ...halves.flatMap(numbered)]);
    return [tag << 16, 20 + size(counts) + size(sizes), 12 + size(words), ...words];
  }

  /** `nodes` has the Scene's words, two arrays for Color and Vector, and null for an absent list. */
  function file(nodes) {
    const lists = [...LISTS_OF_1_0, ...(major === 2 ? LISTS_OF_2_0 : [])].map(([name, tag]) => {
      if (name === 'Scene') return [tag << 16, 44, 12 + size(nodes.Scene), ...nodes.Scene];
      if (name === 'Color' || name === 'Vector') return list(tag, ...(nodes[name] ?? [[], []]));
      return nodes[name] === null ? [] : list(tag, nodes[name] ?? []);
    });
    const sizes = lists.map(size);
    sizes.splice(10, 0, ...sizes.splice(7, 1));
    const header = extended(sizes.slice(0, 19), [], sizes.slice(19));
    const headerSize = 16 + size(header);
    const body = lists.flat();
    const words = [0x03000000 | (major << 8), headerSize + size(body), 0, headerSize];
    return serialize([...words, ...header, ...body]);
  }

  return { extended, record, numbered, file };
}

function serialize(words) {
  const bytes = Buffer.alloc(size(words));
  const marks = [];
  words.forEach((word, i) => {
    bytes.writeUInt32BE((word.value ?? word) >>> 0, 4 * i);
    if (word.field) marks.push({ ...word, offset: 4 * i });
  });
  return { bytes, marks };
}

export function textWords(text, spareWords = 0) {
  const bytes = Buffer.alloc(4 * (Math.ceil(text.length / 4) + spareWords));
  bytes.write(text, 'latin1');
  return Array.from({ length: bytes.length / 4 }, (_, i) => bytes.readUInt32BE(4 * i));
}
