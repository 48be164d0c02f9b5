import * as z from 'zod';
import { settingsShape } from '../model/settings';

/** The YAML file behind `--config`. Strict, so that a mistyped key is an error and not a silent default. */
export const configSchema = z.strictObject({ ...settingsShape });
export type Config = z.output<typeof configSchema>;
