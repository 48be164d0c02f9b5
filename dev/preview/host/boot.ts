import type { BootData } from '../bootData';

declare global {
  interface Window {
    previewBootData: BootData;
  }
}

export const boot = window.previewBootData;
