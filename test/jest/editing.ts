/** What a user does in an editor. */
import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';

export async function choose(field: string, option: string | RegExp): Promise<void> {
  await userEvent.click(await screen.findByRole('combobox', { name: field }));
  await userEvent.click(await screen.findByRole('option', { name: option }, { timeout: 20_000 }));
  await userEvent.keyboard('{Escape}');
}

/** Replaces a box's text, and leaves the box. */
export async function fillIn(field: string | RegExp, text: string): Promise<void> {
  await userEvent.clear(await screen.findByRole('textbox', { name: field }));
  await userEvent.paste(text);
  await userEvent.tab();
}

export function press(button: string | RegExp): Promise<void> {
  return userEvent.click(screen.getByRole('button', { name: button }));
}
