import type { QueryVariable, SceneQueryRunner, VizPanel } from '@grafana/scenes';
import { useSyncExternalStore } from 'react';
import { BehaviorSubject } from 'rxjs';

export interface EditedPanel {
  panel: VizPanel;
  runner: SceneQueryRunner;
}

type Edited = EditedPanel | { variables: QueryVariable[] } | undefined;

const edited = new BehaviorSubject<Edited>(undefined);

/** Opens the editor pane on something, or closes it. */
export function edit(subject: Edited): void {
  edited.next(subject);
}

function subscribe(notify: () => void) {
  const subscription = edited.subscribe(notify);
  return () => subscription.unsubscribe();
}

export function useEdited(): Edited {
  return useSyncExternalStore(subscribe, () => edited.value);
}
