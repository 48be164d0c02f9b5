/**
 * Text is committed when its field loses focus, which a mouse does on the way down. A message that then appears would
 * move the button from under the pointer, and the click would be lost. So the commit waits for the way up.
 */
let isPressed = false;
let waiting: Array<() => void> = [];

document.addEventListener('mousedown', ({ button }) => (isPressed = button === 0), true);
// The browser has chosen the click's target by now, and sends the click next.
document.addEventListener('mouseup', release, true);
document.addEventListener('dragend', release, true);

function release(): void {
  const due = waiting;
  [isPressed, waiting] = [false, []];
  due.forEach((commit) => commit());
}

export function afterClick(commit: () => void): void {
  if (isPressed) {
    waiting.push(commit);
  } else {
    commit();
  }
}
