/** The flame graph imports a button of Grafana's assistant, which the preview does not have. */
export const OpenAssistantButton = () => null;
