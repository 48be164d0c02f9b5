import type { AnnotationSupport } from '@grafana/data';
import { AnnotationEditor } from './editor/annotationEditor';
import type { SavedQuery } from './savedQuery';

/** Annotations arrive through the same `query` as panels, and this `queryType` tells them apart. */
export const ANNOTATION = 'annotation';

export const annotationSupport: AnnotationSupport<SavedQuery> = {
  QueryEditor: AnnotationEditor,
  getDefaultQuery: () => ({ kind: 'runs' }),
  prepareQuery: ({ target }) => target && { kind: 'runs', ...target, queryType: ANNOTATION },
};
