/**
 * Alertmanager's templates for Slack and mail, from the tables that `notify` writes its text by. None calls another,
 * since an AlertmanagerConfig can hold templates only inline.
 */
import { CHAT_ESCAPES, MESSAGE_LINES, MESSAGE_LINKS, SAFE_LINK } from '../../src/answers/message';

const quoted = (text: string) => JSON.stringify(text).replaceAll('\u200b', '\\u200b');
const replacing = (pairs: string[][]) => pairs.map((pair) => ` | reReplaceAll ${pair.map(quoted).join(' ')}`).join('');
const FOR_CHAT = replacing(CHAT_ESCAPES);
const ON_ONE_LINE = replacing([['\\s+', ' ']]);
const RESOLVED = '{{ if eq .Status "resolved" }}Resolved: {{ end }}';

/** A group is one incident, the other alerts of one job, or those about `serve` itself. */
const title = (escape: string) =>
  `${RESOLVED}{{ if eq (len .Alerts) 1 }}{{ .CommonAnnotations.summary${escape} }}` +
  `{{ else }}{{ len .Alerts }} alerts about {{ or .CommonLabels.perf_job "perftrends serve"${escape} }}{{ end }}`;

/** `link` is given the link's name, and has its address as the dot. */
function body(escape: string, lineBreak: string, link: (name: string) => string): string {
  const lines = Object.entries(MESSAGE_LINES).map(
    ([key, name]) => `{{ with .Annotations.${key} }}${name}: {{ .${escape} }}${lineBreak}{{ end }}`
  );
  const links = Object.entries(MESSAGE_LINKS).map(
    ([key, name]) =>
      `{{ with .Annotations.${key} }}{{ if match ${quoted(SAFE_LINK)} . }}${link(name)} · {{ end }}{{ end }}`
  );
  return [
    `{{ range $position, $_ := .Alerts }}{{ if $position }}${lineBreak}${lineBreak}{{ end }}`,
    `{{ if gt (len $.Alerts) 1 }}${RESOLVED}{{ .Annotations.summary${escape} }}${lineBreak}{{ end }}`,
    ...lines,
    ...links,
    `{{ or .Labels.incident .Labels.alertname${escape} }}{{ end }}`,
  ].join('');
}

export const TEMPLATES = {
  'slack.title': title(FOR_CHAT),
  // By default it leads to Alertmanager, which few readers can reach.
  'slack.titlelink': '{{ .CommonAnnotations.explanation_url }}',
  'slack.text': body(FOR_CHAT, '\n', (name) => `<{{ . }}|${name}>`),
  'email.subject': title(ON_ONE_LINE),
  // Alertmanager itself escapes what goes into HTML.
  'email.html': `<h3>${title('')}</h3><p>${body('', '<br>', (name) => `<a href="{{ . }}">${name}</a>`)}</p>`,
};
