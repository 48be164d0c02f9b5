import { join } from 'node:path';
import { tempDir } from '../../dev/support/tempDir';

const CLOUD_VARIABLE = /^(AWS_|GOOGLE_|GCLOUD_|GCE_|CLOUDSDK_|RCLONE_|STORAGE_EMULATOR_HOST$)/i;

/** Hides the machine's own cloud credentials and metadata servers from this test file, then sets the given variables. */
export function setCloudEnvironment(variables: NodeJS.ProcessEnv = {}): void {
  Object.keys(process.env)
    .filter((name) => CLOUD_VARIABLE.test(name))
    .forEach((name) => delete process.env[name]);
  const empty = tempDir();
  Object.assign(process.env, {
    AWS_CONFIG_FILE: join(empty, 'config'),
    AWS_SHARED_CREDENTIALS_FILE: join(empty, 'credentials'),
    AWS_EC2_METADATA_DISABLED: 'true',
    CLOUDSDK_CONFIG: empty,
    METADATA_SERVER_DETECTION: 'none',
    ...variables,
  });
}
