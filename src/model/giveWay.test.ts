import { inTurn } from './giveWay';

test('pieces of work that wait together each get a turn of their own', async () => {
  let clock = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => clock);
  let turns = 0;
  const { postMessage } = MessagePort.prototype;
  jest.spyOn(MessagePort.prototype, 'postMessage').mockImplementation(function (message) {
    turns++;
    postMessage.call(this, message);
  });
  const longWork = () => {
    clock += 50;
    return turns;
  };
  clock += 50;
  const turnOfEach = await Promise.all([inTurn(longWork), inTurn(longWork), inTurn(longWork)]);
  jest.restoreAllMocks();
  expect(new Set(turnOfEach).size).toBe(3);
});
