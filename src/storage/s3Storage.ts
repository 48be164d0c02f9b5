import { Parser } from 'htmlparser2';
import { BucketPage, bucketStorage, queryString } from './bucketStorage';
import { fileEntry, percentDecode } from './entries';
import { Storage, Transport } from './storage';

export interface S3Location {
  /** `ENDPOINT/BUCKET`, or the bucket's own host. */
  listUrl: string;
  /** The same, followed by `path`. */
  readUrl: string;
  path: string;
  address: string;
}

/** S3 and its compatibles, by ListObjectsV2. */
export function s3Storage({ listUrl, ...location }: S3Location, transport: Transport): Storage {
  const pageUrl = (prefix: string, token: string | undefined) => {
    const query = { 'list-type': '2', prefix, delimiter: '/', 'encoding-type': 'url', 'continuation-token': token };
    return `${listUrl}/?${queryString(query)}`;
  };
  return bucketStorage({ ...location, pageUrl, parsePage }, transport);
}

function parsePage(xml: string): BucketPage | undefined {
  const result = parseXml(xml).find(({ name, closed }) => name === 'ListBucketResult' && closed);
  if (!result) {
    return undefined;
  }
  const truncated = textOf(result, 'IsTruncated')?.trim() === 'true';
  const nextToken = textOf(result, 'NextContinuationToken');
  if (truncated && !nextToken) {
    return undefined;
  }
  // A server that ignores `encoding-type` does not echo it.
  const encoded = textOf(result, 'EncodingType') === 'url';
  const decode = (key = '') => (encoded ? percentDecode(key.replaceAll('+', ' ')) : key);
  return {
    prefixes: childrenNamed(result, 'CommonPrefixes')
      .flatMap((common) => childrenNamed(common, 'Prefix'))
      .map(({ text }) => decode(text)),
    objects: childrenNamed(result, 'Contents').map((object) =>
      fileEntry(decode(textOf(object, 'Key')), textOf(object, 'Size'), textOf(object, 'LastModified'))
    ),
    nextToken: truncated ? nextToken : undefined,
  };
}

interface XmlElement {
  name: string;
  text: string;
  children: XmlElement[];
  /** False if the text ends before the closing tag, which htmlparser2's own tree does not tell. */
  closed: boolean;
}

function parseXml(xml: string): XmlElement[] {
  const create = (name: string): XmlElement => ({ name, text: '', children: [], closed: false });
  const open = [create('')];
  const current = () => open[open.length - 1];
  const parser = new Parser(
    {
      onopentagname(name) {
        const element = create(name);
        current().children.push(element);
        open.push(element);
      },
      ontext(text) {
        current().text += text;
      },
      onclosetag(_name, implied) {
        current().closed = !implied;
        open.pop();
      },
    },
    { xmlMode: true }
  );
  const [document] = open;
  parser.end(xml);
  return document.children;
}

function childrenNamed(parent: XmlElement, name: string): XmlElement[] {
  return parent.children.filter((child) => child.name === name);
}

function textOf(parent: XmlElement, name: string): string | undefined {
  return parent.children.find((child) => child.name === name)?.text;
}
