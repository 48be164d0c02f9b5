import {
  DataSourceApi,
  type DataQueryRequest,
  type DataSourceGetTagKeysOptions,
  type DataSourceGetTagValuesOptions,
  type DataSourceInstanceSettings,
  type ScopedVars,
} from '@grafana/data';
import { UserError } from '../model/problems';
import { migrateQuery, SCHEMA_VERSION } from '../model/query';
import { createEngine, type Engine } from '../series/engine';
import { ANNOTATION, answerQuery } from './answerQuery';
import { testSource } from './config/testSource';
import { AnnotationEditor, type Consultable } from './editor/editors';
import type { Consult } from './kinds/queryKind';
import { missingSource, readOptions, type SavedOptions, type SavedQuery } from './options';
import { streamAnswers } from './streamAnswers';
import { adHocKeys, adHocValues } from './suggestions';
import { interpolateQuery } from './variables/interpolateQuery';
import { VariableSupport } from './variables/variableSupport';

export class DataSource extends DataSourceApi<SavedQuery, SavedOptions> implements Consultable {
  readonly prometheusUid: string;
  private engine?: Promise<Engine>;
  /** Ad hoc filters take their choices from these where Grafana names no queries. */
  private latestQueries: SavedQuery[] = [];

  constructor(private readonly instance: DataSourceInstanceSettings<SavedOptions>) {
    super(instance);
    this.prometheusUid = instance.jsonData.prometheusUid ?? '';
    this.annotations = {
      QueryEditor: AnnotationEditor,
      getDefaultQuery: () => ({ kind: 'runs' }),
      prepareQuery: ({ target }) => target && { kind: 'runs', ...target, queryType: ANNOTATION },
    };
    this.variables = new VariableSupport((request) => this.query(request));
  }

  getDefaultQuery(): Partial<SavedQuery> {
    return { schemaVersion: SCHEMA_VERSION, kind: 'trend' };
  }

  query(request: DataQueryRequest<SavedQuery>) {
    const visible = request.targets.filter(({ hide }) => !hide);
    if (visible.some(({ metrics }) => metrics?.length)) {
      this.latestQueries = visible;
    }
    return streamAnswers(visible, (saved, monitor) =>
      answerQuery(saved, { uid: this.uid, jsonData: this.instance.jsonData, open: () => this.open(), request, monitor })
    );
  }

  consultant(scopedVars: ScopedVars = {}): Consult {
    return async (question, query, signal) =>
      question(await this.open(), interpolateQuery(query, scopedVars), { signal });
  }

  /** For opening a panel's queries in Explore, which has no variables. */
  interpolateVariablesInQueries(queries: SavedQuery[], scopedVars: ScopedVars): SavedQuery[] {
    return queries.map((saved) => ({ ...saved, ...interpolateQuery(migrateQuery(saved), scopedVars) }));
  }

  getTagKeys(options?: DataSourceGetTagKeysOptions<SavedQuery>) {
    return adHocKeys(this.consultant(), this.queriesIn(options));
  }

  getTagValues(options: DataSourceGetTagValuesOptions<SavedQuery>) {
    return adHocValues(this.consultant(), this.queriesIn(options), options.key);
  }

  testDatasource() {
    return testSource(() => openEngine(this.instance, true), this.instance.jsonData);
  }

  /** Opens the source on first use and keeps it, with its caches. A failed attempt is not kept. */
  private open(): Promise<Engine> {
    return (this.engine ??= openEngine(this.instance).catch((error) => {
      this.engine = undefined;
      throw error;
    }));
  }

  private queriesIn(options?: { queries?: SavedQuery[] }): SavedQuery[] {
    return options?.queries?.length ? options.queries : this.latestQueries;
  }
}

async function openEngine(instance: DataSourceInstanceSettings<SavedOptions>, afresh = false): Promise<Engine> {
  const options = readOptions(instance.jsonData);
  const missing = missingSource(options);
  if (missing) {
    throw new UserError(missing);
  }
  // Grafana loads a plugin to list its editors too, which needs no readers.
  const { openSource } = await import(/* webpackChunkName: "sources" */ './source/openSource');
  return createEngine(await openSource(instance, options, afresh), options);
}
