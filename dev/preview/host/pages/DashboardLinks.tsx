import { textUtil } from '@grafana/data';
import { sceneGraph } from '@grafana/scenes';
import { Button } from '@grafana/ui';
import React from 'react';
import { boot } from '../boot';
import type { LoadedDashboard } from './loadDashboard';

export function DashboardLinks({ dashboard, scene }: LoadedDashboard) {
  return (dashboard.links ?? []).map(({ title, url = '', keepTime, includeVars }) => {
    function follow() {
      // A range that the preview chose for one dashboard is not the user's to keep.
      const { from } = sceneGraph.getTimeRange(scene).state;
      const isChosen = ![boot.range?.from, boot.chartRange?.from].includes(from);
      const kept = [keepTime && isChosen && '${__url_time_range}', includeVars && '${__all_variables}'].filter(Boolean);
      const address = sceneGraph.interpolate(scene, [url, kept.join('&')].join(url.includes('?') ? '&' : '?'));
      // As in Grafana, where this also decodes the address.
      location.assign(textUtil.sanitizeUrl(address));
    }
    return (
      <Button key={title} role="link" variant="secondary" size="sm" icon="apps" onClick={follow}>
        {title}
      </Button>
    );
  });
}
