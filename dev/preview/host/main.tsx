/** The preview's page: Grafana's published packages around the built plugin, with stand-ins for the rest of Grafana. */
import React from 'react';
import { createRoot } from 'react-dom/client';
import { registerPanels } from './panels/registerPanels';
import { DashboardPage } from './pages/DashboardPage';
import { loadDashboard } from './pages/loadDashboard';
import { SettingsPage } from './pages/SettingsPage';
import { Shell } from './pages/Shell';
import { loadPlugin } from './services/loadPlugin';
import { startServices } from './services/startServices';

async function currentPage() {
  const plugin = await loadPlugin();
  startServices(plugin);
  registerPanels();
  const [, section, uid] = location.pathname.split('/');
  return section === 'd' ? <DashboardPage {...await loadDashboard(uid)} /> : <SettingsPage plugin={plugin} />;
}

void currentPage()
  .catch((error) => <p role="alert">{String(error)}</p>)
  .then((page) => createRoot(document.getElementById('root')!).render(<Shell>{page}</Shell>));
