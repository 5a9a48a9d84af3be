import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/'] },
  js.configs.recommended,
  { files: ['src/**'], languageOptions: { globals: globals.browser } },
  // Tests and benchmarks run in Node, and also hand functions to pages.
  { ignores: ['src/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
