import fsPromises from 'node:fs/promises';

/** From the `nth` change to the disk on, a full disk fails every write, and a kill every change. */
export async function stoppedAt(
  nth: number,
  how: 'a kill' | 'a full disk',
  work: () => Promise<unknown>
): Promise<boolean> {
  let count = 0;
  const { writeFile } = fsPromises;
  const spies = (how === 'a kill' ? ['writeFile', 'rename', 'rm'] : ['writeFile']).map((name) => {
    const real = fsPromises[name];
    return jest.spyOn(fsPromises, name).mockImplementation(async (path, ...rest) => {
      if (count++ < nth) {
        return real(path, ...rest);
      }
      await (name === 'writeFile' && writeFile(path, rest[0].slice(0, 9)));
      throw new Error('ENOSPC: no space left on device');
    });
  });
  const error = await work().then(() => undefined, String);
  spies.forEach((spy) => spy.mockRestore());
  expect(error).toEqual(count > nth ? expect.stringMatching(/Cannot write the index.*ENOSPC/) : undefined);
  return count > nth;
}
