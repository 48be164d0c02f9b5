import {
  CustomVariableSupport,
  type DataQueryRequest,
  type DataQueryResponse,
  type DataSourceApi,
} from '@grafana/data';
import { last, map, type Observable } from 'rxjs';
import { UserError } from '../../model/problems';
import { VariableEditor, type Consultable } from '../editor/editors';
import { choices } from '../kinds/choices';
import type { SavedQuery } from '../options';

type SendRequest = (request: DataQueryRequest<SavedQuery>) => Observable<DataQueryResponse>;

export class VariableSupport extends CustomVariableSupport<DataSourceApi<SavedQuery> & Consultable, SavedQuery> {
  editor = VariableEditor;

  constructor(private readonly send: SendRequest) {
    super();
  }

  getDefaultQuery(): Partial<SavedQuery> {
    return { kind: choices.kind };
  }

  query(request: DataQueryRequest<SavedQuery>): Observable<DataQueryResponse> {
    const targets = request.targets.map((target) => ({ ...target, kind: choices.kind }));
    return this.send({ ...request, targets }).pipe(
      last(),
      map((response) => {
        // A variable shows a thrown error, but not those that a response lists.
        if (response.errors) {
          throw new UserError(response.errors[0].message);
        }
        return response;
      })
    );
  }
}
