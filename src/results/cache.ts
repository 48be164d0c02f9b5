import { LRUCache } from 'lru-cache';
import type * as z from 'zod';
import { inTurn } from '../model/giveWay';
import { SharedLoads } from './sharedLoads';
import type { Store } from './store';

/** Long enough for one dashboard's panels and variables to share a listing, short enough for a refresh to be one. */
export const FRESH_FOR_MS = 4_000;

export interface CachePolicy<T> {
  maxBytes: number;
  bytesOf(value: T): number;
  /** For what can change at its source. */
  lifeMs?: number;
  /** False for a value that the next load might better. */
  keep?(value: T): boolean;
  /** Also keeps values between page loads. What comes back must fit `schema`, or it is loaded afresh. */
  lasting?: { store: Store; schema: z.ZodType<T> };
}

/** Loads each key once: from memory, else from the store, else from its source. */
export class Cache<T extends object> {
  private readonly memory: LRUCache<string, T>;
  private readonly loads = new SharedLoads<T>();

  constructor(private readonly policy: CachePolicy<T>) {
    this.memory = new LRUCache({
      // lru-cache takes only positive sizes.
      maxSize: Math.max(1, policy.maxBytes),
      sizeCalculation: (value, key) => Math.ceil(policy.bytesOf(value)) + key.length + 1,
      ttl: policy.lifeMs,
      // Otherwise it saves looks at the clock by setting timers, which cost more.
      ttlResolution: 0,
    });
  }

  async get(key: string, load: (signal?: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.memory.get(key) ?? this.loads.join(key, (shared) => this.fill(key, () => load(shared)), signal);
  }

  peek(key: string): T | undefined {
    return this.memory.get(key);
  }

  forget(key: string): void {
    this.memory.delete(key);
  }

  private async fill(key: string, load: () => Promise<T>): Promise<T> {
    const { lasting, keep, bytesOf } = this.policy;
    const stored = lasting?.schema.safeParse(await lasting.store.get(key)).data;
    const value = stored ?? (await load());
    if (keep?.(value) ?? true) {
      this.memory.set(key, value);
      if (lasting && !stored) {
        await inTurn(() => lasting.store.set(key, value, bytesOf(value)));
      }
    }
    return value;
  }
}
