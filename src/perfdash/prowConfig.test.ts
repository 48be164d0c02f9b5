import { aliasesFromProwConfig } from './prowConfig';

test('each prefix becomes an alias for the jobs that carry it', () => {
  const config = `
periodics:
- name: ci-scale-old
  tags: &tags
  - "perfDashPrefix: gce 1.30: big"
  - "perfDashJobType: performance"
- name: ci-untagged
- name: ci-scale-new
  tags: *tags
---
postsubmits:
  org/repo:
  - name: post-bench
    tags:
    - perfDashPrefix: bench
`;
  expect(aliasesFromProwConfig(config)).toEqual([
    { name: 'gce 1.30: big', jobs: ['ci-scale-old', 'ci-scale-new'] },
    { name: 'bench', jobs: ['post-bench'] },
  ]);
});

test.each(['- name: a\n  tags: ["perfDashPrefix: b"]', 'name: a\r\ntags: ["perfDashPrefix:b"]'])(
  'a pasted part of a config is enough: %j',
  (part) => {
    expect(aliasesFromProwConfig(part)).toEqual([{ name: 'b', jobs: ['a'] }]);
  }
);

test.each([
  ['periodics: [', /not valid YAML/],
  ['periodics:\n- name: a', /No job .* "perfDashPrefix" tag/],
])('%j is refused with its cause', (config, cause) => {
  expect(() => aliasesFromProwConfig(config)).toThrow(cause);
});
