import { sceneGraph } from '@grafana/scenes';
import { Button } from '@grafana/ui';
import React from 'react';
import type { LoadedDashboard } from './loadDashboard';

export function DashboardLinks({ dashboard, scene }: LoadedDashboard) {
  return (dashboard.links ?? []).map(({ title, url = '', keepTime, includeVars }) => {
    const kept = [keepTime && '${__url_time_range}', includeVars && '${__all_variables}'].filter(Boolean);
    const address = [url, kept.join('&')].join(url.includes('?') ? '&' : '?');
    const follow = () => location.assign(sceneGraph.interpolate(scene, address));
    return (
      <Button key={title} role="link" variant="secondary" size="sm" icon="apps" onClick={follow}>
        {title}
      </Button>
    );
  });
}
