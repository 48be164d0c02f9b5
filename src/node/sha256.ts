/** As `model/sha256.ts`, in a tenth of the time. */
import { hash } from 'node:crypto';

export const sha256Hex = (data: Uint8Array | string): string => hash('sha256', data);
