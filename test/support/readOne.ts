import { readArtifact } from '../../src/formats/readArtifact';

/** A file of one run and one metric. */
export async function readOne(body: string | Uint8Array, name: string) {
  const { contents, problems } = await readArtifact(Buffer.from(body), name);
  expect(contents).toHaveLength(1);
  return { ...contents[0], problems };
}
