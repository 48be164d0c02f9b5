/** A loopback server that records its requests and can be told to misbehave. */
import { once } from 'node:events';
import { createServer, IncomingMessage, OutgoingHttpHeaders, Server, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';

export interface Answer {
  status?: number;
  headers?: OutgoingHttpHeaders;
  body?: string | Uint8Array;
}

/** A number is an HTTP status, such as 429 or 503. */
export type Fault =
  | number
  | 'denied'
  /** No headers ever come. */
  | 'stall'
  /** Half of the body comes, then nothing. */
  | 'stalled-body'
  /** The connection closes before the headers. */
  | 'drop'
  /** The connection closes after half of the announced body. */
  | 'truncate'
  /** Half of the body comes as if it were all of it. */
  | 'cut'
  /** A web page, with status 200. */
  | 'html'
  /** A bucket's listing names the same next page again and again. */
  | 'repeat-token';

export interface FaultScope {
  /** Only for requests whose decoded path and query contain or match this. */
  match?: string | RegExp;
  /** How many requests suffer it; by default all do. */
  times?: number;
}

export interface TestServer {
  url: string;
  /** Path and query of each request, as sent. */
  requests: string[];
  inject(fault: Fault, scope?: FaultScope): void;
  /** Ends all faults. */
  heal(): void;
  close(): Promise<void>;
}

export type Handler = (url: URL, request: IncomingMessage, fault?: Fault) => Answer | Promise<Answer>;

const ERROR_PAGE = '<html><head><title>Sign in</title></head><body><a href="help.html">Need help?</a></body></html>';

export async function startTestServer(handle: Handler): Promise<TestServer> {
  const requests: string[] = [];
  let faults: Array<Required<FaultScope> & { fault: Fault }> = [];

  function takeFault(target: string): Fault | undefined {
    const due = faults.find(
      ({ match, times }) => times > 0 && (typeof match === 'string' ? target.includes(match) : match.test(target))
    );
    if (due) {
      due.times--;
    }
    return due?.fault;
  }

  const server = createServer(async (request, response) => {
    const target = request.url ?? '/';
    requests.push(target);
    try {
      const fault = takeFault(decodeURIComponent(target));
      send(response, replacement(fault) ?? (await handle(new URL(url + target), request, fault)), fault);
    } catch (error) {
      send(response, { status: 500, body: String(error) });
    }
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;

  return {
    url,
    requests,
    inject: (fault, { match = '', times = Infinity } = {}) => void faults.push({ fault, match, times }),
    heal: () => void (faults = []),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Gives the port, which the system chooses. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export function jsonAnswer(value: unknown, status = 200): Answer {
  return { status, headers: { 'content-type': 'application/json; charset=UTF-8' }, body: JSON.stringify(value) };
}

export function htmlAnswer(body: string, status = 200): Answer {
  return { status, headers: { 'content-type': 'text/html; charset=utf-8' }, body };
}

function replacement(fault?: Fault): Answer | undefined {
  if (fault === 'html') {
    return htmlAnswer(ERROR_PAGE);
  }
  const code = fault === 'denied' ? 403 : fault;
  return typeof code === 'number' ? jsonAnswer({ error: { code, message: 'Injected fault.' } }, code) : undefined;
}

function send(response: ServerResponse, { status = 200, headers, body = '' }: Answer, fault?: Fault): void {
  const bytes = Buffer.from(body);
  const half = bytes.subarray(0, bytes.length / 2);
  const start = ({ length }: Buffer) =>
    response.writeHead(status, headers?.['transfer-encoding'] ? headers : { 'content-length': length, ...headers });
  switch (fault) {
    case 'stall':
      break;
    case 'drop':
      response.destroy();
      break;
    case 'stalled-body':
      start(bytes).write(half);
      break;
    case 'truncate':
      start(bytes).write(half, () => response.destroy());
      break;
    case 'cut':
      start(half).end(half);
      break;
    default:
      start(bytes).end(bytes);
  }
}
