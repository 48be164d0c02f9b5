const { TestEnvironment } = require('jest-environment-jsdom');

/** jsdom, with the web APIs that it lacks taken from Node. */
module.exports = class BrowserEnvironment extends TestEnvironment {
  // Libraries' browser builds are ES modules, which Jest would have to compile.
  customExportConditions = ['node'];

  constructor(...args) {
    super(...args);
    Object.assign(this.global, { fetch, Headers, Request, Response, ReadableStream, AbortController, AbortSignal });
    Object.assign(this.global, { URL, URLSearchParams, TextDecoder, TextEncoder, structuredClone });
    Object.assign(this.global, { ArrayBuffer, Uint8Array, Float64Array });
  }
};
