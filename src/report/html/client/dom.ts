/** An element that the page always has. */
export const one = <T extends HTMLElement>(selector: string, within: ParentNode = document): T =>
  within.querySelector(selector) as T;

export const all = <T extends HTMLElement>(selector: string, within: ParentNode = document): T[] => [
  ...within.querySelectorAll<T>(selector),
];

/** Handles clicks on whatever matches, now or later. */
export function onClick(selector: string, handle: (element: HTMLElement, event: MouseEvent) => void): void {
  document.addEventListener('click', (event) => {
    const { target } = event;
    const element = target instanceof Element && target.closest<HTMLElement>(selector);
    if (element) handle(element, event);
  });
}

export const hasWord = (list: string | undefined, word: string): boolean => ` ${list} `.includes(` ${word} `);
