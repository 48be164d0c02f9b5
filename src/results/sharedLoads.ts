interface Load<T> {
  result: Promise<T>;
  waiting: number;
  /** Absent where the first caller cannot give up, since then nothing can cancel it. */
  controller?: AbortController;
}

/** Lets panels that need the same thing share one load, which is cancelled only when the last of them gives up. */
export class SharedLoads<T> {
  private readonly running = new Map<string, Load<T>>();

  join(key: string, start: (signal?: AbortSignal) => Promise<T>, callerSignal?: AbortSignal): Promise<T> {
    if (!callerSignal) {
      const load = this.running.get(key) ?? this.begin(key, start);
      load.waiting++;
      return load.result;
    }
    // A signal of our own, since Node warns when many loads listen to the same one.
    const signal = AbortSignal.any([callerSignal]);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const load = this.running.get(key) ?? this.begin(key, start, new AbortController());
      load.waiting++;
      const leave = () => {
        reject(signal.reason);
        if (--load.waiting === 0) {
          this.forget(key, load);
          load.controller?.abort(signal.reason);
        }
      };
      signal.addEventListener('abort', leave, { once: true });
      load.result.finally(() => signal.removeEventListener('abort', leave)).then(resolve, reject);
    });
  }

  private begin(key: string, start: (signal?: AbortSignal) => Promise<T>, controller?: AbortController): Load<T> {
    const result = start(controller?.signal).finally(() => this.forget(key, load));
    const load: Load<T> = { result, waiting: 0, controller };
    this.running.set(key, load);
    return load;
  }

  private forget(key: string, load: Load<T>): void {
    if (this.running.get(key) === load) {
      this.running.delete(key);
    }
  }
}
