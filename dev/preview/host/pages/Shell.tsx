import { createTheme, ThemeContext } from '@grafana/data';
import { config } from '@grafana/runtime';
import { Badge, Box, Button, GlobalStyles, LinkButton, PortalContainer, Stack, Text } from '@grafana/ui';
import React, { type PropsWithChildren } from 'react';
import { boot } from '../boot';

const mode = localStorage.getItem('theme') === 'light' ? 'light' : 'dark';
const theme = createTheme({ colors: { mode } });
Object.assign(config, { theme2: theme, theme: theme.v1 });

function switchTheme() {
  localStorage.setItem('theme', theme.isDark ? 'light' : 'dark');
  location.reload();
}

export function Shell({ children }: PropsWithChildren) {
  return (
    <ThemeContext.Provider value={theme}>
      <GlobalStyles />
      <Stack direction="column" height="100vh" gap={0}>
        <Box element="header" paddingX={2} paddingY={1} backgroundColor="primary">
          <Stack alignItems="center" wrap="wrap">
            <a href="/">
              <Text variant="h5">Perf Trends</Text>
            </a>
            <Badge color="orange" text="Preview, not Grafana" />
            <Box grow={1}>
              <Text color="secondary">{boot.caption}</Text>
            </Box>
            <LinkButton href="/settings" variant="secondary" size="sm">
              Data source settings
            </LinkButton>
            <Button onClick={switchTheme} variant="secondary" size="sm">
              {theme.isDark ? 'Light theme' : 'Dark theme'}
            </Button>
          </Stack>
        </Box>
        {children}
      </Stack>
      <PortalContainer />
    </ThemeContext.Provider>
  );
}
