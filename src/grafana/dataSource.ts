import {
  DataSourceApi,
  type DataQueryRequest,
  type DataSourceGetTagKeysOptions,
  type DataSourceGetTagValuesOptions,
  type DataSourceInstanceSettings,
  type ScopedVars,
} from '@grafana/data';
import { migrateQuery, SCHEMA_VERSION } from '../model/query';
import { annotationSupport } from './annotationSupport';
import { answerQuery } from './answerQuery';
import { testSource } from './config/testSource';
import type { Consultable } from './editor/useEditorProps';
import type { Consult } from './kinds/queryKind';
import type { SavedOptions } from './options';
import type { SavedQuery } from './savedQuery';
import { connector, type Connect } from './source/connector';
import { streamAnswers } from './streamAnswers';
import { adHocKeys, adHocValues } from './variables/adHocChoices';
import { interpolateQuery } from './variables/interpolateQuery';
import { VariableSupport } from './variables/variableSupport';

export class DataSource extends DataSourceApi<SavedQuery, SavedOptions> implements Consultable {
  readonly prometheusUid: string;
  private readonly saved: SavedOptions;
  private readonly connect: Connect;
  /** Ad hoc filters take their choices from these where Grafana names no queries. */
  private latestQueries: SavedQuery[] = [];

  constructor(instance: DataSourceInstanceSettings<SavedOptions>) {
    super(instance);
    this.saved = instance.jsonData;
    this.prometheusUid = instance.jsonData.prometheusUid ?? '';
    this.connect = connector(instance);
    this.annotations = annotationSupport;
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
      answerQuery(saved, { uid: this.uid, connect: this.connect, request, monitor })
    );
  }

  consultant(scopedVars: ScopedVars = {}): Consult {
    return async (question, query, signal) =>
      question((await this.connect()).engine, interpolateQuery(query, scopedVars), { signal });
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
    return testSource(this.consultant(), this.saved);
  }

  private queriesIn(options?: { queries?: SavedQuery[] }): SavedQuery[] {
    return options?.queries?.length ? options.queries : this.latestQueries;
  }
}
