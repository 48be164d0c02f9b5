import { holdToModel } from './history';

test('the index holds to its model over many more histories', () => holdToModel(150, 2), 1_200_000);
