import { join } from 'node:path';
import { openStorage } from '../../src/node/openStorage';
import { startProgram } from '../../dev/support/programs';
import { tempDir } from '../../dev/support/tempDir';
import { BUCKET, describeContract, FOLDER } from './contract';

function startNginx(root: string, format: string) {
  const config = (port: number) => `
    daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off;
      ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
      gzip on; gzip_types *;
      server { listen 127.0.0.1:${port}; root "${root}"; autoindex on; autoindex_format ${format}; }
    }`;
  return startProgram({
    command: 'nginx',
    args(port) {
      const prefix = tempDir({ 'nginx.conf': config(port) });
      return ['-p', prefix, '-c', join(prefix, 'nginx.conf'), '-e', 'stderr'];
    },
  });
}

for (const format of ['html', 'json']) {
  describeContract(`nginx's autoindex in ${format}`, async (root) => {
    const { url, stop } = await startNginx(root, format);
    return { storage: await openStorage(`${url}/${BUCKET}/${FOLDER}/`), close: stop };
  });
}
