const { TestEnvironment } = require('jest-environment-jsdom');

/** jsdom, with the web APIs that it lacks taken from Node. */
module.exports = class BrowserEnvironment extends TestEnvironment {
  // Libraries' browser builds are ES modules, which Jest would have to compile.
  customExportConditions = ['node'];

  constructor(...args) {
    super(...args);
    Object.assign(this.global, { fetch, Headers, Request, Response, ReadableStream, AbortController, AbortSignal });
    Object.assign(this.global, { TextDecoder, TextEncoder, Uint8Array, ArrayBuffer, structuredClone });
  }
};
