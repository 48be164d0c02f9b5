/** What @grafana/ui expects of a browser and jsdom lacks. */
require('@testing-library/jest-dom');

class IdleObserver {
  observe() {}
  unobserve() {}
  disconnect() {}
}

// Node's own would keep the process alive.
class MessageChannel {
  port1 = { close() {} };
  port2 = { postMessage: () => setTimeout(() => this.port1.onmessage?.()) };
}

Object.assign(window, {
  MessageChannel,
  matchMedia: () => ({ matches: false, addEventListener() {}, removeEventListener() {} }),
  ResizeObserver: IdleObserver,
  IntersectionObserver: IdleObserver,
  grafanaBootData: { settings: { featureToggles: {} }, user: {}, navTree: [], assets: {} },
});

// A combobox lists only the options that fit in it.
for (const size of ['clientWidth', 'clientHeight', 'offsetWidth', 'offsetHeight']) {
  Object.defineProperty(HTMLElement.prototype, size, { value: 1000 });
}
HTMLCanvasElement.prototype.getContext = () => ({ measureText: (text) => ({ width: 8 * text.length }) });

// jsdom matches every Emotion rule against each element that a role query visits, which takes most of a test's time.
window.getComputedStyle = (element) => element.style;
