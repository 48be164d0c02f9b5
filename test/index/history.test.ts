import { holdToModel } from './history';

test('whatever is done in whatever order, the index has each run that it ever stored, once and under one id', () =>
  holdToModel(6, 1));
